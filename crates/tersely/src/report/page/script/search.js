// Finding words in names, keywords and the sample of texts.

import { html } from "./dom.js";
import { counted, sum } from "./format.js";
import { passes } from "./selection.js";

/** @import { View } from "./address.js" */
/** @import { Sampled, Topic } from "./data.js" */
/** @import { Selected } from "./selection.js" */

/**
 * @typedef {object} Hits
 * @property {boolean} inName Or in its keywords.
 * @property {Sampled[]} texts Those that pass the filters and match.
 * @property {number} rows How many rows that stands for.
 * @property {"exact" | "least" | "estimate"} certainty
 */

/** @param {string} text */
function folded(text) {
  return text.normalize("NFKC").toLowerCase();
}

/** @param {View} view */
export function termsOf(view) {
  return folded(view.search).split(/\s+/).filter(Boolean);
}

/** @param {Sampled[]} texts */
export function rowsOf(texts) {
  return sum(texts.map(([, , copies]) => copies));
}

/**
 * @param {Topic} topic
 * @param {View} view
 * @param {Selected} rows
 * @returns {Hits}
 */
export function hitsIn(topic, view, rows) {
  const terms = termsOf(view);
  const matches = (/** @type {string} */ text) =>
    terms.every((term) => folded(text).includes(term));
  const sample = topic.texts.filter((text) => passes(view, text));
  const texts = sample.filter(([text]) => matches(text));
  const inName = matches(`${topic.name} ${topic.keywords.join(" ")}`);

  // Only the first of a text's copies is known to pass a filter.
  const hasStrayCopies = rows.isFiltered && topic.texts.some(([, , copies]) => copies > 1);
  if (rowsOf(topic.texts) === topic.size && !hasStrayCopies) {
    const isAnyCut = sample.some(([text]) => text.startsWith("…") || text.endsWith("…"));
    return { inName, texts, rows: rowsOf(texts), certainty: isAnyCut ? "least" : "exact" };
  }
  const share = texts.length && rowsOf(texts) / rowsOf(sample);
  return { inName, texts, rows: Math.ceil(share * rows.sizes[topic.place]), certainty: "estimate" };
}

/** @param {Hits} hits */
export function hitsInWords({ rows, certainty }) {
  const matching = counted(rows, "matching row");
  if (certainty === "estimate") return `About ${matching}, estimated from a sample`;
  return certainty === "least" ? `At least ${matching}; long texts are cut` : matching;
}

/**
 * The text, with each occurrence of the terms marked.
 * @param {string} text
 * @param {string[]} terms
 */
export function marked(text, terms) {
  if (terms.length === 0) return [text];
  const pattern = terms.map((term) => term.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("|");
  const pieces = text.split(new RegExp(`(${pattern})`, "i"));
  return pieces.map((piece, at) => (at % 2 ? html("mark", {}, piece) : piece));
}

// The view of one topic.

import { link } from "./address.js";
import { data, groupWith } from "./data.js";
import { html } from "./dom.js";
import { filterBar } from "./filters.js";
import { counted, decimal, number, percent } from "./format.js";
import { intervalInWords } from "./measures.js";
import { badge, chips, colour, dot, paged, section, textItem, topicLink } from "./parts.js";
import { hitsIn, hitsInWords, marked, rowsOf, termsOf } from "./search.js";
import { topicBySegment } from "./segments.js";
import { passes, selected } from "./selection.js";
import { topicOverTime } from "./time.js";

/** @import { View } from "./address.js" */
/** @import { Sampled, Topic } from "./data.js" */
/** @import { Selected } from "./selection.js" */

const FIRST_TEXTS = 8;

/**
 * @param {string} value
 * @param {string} name
 */
export function figure(value, name) {
  return html("div", { class: "card" }, html("b", {}, value), html("span", {}, name));
}

/**
 * @param {Topic} topic
 * @param {View} view
 * @param {Selected} rows
 */
function textsSection(topic, view, rows) {
  const terms = termsOf(view);
  const hits = hitsIn(topic, view, rows);
  const isSearch = terms.length > 0 && hits.texts.length > 0;
  const texts = isSearch ? hits.texts : topic.texts.filter((text) => passes(view, text));
  const item = (/** @type {Sampled} */ [text, row, copies]) =>
    textItem(
      marked(text, terms),
      `row ${number(row)}${copies > 1 ? `, ${number(copies)} times in all` : ""}`,
    );
  const list = html("ul", { class: "texts" });
  const more = paged(list, texts, item, { first: FIRST_TEXTS, noun: "texts" });

  const sampled = rowsOf(topic.texts);
  const lead = [
    isSearch ? `${hitsInWords(hits)}.` : "The most typical come first.",
    sampled < topic.size &&
      `This page has a sample of ${number(sampled)} of its ${counted(topic.size, "row")}; all are in ${data.assignments ?? "the table of assignments"}.`,
    texts.length === 0 && "None here passes the filters.",
  ];
  const title = isSearch ? "Its texts that match the search" : "Its texts";
  return section(
    "topic-texts",
    title,
    lead.filter(Boolean).join(" "),
    texts.length > 0 && html("div", { class: "card" }, list, more),
  );
}

/**
 * @param {Topic} topic
 * @param {View} view
 */
export function topicView(topic, view) {
  const rows = selected(view);
  const size = rows.sizes[topic.place];
  const group = groupWith(topic.group);
  const trail = [
    link({ section: "findings" }, "Findings"),
    link({ section: "topics" }, "All topics"),
    group && link({ group: group.id }, group.name),
  ];
  const ofAll = rows.isFiltered ? ", in all rows" : "";
  const figures = [
    figure(number(size), "rows"),
    figure(percent(size, rows.total), `of ${counted(rows.total, "row")}`),
    topic.off_topic > 0 && figure(number(topic.off_topic), `fit it poorly${ofAll}`),
    data.fit_rows !== null && figure(percent(topic.fit_size ?? 0, data.fit_rows), "in the fit"),
    data.mean &&
      figure(decimal(topic.mean[0]), `mean ${data.mean.name}${ofAll}${intervalInWords(topic)}`),
  ];
  const alike = topic.links.map((place) =>
    html("li", {}, dot(colour(data.topics[place])), topicLink(data.topics[place])),
  );
  return html(
    "main",
    { class: "detail" },
    html("nav", { class: "on-screen", "aria-label": "Back to" }, trail),
    html("p", { class: "eyebrow" }, `Topic ${topic.id} in `, html("bdi", {}, data.title)),
    html("h1", { tabindex: -1 }, html("bdi", {}, topic.name), badge(topic.trend)),
    chips(topic.keywords, termsOf(view)),
    filterBar(view, rows),
    html("div", { class: "figures" }, figures),
    data.timeline && topicOverTime(topic, view, data.timeline),
    data.has_texts && topic.size > 0 && textsSection(topic, view, rows),
    data.columns.map((_, at) => topicBySegment(topic, view, at)),
    alike.length > 0 &&
      section("topic-alike", "Topics like it", "", html("ul", { class: "alike" }, alike)),
  );
}

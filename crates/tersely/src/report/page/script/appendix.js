// The last sections: known classes, what was set aside, and how it was all made.

import { data } from "./data.js";
import { html } from "./dom.js";
import { clipped, counted, decimal, number, percent } from "./format.js";
import { paged, section, table, tableRow, textItem, topicLink } from "./parts.js";

/** @import { KnownClass, Listing, Removal, Topic } from "./data.js" */

const CLASS_CHARACTERS = 22;
/** The deepest tint of a cell, in percent, under which its figure is still easy to read. */
const DEEPEST_TINT = 45;
const FIRST_COHERENCES = 5;
const FIRST_LEFT_OUT = 20;

/** @type {Record<string, [string, string]>} Each reason, and how its rows are found in the assignments. */
const REASONS = {
  off_topic: ["Fit nothing: counted in the nearest topic, but a poor fit", "flag is off-topic"],
  non_answer: ["Non-answers, such as “n/a”", "flag is non-answer"],
  empty: ["Empty: no words, or only very common ones", "status is empty and flag is blank"],
  unknown: ["Unknown: no word that the model knows", "status is unknown"],
  dropped: [
    "In a topic that was dropped as noise",
    "flag is off-topic and the topic is none of this report's",
  ],
};
/** @type {Record<string, string>} */
const STEPS_OF_CLEANING = {
  html: "Markup",
  quotes: "Quoted and forwarded mail",
  handles: "Handles",
  boilerplate: "Greetings, signatures and lines that recur",
  "non-answers": "Non-answers",
};

/** Each class is set beside the topic that has most of it, so that agreement shows as a diagonal. */
export function classesSection() {
  const { rows, count, shown } = data.classes;
  const home = (/** @type {KnownClass} */ { counts }) => counts.indexOf(Math.max(...counts));
  const classes = shown.toSorted((first, second) => home(first) - home(second));
  const cell = (/** @type {Topic} */ topic, /** @type {KnownClass} */ { name, size, counts }) => {
    const own = counts[topic.place];
    const style = `--tint: ${Math.round((DEEPEST_TINT * own) / size)}%`;
    return html("td", { style, title: `${percent(own, size)} of ${name}` }, own > 0 && number(own));
  };
  const lines = data.topics.slice(0, data.charted).map((topic) => {
    const line = tableRow(topicLink(topic));
    line.append(...classes.map((known) => cell(topic, known)));
    return line;
  });
  const headings = classes.map(({ name }) =>
    html("span", { title: name }, clipped(name, CLASS_CHARACTERS)),
  );
  const cut =
    count > shown.length || data.topic_count > data.charted
      ? " Only the largest hundred of each are shown."
      : "";
  const lead = `Where the ${counted(rows, "labelled row")} went. These labels were used only to score the topics.${cut}`;
  const matrix = table(
    "Topics against known classes",
    ["Topic", ...headings],
    html("tbody", {}, lines),
    "matrix",
  );
  return section("classes", "Known classes", lead, matrix);
}

/**
 * @param {string} reason
 * @param {Listing} listing
 */
function leftOutCard(reason, { count, rows }) {
  const [title, filter] = REASONS[reason];
  const list = html("ul", { class: "texts" });
  const more = paged(
    list,
    rows,
    ([row, text]) => textItem(text || "(blank)", `row ${number(row)}`),
    { first: FIRST_LEFT_OUT, noun: "rows" },
  );
  const first = rows.length > 0 ? `This page has the first ${rows.length}. ` : "";
  const rest = `${first}All are in ${data.assignments ?? "the table of assignments"}, where ${filter}.`;
  // Among new rows, those that fit nothing are the ones to read.
  const open = reason === "off_topic" && data.fit_rows !== null;
  const summary = html("summary", {}, `${title} (${counted(count, "row")})`);
  return html(
    "details",
    { class: "card", open },
    summary,
    count > rows.length && html("p", { class: "status" }, rest),
    list,
    more,
  );
}

/** @param {Removal} removal */
function cleaningCard({ step, rows, commonest }) {
  const title = `${STEPS_OF_CLEANING[step] ?? step} (${counted(rows, "row")})`;
  if (commonest.length === 0) return html("p", { class: "card" }, title);
  const pieces = commonest.map(([text, count]) => textItem(text, counted(count, "row")));
  return html(
    "details",
    { class: "card" },
    html("summary", {}, title),
    html("ul", { class: "texts" }, pieces),
  );
}

export function setAsideSection() {
  const unplaced = data.rows - data.placed;
  const lead = unplaced
    ? `${counted(unplaced, "row")} ${unplaced === 1 ? "is" : "are"} in none of the topics.`
    : "No row is without a topic.";
  const reasons = Object.keys(REASONS).filter((reason) => data.left_out[reason].count > 0);
  const cleaning = [
    html("h3", {}, "Parts of texts that played no part in finding the topics"),
    data.cleaning.map(cleaningCard),
  ];
  const cards = reasons.map((reason) => leftOutCard(reason, data.left_out[reason]));
  return section("set-aside", "Set aside", lead, cards, data.cleaning.length > 0 && cleaning);
}

function explanationOfTests() {
  const { timeline } = data;
  const sentences = [
    timeline?.recent &&
      `A trend compares a topic's share in ${timeline.recent.name} with that in ${timeline.earlier?.name}. It must be a quarter higher or a fifth lower, and twenty times as high for a topic to be new.`,
    data.columns.length > 0 &&
      "A topic's share of a segment is compared with its share of all other rows.",
    data.fit_rows !== null &&
      "A topic's share of these rows is compared with that in the fit. It must be a quarter higher or a fifth lower.",
  ].filter(Boolean);
  const test =
    "A difference is reported if it passes Fisher's exact test, corrected for the number of comparisons, so that about one finding in twenty at most is chance. " +
    "It must also pass with copies of a text counted once, and rows that fit nothing are no evidence. It shows that rows differ, but not why.";
  return (
    sentences.length > 0 && [
      html("h3", {}, "What counts as a finding"),
      html("p", {}, [...sentences, test].join(" ")),
    ]
  );
}

function coherences() {
  const scored = data.topics.filter((topic) => topic.coherence !== null);
  scored.sort((first, second) => (first.coherence ?? 0) - (second.coherence ?? 0));
  const body = html("tbody");
  const more = paged(
    body,
    scored,
    (topic) => tableRow(topicLink(topic), decimal(topic.coherence)),
    { first: FIRST_COHERENCES, noun: "topics" },
  );
  const text =
    "Coherence says how often a topic's main words occur in the same texts, from −1 (never) through 0 (as by chance) to 1 (always). " +
    "It is low for every topic of a small file, so compare topics only with each other. The lowest, which are most likely to mix several things, come first.";
  return (
    scored.length > 0 && [
      html("h3", {}, "Coherence"),
      html("p", {}, text),
      table("Coherence", ["Topic", "Coherence"], body),
      more,
    ]
  );
}

export function methodSection() {
  const notes = data.notes.map((note) => html("li", {}, note));
  const settings = data.settings.map(([name, value]) => [
    html("dt", {}, name),
    html("dd", {}, value),
  ]);
  const lead =
    "A program grouped the texts and named the topics, unless a person has corrected them. Some rows will be in the wrong topic.";
  return section(
    "method",
    "How this was made",
    data.has_texts ? lead : `${lead} This report holds none of the texts.`,
    notes.length > 0 && [html("h3", {}, "Notes"), html("ul", {}, notes)],
    explanationOfTests(),
    coherences(),
    html("h3", {}, "Settings"),
    html(
      "p",
      {},
      "Those that are not listed had the preset's values. The same rows, settings and seed give the same topics.",
    ),
    html("dl", { class: "card" }, settings),
  );
}

// The topics by segment.

import { link } from "./address.js";
import { data, valueName } from "./data.js";
import { html } from "./dom.js";
import { counted, number, percent, sum } from "./format.js";
import { colour, meter, paged, section, table, tableRow, topicLink } from "./parts.js";
import { byValue, periodsInWords, totalsOf } from "./selection.js";

/** @import { View } from "./address.js" */
/** @import { Column, Topic } from "./data.js" */

/** As many as a printed page has room for. */
const VALUES_PER_TABLE = 8;
const FIRST_ROWS = 15;
const PRINTED_ROWS = 100;
const PRINTED_TABLES = 3;
const MARKS = { more: "▲", less: "▼" };

/**
 * The counts of a column, and where its topics differ. That is tested on all rows, whatever the filters.
 * @param {View} view
 * @param {Column} column
 */
function tabulated(view, column) {
  const lines = byValue(view, column);
  const totals = totalsOf(lines, column.values.length + 1);
  const unfiltered = totalsOf(column.lines, column.values.length);
  /** How many more rows a topic has with a value than its size explains. It is 0 where that may be chance. */
  const excess = (/** @type {Topic} */ topic, /** @type {number} */ value) => {
    const expected = (topic.size * unfiltered[value]) / data.placed;
    return column.significant[topic.place].includes(value)
      ? column.lines[topic.place][value] - expected
      : 0;
  };
  const period = lines === column.lines ? "" : periodsInWords(view);
  const caption = period ? `The rows ${period}; the marks are those of all rows.` : "All rows.";
  return {
    lines,
    totals,
    excess,
    caption: column.note ? `${caption} Note: ${column.note}.` : caption,
  };
}

/**
 * @param {number} excess
 * @returns {"more" | "less" | null}
 */
function wayOf(excess) {
  if (excess === 0) return null;
  return excess > 0 ? "more" : "less";
}

function markLegend() {
  return html(
    "ul",
    { class: "legend" },
    html(
      "li",
      {},
      html("span", { class: "badge more-common" }, MARKS.more),
      "Clearly more common there",
    ),
    html("li", {}, html("span", { class: "badge less-common" }, MARKS.less), "Clearly less common"),
    html("li", {}, "Other differences may be chance"),
  );
}

/**
 * @param {Column} column
 * @param {ReturnType<typeof tabulated>} counts
 * @param {number[]} values
 */
function heatTable(column, { lines, totals, excess }, values) {
  const cell = (/** @type {Topic} */ topic, /** @type {number} */ value) => {
    const [rows, way] = [lines[topic.place][value], wayOf(excess(topic, value))];
    const title = `${number(rows)} of ${counted(totals[value], "row")}`;
    return html(
      "td",
      { class: way && `${way}-common`, title },
      way && `${MARKS[way]} `,
      percent(rows, totals[value]),
    );
  };
  const row = (/** @type {Topic} */ topic) => {
    const line = tableRow(topicLink(topic), percent(sum(lines[topic.place]), sum(totals)));
    line.append(...values.map((value) => cell(topic, value)));
    return line;
  };
  const weighed = data.topics.map((topic) => ({
    topic,
    weight: Math.max(...values.map((value) => excess(topic, value))),
  }));
  weighed.sort((first, second) => second.weight - first.weight);
  const topics = weighed.map(({ topic }) => topic).filter((topic) => topic.size > 0);

  const body = html("tbody");
  const more = paged(body, topics, row, {
    first: FIRST_ROWS,
    printed: PRINTED_ROWS,
    noun: "topics",
  });
  const heading = (/** @type {string} */ name, /** @type {number} */ rows) => [
    html("bdi", {}, name),
    html("small", {}, counted(rows, "row")),
  ];
  const headings = [
    "Topic",
    heading("All", sum(totals)),
    ...values.map((value) => heading(valueName(column, value), totals[value])),
  ];
  return html("div", {}, table(`Topics by ${column.name}`, headings, body, "heat"), more);
}

/**
 * The values of a column, with the chosen one first.
 * @param {View} view
 * @param {number} at
 */
function valuesInOrder(view, at) {
  const values = data.columns[at].values.map((_, value) => value);
  const chosen = view.segment?.[0] === at ? [view.segment[1]] : [];
  return [...new Set([...chosen, ...values])];
}

/** @param {View} view */
export function segmentsSection(view) {
  const ofColumn = (/** @type {Column} */ column, /** @type {number} */ at) => {
    const [counts, values] = [tabulated(view, column), valuesInOrder(view, at)];
    const firsts = values
      .map((_, place) => place)
      .filter((place) => place % VALUES_PER_TABLE === 0);
    const show = (/** @type {number} */ first) =>
      heatTable(column, counts, values.slice(first, first + VALUES_PER_TABLE));
    const tables = html("div");
    const more = paged(tables, firsts, show, {
      first: 1,
      step: 1,
      printed: PRINTED_TABLES,
      noun: "tables of values",
    });
    return [
      html("h3", {}, "By ", html("bdi", {}, column.name)),
      html("p", { class: "status" }, counts.caption),
      tables,
      more,
    ];
  };
  const lead = "Each topic's share of a segment's rows. The topics that differ most come first.";
  return section("segments", "By segment", lead, markLegend(), data.columns.map(ofColumn));
}

/**
 * @param {Topic} topic
 * @param {View} view
 * @param {number} at
 */
export function topicBySegment(topic, view, at) {
  const column = data.columns[at];
  const { lines, totals, excess, caption } = tabulated(view, column);
  const rows = lines[topic.place];
  const values = valuesInOrder(view, at);
  const highest = Math.max(...values.map((value) => rows[value] / (totals[value] || 1)));
  const row = (/** @type {number} */ value) => {
    const way = wayOf(excess(topic, value));
    const name = link(
      { topic: topic.id, segment: [at, value] },
      html("bdi", {}, valueName(column, value)),
    );
    name.id = `value-${at}-${value}`;
    const mark = way && html("span", { class: `badge ${way}-common` }, MARKS[way]);
    const share = [
      mark,
      percent(rows[value], totals[value]),
      meter(rows[value] / totals[value] / highest, colour(topic)),
    ];
    return tableRow(name, share, number(rows[value]), number(totals[value]));
  };
  const body = html("tbody");
  const more = paged(body, values, row, {
    first: FIRST_ROWS,
    printed: PRINTED_ROWS,
    noun: "values",
  });
  const title = `Its share by ${column.name}`;
  const lead = `${caption} Over all values it has ${percent(sum(rows), sum(totals))}.`;
  return section(
    `topic-column-${at}`,
    title,
    lead,
    table(title, ["Value", "Share", "Its rows", "All rows"], body),
    more,
    markLegend(),
  );
}

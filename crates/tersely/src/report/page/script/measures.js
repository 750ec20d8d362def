// Each topic's mean, and its share beside that in the fit.

import { data } from "./data.js";
import { html } from "./dom.js";
import { counted, decimal, number, percent } from "./format.js";
import { badge, paged, section, table, tableRow, topicLink } from "./parts.js";

/** @import { Topic } from "./data.js" */

const FIRST_MEANS = 8;
const FIRST_CHANGES = 15;
const PRINTED_MEASURES = 100;

/** @param {Topic} topic */
export function intervalInWords({ mean: [, low, high] }) {
  return low === null ? "" : ` (${decimal(low)} to ${decimal(high)})`;
}

/**
 * Draws intervals on one scale, which has all means and is a quarter longer at each end.
 * @param {Topic[]} topics
 * @param {number} overall
 */
function intervalsOf(topics, overall) {
  const means = topics.map((topic) => topic.mean[0] ?? overall);
  const [least, most] = [Math.min(overall, ...means), Math.max(overall, ...means)];
  const margin = (most - least) / 4 || 1;
  const place = (/** @type {number | null} */ value) => {
    const fraction = ((value ?? overall) - least + margin) / (most - least + 2 * margin);
    return 100 * Math.min(1, Math.max(0, fraction));
  };
  return (/** @type {Topic} */ { mean: [mean, low, high] }) =>
    html(
      "span",
      { class: "interval" },
      html("i", { class: "overall", style: `left: ${place(overall)}%` }),
      html("i", {
        class: "reach",
        style: `left: ${place(low ?? mean)}%; right: ${100 - place(high ?? mean)}%`,
      }),
      html("i", { class: "point", style: `left: ${place(mean)}%` }),
    );
}

/** @param {{name: string, overall: number}} mean */
export function meansSection({ name, overall }) {
  const topics = data.topics.filter((topic) => topic.mean[0] !== null);
  const interval = intervalsOf(topics, overall);
  const row = (/** @type {Topic} */ topic) =>
    tableRow(
      topicLink(topic),
      [decimal(topic.mean[0]), intervalInWords(topic), interval(topic)],
      number(topic.numbers),
    );
  const half = (/** @type {string} */ title, /** @type {1 | -1} */ side) => {
    const beyond = (/** @type {number | null} */ value) =>
      value === null ? -Number.MAX_VALUE : side * (value - overall);
    const own = topics.filter((topic) =>
      side > 0 ? beyond(topic.mean[0]) >= 0 : beyond(topic.mean[0]) > 0,
    );
    // By the near end of the interval, so that a few rows cannot put a topic first.
    const nearEnd = (/** @type {Topic} */ topic) => beyond(topic.mean[side > 0 ? 1 : 2]);
    own.sort((first, second) => nearEnd(second) - nearEnd(first));
    const body = html("tbody");
    const more = paged(body, own, row, {
      first: FIRST_MEANS,
      printed: PRINTED_MEASURES,
      noun: "topics",
    });
    return (
      own.length > 0 &&
      html("div", {}, html("h3", {}, title), table(title, ["Topic", "Mean", "Rows"], body), more)
    );
  };
  const lead = `All rows, with 95% intervals. The upright line is the mean of all, ${decimal(overall)}. The clearest come first.`;
  return section(
    "means",
    `Mean ${name}`,
    lead,
    html("div", { class: "halves" }, half("Above the mean", 1), half("Below the mean", -1)),
  );
}

/** @param {number} fitRows */
export function comparisonSection(fitRows) {
  const compared = data.compared_rows ?? 0;
  const sizeOf = (/** @type {Topic} */ topic) => topic.compared_size ?? 0;
  const which =
    compared === data.placed
      ? "All these rows"
      : `The ${counted(compared, "row")} that fit a topic`;
  const gap = (/** @type {Topic} */ topic) =>
    Math.abs(sizeOf(topic) / compared - (topic.fit_size ?? 0) / fitRows);
  const topics = data.topics.toSorted(
    (first, second) =>
      Number(second.change !== null) - Number(first.change !== null) || gap(second) - gap(first),
  );
  const row = (/** @type {Topic} */ topic) =>
    tableRow(
      [topicLink(topic), badge(topic.change)],
      number(sizeOf(topic)),
      percent(sizeOf(topic), compared),
      percent(topic.fit_size ?? 0, fitRows),
    );
  const body = html("tbody");
  const more = paged(body, topics, row, {
    first: FIRST_CHANGES,
    printed: PRINTED_MEASURES,
    noun: "topics",
  });
  const lead = `${which}, beside the ${counted(fitRows, "row")} that the model learned from. A change without a mark is small, or may be chance.`;
  const title = "Beside the fit";
  return section(
    "comparison",
    title,
    lead,
    table(title, ["Topic", "Rows", "Share", "In the fit"], body),
    more,
  );
}

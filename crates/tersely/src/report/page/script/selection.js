// The exact counts of the rows that the filters leave.

import { data, valueName } from "./data.js";
import { sum } from "./format.js";

/** @import { View } from "./address.js" */
/** @import { Column, Group, Sampled, Timeline } from "./data.js" */

/**
 * @typedef {object} Selected
 * @property {boolean} isFiltered
 * @property {number[]} sizes For each line.
 * @property {number} total
 */

/** In a sampled text, after the text itself, its row and its copies. */
const PERIOD_PLACE = 3;

/** @param {View} view */
export function hasPeriods(view) {
  return view.from !== null || view.to !== null;
}

/**
 * @param {View} view
 * @param {number | null} period
 */
export function hasPeriod(view, period) {
  if (period === null) return !hasPeriods(view);
  return period >= (view.from ?? 0) && period <= (view.to ?? Infinity);
}

/**
 * Whether the first row of a text passes the filters.
 * @param {View} view
 * @param {Sampled} text
 */
export function passes(view, text) {
  const [period = null, ...classes] = /** @type {(number | null)[]} */ (text.slice(PERIOD_PLACE));
  return hasPeriod(view, period) && (!view.segment || classes[view.segment[0]] === view.segment[1]);
}

/** @param {number[][]} lines */
function zeros(lines) {
  return lines.map((line) => line.map(() => 0));
}

/**
 * The sum of all lines, in each of so many places.
 * @param {number[][]} lines
 * @param {number} length
 */
export function totalsOf(lines, length) {
  return Array.from({ length }, (_, at) => sum(lines.map((line) => line[at])));
}

/**
 * The rows of each line in each period: those of the chosen segment, if the page can tell.
 * @param {View} view
 * @param {Timeline} timeline
 */
export function byPeriod(view, timeline) {
  const crossed = view.segment && data.columns[view.segment[0]].crossed;
  if (!crossed) return timeline.lines;
  const lines = zeros(timeline.lines);
  for (const [line, period, value, rows] of crossed) {
    if (value === view.segment?.[1]) lines[line][period] += rows;
  }
  return lines;
}

/**
 * The rows of each line in each class: those of the chosen periods, if the page can tell.
 * @param {View} view
 * @param {Column} column
 */
export function byValue(view, column) {
  if (!hasPeriods(view) || !column.crossed) return column.lines;
  const lines = zeros(column.lines);
  for (const [line, period, value, rows] of column.crossed) {
    if (hasPeriod(view, period)) lines[line][value] += rows;
  }
  return lines;
}

/**
 * @param {View} view
 * @returns {Selected}
 */
export function selected(view) {
  let sizes;
  if (view.segment) {
    const [column, value] = view.segment;
    sizes = byValue(view, data.columns[column]).map((line) => line[value]);
  } else if (data.timeline && hasPeriods(view)) {
    sizes = data.timeline.lines.map((line) =>
      sum(line.filter((_, period) => hasPeriod(view, period))),
    );
  } else {
    return { isFiltered: false, sizes: data.topics.map((topic) => topic.size), total: data.placed };
  }
  return { isFiltered: true, sizes, total: sum(sizes) };
}

/**
 * @param {Selected} rows
 * @param {Group} group
 */
export function groupSize(rows, group) {
  return rows.isFiltered
    ? sum(rows.sizes.filter((_, line) => data.line_groups[line] === group.id))
    : group.size;
}

/** @param {View} view */
export function segmentInWords({ segment }) {
  if (!segment) return "";
  const column = data.columns[segment[0]];
  return `where ${column.name} is ${valueName(column, segment[1])}`;
}

/** @param {View} view */
export function periodsInWords(view) {
  if (!data.timeline || !hasPeriods(view)) return "";
  const { labels, unit } = data.timeline;
  const [first, last] = [labels[view.from ?? 0], labels[view.to ?? labels.length - 1]];
  return first === last ? `in the ${unit} of ${first}` : `in the ${unit}s of ${first} to ${last}`;
}

// A chart with a bar for each period.

import { html, svg } from "./dom.js";
import { counted, percent } from "./format.js";

/** @import { Timeline } from "./data.js" */

/** A filter can leave few rows in any period. */
const FEW_ROWS = 10;
const HEIGHT = 100;
const BAR_WIDTH = 0.8;

/**
 * What a reader must know about a period with so many rows.
 * @param {Timeline} timeline
 * @param {number} period
 * @param {number} rows
 */
export function caveats(timeline, period, rows) {
  const isThin = timeline.thin[period] || rows < FEW_ROWS;
  const remarks = [timeline.partial[period] && `partial ${timeline.unit}`, isThin && "few rows"];
  return { isPartial: timeline.partial[period], isThin, text: remarks.filter(Boolean).join(", ") };
}

/**
 * @param {Timeline} timeline
 * @param {{rows: number[], totals: number[], asShares: boolean, paint: string}} series
 */
export function bars(timeline, { rows, totals, asShares, paint }) {
  const values = rows.map((count, period) => (asShares ? count / (totals[period] || 1) : count));
  const marks = totals.map((total, period) => caveats(timeline, period, total));
  const periods = values.map((_, period) => period);
  const sound = periods.filter((period) => !asShares || !marks[period].isThin);
  const scaling = sound.some((period) => values[period] > 0) ? sound : periods;
  const peak = scaling.reduce((best, period) => (values[period] > values[best] ? period : best));
  const inWords = (/** @type {number} */ period) =>
    asShares ? percent(rows[period], totals[period]) : counted(rows[period], "row");

  const bar = (/** @type {number} */ period) => {
    const { isPartial, isThin, text } = marks[period];
    const height = HEIGHT * Math.min(1, values[period] / (values[peak] || 1));
    const shape = { x: period + (1 - BAR_WIDTH) / 2, width: BAR_WIDTH, y: HEIGHT - height, height };
    const title = `${timeline.labels[period]}: ${inWords(period)}${text && ` (${text})`}`;
    const kind = `bar${isPartial ? " partial" : ""}${isThin ? " thin" : ""}`;
    return svg("rect", { class: kind, ...shape }, svg("title", {}, title));
  };
  const { recent, labels, partial } = timeline;
  const shade =
    recent &&
    svg("rect", {
      class: "recent",
      x: recent.start,
      width: recent.end - recent.start,
      height: HEIGHT,
    });
  const summary = values[peak] ? `Peak: ${inWords(peak)}, ${labels[peak]}` : "No dated rows";
  const frame = {
    viewBox: `0 0 ${values.length} ${HEIGHT}`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": summary,
  };
  const ends = [...new Set([0, values.length - 1])].map((end) =>
    html("span", {}, labels[end], partial[end] && html("em", {}, " (partial)")),
  );
  return html(
    "div",
    { class: "bars" },
    html("small", {}, summary),
    svg("svg", { ...frame, style: `color: ${paint}` }, shade, periods.map(bar)),
    html("small", { class: "ends" }, ends),
  );
}

/**
 * @param {Timeline} timeline
 * @param {number[]} totals
 */
export function barLegend(timeline, totals) {
  const key = (/** @type {string} */ kind, /** @type {string} */ text) =>
    html("li", {}, html("i", { class: `key ${kind}` }), text);
  const hasThin = totals.some(
    (total, period) => total > 0 && caveats(timeline, period, total).isThin,
  );
  return html(
    "ul",
    { class: "legend" },
    timeline.recent && key("recent", `Recent: ${timeline.recent.name}`),
    timeline.partial.includes(true) &&
      key("partial", `Partial ${timeline.unit}: no trend rests on it`),
    hasThin && key("thin", "Few rows: it does not set the scale of shares"),
  );
}

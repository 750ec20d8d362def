// The controls that choose periods and a segment.

import { go } from "./address.js";
import { data, valueName } from "./data.js";
import { html } from "./dom.js";
import { counted } from "./format.js";
import { hasPeriods, periodsInWords, segmentInWords } from "./selection.js";

/** @import { View } from "./address.js" */
/** @import { Timeline } from "./data.js" */
/** @import { Selected } from "./selection.js" */

/**
 * @param {string} label
 * @param {HTMLSelectElement} select
 * @param {string} chosen
 * @param {(value: string) => Partial<View>} changes
 */
function chooser(label, select, chosen, changes) {
  select.value = chosen;
  select.addEventListener("change", () => go(changes(select.value)));
  return html("label", {}, html("span", {}, label), select);
}

/**
 * @param {View} view
 * @param {Timeline} timeline
 */
function periodChoosers(view, { labels, partial }) {
  const disabled = view.segment !== null && !data.columns[view.segment[0]].crossed;
  const select = (/** @type {string} */ id, /** @type {string} */ open) => {
    const options = labels.map((label, at) =>
      html("option", { value: at }, label, partial[at] && " (partial)"),
    );
    return html("select", { id, disabled }, html("option", { value: "" }, open), options);
  };
  const period = (/** @type {string} */ value) => (value === "" ? null : Number(value));
  const until = (/** @type {number | null} */ to) =>
    to !== null && to < (view.from ?? 0) ? { from: to, to } : { to };
  return [
    chooser("From", select("from", "The start"), String(view.from ?? ""), (value) => ({
      from: period(value),
    })),
    chooser("To", select("to", "The end"), String(view.to ?? ""), (value) => until(period(value))),
  ];
}

/** @param {View} view */
function segmentChooser(view) {
  const columns = data.columns.map((column, at) => {
    const options = column.values.map((_, value) =>
      html("option", { value: `${at}.${value}` }, valueName(column, value)),
    );
    return html("optgroup", { label: column.name }, options);
  });
  const select = html("select", { id: "segment" }, html("option", { value: "" }, "All"), columns);
  const label = data.columns.length === 1 ? data.columns[0].name : "Segment";
  return chooser(label, select, view.segment?.join(".") ?? "", (chosen) => {
    const [column, value] = chosen.split(".").map(Number);
    return { segment: chosen === "" ? null : [column, value] };
  });
}

/**
 * @param {View} view
 * @param {Selected} rows
 */
export function filterBar(view, rows) {
  if (!data.timeline && data.columns.length === 0) return null;
  const clear = () => {
    go({ from: null, to: null, segment: null });
    // The button is about to go, and the focus must not.
    document.getElementById(data.columns.length > 0 ? "segment" : "from")?.focus();
  };
  const which = [periodsInWords(view), segmentInWords(view)].filter(Boolean).join(", ");
  const isTooFine =
    data.timeline && view.segment && !hasPeriods(view) && !data.columns[view.segment[0]].crossed;
  const status = html(
    "p",
    { class: "filtered", role: "status" },
    `Showing ${counted(rows.total, "row")} ${which}. `,
    isTooFine && "This report is too large to filter by period as well. ",
    html("button", { class: "link on-screen", onclick: clear }, "Show all rows"),
  );
  const choosers = html(
    "div",
    { class: "filters on-screen", role: "group", "aria-label": "Filters" },
    data.timeline && periodChoosers(view, data.timeline),
    data.columns.length > 0 && segmentChooser(view),
  );
  return html("div", {}, choosers, rows.isFiltered && status);
}

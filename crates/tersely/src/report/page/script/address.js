// Each view has an address, after the `#`.

import { data, topicWith } from "./data.js";
import { html } from "./dom.js";

/**
 * @typedef {object} View
 * @property {number | null} topic The id of the one that is open.
 * @property {number | null} group The id of the one to go to.
 * @property {string | null} section The id of the one to go to.
 * @property {number | null} from The first period.
 * @property {number | null} to The last period.
 * @property {[number, number] | null} segment A column and its value.
 * @property {string} search
 * @property {boolean} counts Whether the charts over time show rows, and not shares.
 */

/** Sent to the window just before a link or a control leads to another view. */
export const LEAVING = "leaving";

/**
 * Whatever is wrong in an address is ignored.
 * @param {string} address
 * @returns {View}
 */
export function viewAt(address) {
  const given = new URLSearchParams(address);
  const id = (/** @type {string} */ name) =>
    /^\d+$/.test(given.get(name) ?? "") ? Number(given.get(name)) : null;
  const [column, value] = (given.get("segment")?.match(/^(\d+)\.(\d+)$/) ?? [])
    .slice(1)
    .map(Number);
  const hasSegment = value < data.columns[column]?.values.length;

  const takesPeriods = !hasSegment || data.columns[column].crossed !== null;
  const period = (/** @type {string} */ name) => {
    const at = data.timeline?.starts.indexOf(given.get(name) ?? "") ?? -1;
    return takesPeriods && at >= 0 ? at : null;
  };
  const [from, to] = [period("from"), period("to")];
  return {
    topic: topicWith(id("topic"))?.id ?? null,
    group: id("group"),
    section: given.get("section"),
    from,
    to: from !== null && to !== null && to < from ? from : to,
    segment: hasSegment ? [column, value] : null,
    search: data.has_texts ? (given.get("search") ?? "") : "",
    counts: given.has("counts"),
  };
}

export function currentView() {
  return viewAt(location.hash.slice(1));
}

/** @param {View} view */
export function addressOf(view) {
  const start = (/** @type {number | null} */ period) =>
    period === null ? null : data.timeline?.starts[period];
  const parts = {
    ...view,
    from: start(view.from),
    to: start(view.to),
    segment: view.segment?.join("."),
    search: view.search || null,
    counts: view.counts ? "yes" : null,
  };
  const given = Object.entries(parts).filter(([, value]) => value !== null && value !== undefined);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

/**
 * Goes to the present view with some changes, so that Back returns.
 * @param {Partial<View>} changes
 */
export function go(changes) {
  const address = addressOf({ ...currentView(), ...changes });
  dispatchEvent(new Event(LEAVING));
  if (address === location.hash.slice(1)) dispatchEvent(new Event("hashchange"));
  else location.hash = address;
}

/**
 * The same, but in place of the present view.
 * @param {Partial<View>} changes
 */
export function amend(changes) {
  // In a notebook's frame, a bare `#` would be taken for the address of the notebook.
  const [page] = location.href.split("#");
  location.replace(`${page}#${addressOf({ ...currentView(), ...changes })}`);
}

/**
 * The attributes of a link that leads elsewhere and keeps the filters.
 * @param {Partial<View>} place
 */
export function leadingTo(place) {
  const changes = { topic: null, group: null, section: null, ...place };
  const onclick = (/** @type {MouseEvent} */ event) => {
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  };
  return { href: `#${addressOf({ ...currentView(), ...changes })}`, onclick };
}

/**
 * @param {Partial<View>} place
 * @param {import("./dom.js").Child[]} children
 */
export function link(place, ...children) {
  return html("a", leadingTo(place), ...children);
}

// The small parts that many views share.

import { link } from "./address.js";
import { data } from "./data.js";
import { html } from "./dom.js";
import { number } from "./format.js";
import { marked } from "./search.js";

/** @import { Topic, Trend } from "./data.js" */
/** @import { Child } from "./dom.js" */

/** Hues that lie this many degrees apart never meet. */
const GOLDEN_ANGLE = 137.5;
const FIRST_HUE = 215;
const BADGES = { rising: "▲ rising", falling: "▼ falling", new: "★ new" };
/** Sent to each button for more before the page is printed. */
export const PRINTING = "printing";

/** @param {number} turn */
export function hue(turn) {
  return `hsl(${(FIRST_HUE + turn * GOLDEN_ANGLE) % 360} 52% 64%)`;
}

/**
 * That of its group, if it has one.
 * @param {Topic} topic
 */
export function colour(topic) {
  return hue(topic.group ?? topic.place + data.groups.length);
}

/** @param {string} paint */
export function dot(paint) {
  return html("i", { class: "dot", style: `background: ${paint}` });
}

/** @param {Trend} trend */
export function badge(trend) {
  return trend && html("span", { class: `badge ${trend}` }, BADGES[trend]);
}

/** @param {Topic} topic */
export function topicLink(topic) {
  return link({ topic: topic.id }, html("bdi", {}, topic.name));
}

/**
 * @param {number} fraction
 * @param {string} paint
 */
export function meter(fraction, paint) {
  const bar = html("i", { style: `width: ${100 * (fraction || 0)}%; background: ${paint}` });
  return html("span", { class: "meter" }, bar);
}

/**
 * @param {string[]} words
 * @param {string[]} terms
 */
export function chips(words, terms) {
  const items = words.map((word) => html("li", {}, marked(word, terms)));
  return html("ul", { class: "chips", "aria-label": "Keywords" }, items);
}

/**
 * @param {Child} text
 * @param {string} remark
 */
export function textItem(text, remark) {
  return html("li", {}, html("bdi", {}, text), html("small", {}, remark));
}

/**
 * @param {string} id
 * @param {string} title
 * @param {string} lead
 * @param {Child[]} content
 */
export function section(id, title, lead, ...content) {
  const heading = html("h2", { tabindex: -1 }, title);
  return html("section", { id }, heading, lead && html("p", { class: "lead" }, lead), ...content);
}

/**
 * A table that scrolls sideways where it must.
 * @param {string} label
 * @param {Child[]} headings
 * @param {HTMLElement} body
 * @param {string} kind
 */
export function table(label, headings, body, kind = "") {
  const cells = headings.map((heading) => html("th", { scope: "col" }, heading));
  const whole = html("table", { class: kind }, html("thead", {}, html("tr", {}, cells)), body);
  return html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, whole);
}

/**
 * @param {Child} heading
 * @param {Child[]} cells
 */
export function tableRow(heading, ...cells) {
  const others = cells.map((cell) => html("td", {}, cell));
  return html("tr", {}, html("th", { scope: "row" }, heading), others);
}

/**
 * Puts the first `items` into `box`, and gives a button that adds more.
 * @template Item
 * @param {HTMLElement} box
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} show
 * @param {{first: number, step?: number, printed?: number, noun: string}} counts
 */
export function paged(box, items, show, { first, step = 100, printed = 0, noun }) {
  const more = html("button", { class: "more" });
  let shown = 0;
  const showUpTo = (/** @type {number} */ count) => {
    const added = items.slice(shown, count).map(show);
    box.append(...added);
    shown += added.length;
    const left = number(items.length - shown);
    more.replaceChildren(
      html("span", { class: "on-screen" }, `Show more ${noun} (${left} left)`),
      html("span", { class: "on-paper" }, `More ${noun} on the screen: ${left}`),
    );
    more.hidden = shown === items.length;
    return added;
  };
  more.addEventListener("click", () => {
    const [added] = showUpTo(shown + step);
    added.tabIndex = -1;
    added.focus({ preventScroll: true });
  });
  more.addEventListener(PRINTING, () => showUpTo(printed));
  showUpTo(first);
  return more;
}

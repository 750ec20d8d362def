// The groups that open into topics, and the search among them.

import { amend, currentView, go } from "./address.js";
import { data, groupWith } from "./data.js";
import { html, present } from "./dom.js";
import { filterBar } from "./filters.js";
import { clipped, counted, decimal, number, percent } from "./format.js";
import { badge, chips, colour, dot, hue, meter, paged, section, topicLink } from "./parts.js";
import { hitsIn, hitsInWords, marked, rowsOf, termsOf } from "./search.js";
import { groupSize, passes } from "./selection.js";

/** @import { View } from "./address.js" */
/** @import { Group, Topic } from "./data.js" */
/** @import { Hits } from "./search.js" */
/** @import { Selected } from "./selection.js" */

const FIRST_TOPICS = 25;
const EXAMPLE_CHARACTERS = 170;
const NAMED_TOPICS = 4;
/** Copies of one text are pointed out from this share of a topic. */
const COPIED_SHARE = 0.25;
/** A pointer that moves further than this many pixels between press and release selects text. */
const DRAG = 5;

/** @type {Set<number>} The ids of the open groups, which stay open when a filter changes. */
const openGroups = new Set();

/**
 * @param {number} size
 * @param {number} largest
 * @param {Selected} rows
 * @param {string} paint
 */
function sizeFigures(size, largest, rows, paint) {
  return [
    html("b", {}, number(size)),
    html("span", { class: "share" }, percent(size, rows.total)),
    meter(size / largest, paint),
  ];
}

/**
 * The attributes that open a topic by a click anywhere on its card.
 * @param {Topic} topic
 */
function opening(topic) {
  let pressed = { clientX: 0, clientY: 0 };
  return {
    onmousedown: (/** @type {MouseEvent} */ event) => (pressed = event),
    onclick: (/** @type {MouseEvent} */ { clientX, clientY }) => {
      const isDrag = Math.hypot(clientX - pressed.clientX, clientY - pressed.clientY) > DRAG;
      if (!isDrag) go({ topic: topic.id, group: null, section: null });
    },
  };
}

/**
 * @param {Topic} topic
 * @param {View} view
 * @param {Selected} rows
 * @param {Hits} [hits]
 */
function topicCard(topic, view, rows, hits) {
  const terms = termsOf(view);
  const [example, , copies = 0] =
    hits?.texts[0] ?? topic.texts.find((text) => passes(view, text)) ?? [];
  const isMuchCopied = copies > 1 && copies >= COPIED_SHARE * topic.size;
  const about = html(
    "div",
    {},
    html("h3", {}, dot(colour(topic)), topicLink(topic), badge(topic.trend)),
    chips(topic.keywords, terms),
    example && html("q", { dir: "auto" }, marked(clipped(example, EXAMPLE_CHARACTERS), terms)),
    isMuchCopied &&
      html("small", {}, `${number(copies)} of its ${number(topic.size)} rows are this text.`),
  );
  const mean =
    data.mean && !rows.isFiltered && ` · mean ${data.mean.name} ${decimal(topic.mean[0])}`;
  const largest = Math.max(...rows.sizes.slice(0, data.topics.length));
  const figures = html(
    "div",
    { class: "size" },
    sizeFigures(rows.sizes[topic.place], largest, rows, colour(topic)),
    html("small", {}, `Topic ${topic.id}`, mean),
    hits && hits.texts.length > 0 && html("small", { class: "hits" }, hitsInWords(hits)),
  );
  return html("li", { class: "topic", id: `topic-${topic.id}`, ...opening(topic) }, about, figures);
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} show
 */
function cardList(items, show) {
  const list = html("ol", { class: "topics" });
  return [
    list,
    paged(list, items, show, { first: FIRST_TOPICS, printed: Infinity, noun: "topics" }),
  ];
}

/**
 * @param {Group} group
 * @param {Topic[]} topics Its own.
 * @param {HTMLElement[]} figures
 * @param {(topic: Topic) => HTMLElement} card
 */
function groupCard(group, topics, figures, card) {
  const moving = (/** @type {string} */ trend) => {
    const count = topics.filter((topic) => topic.trend === trend).length;
    return count > 0 && html("span", { class: `badge ${trend}` }, `${count} ${trend}`);
  };
  const names = topics.slice(0, NAMED_TOPICS).map((topic) => topic.name.split(":")[0]);
  const preview = `${counted(group.topic_count, "topic")}: ${names.join("; ")}${group.topic_count > names.length ? "; …" : ""}`;
  const title = html("strong", {}, dot(hue(group.id)), html("bdi", {}, group.name));
  const summary = html(
    "summary",
    {},
    html("span", {}, title, ["new", "rising", "falling"].map(moving), html("small", {}, preview)),
    html("span", { class: "size" }, figures),
  );
  const details = html(
    "details",
    { class: "group", id: `group-${group.id}`, open: openGroups.has(group.id) },
    summary,
    cardList(topics, card),
  );
  details.addEventListener("toggle", () =>
    details.open ? openGroups.add(group.id) : openGroups.delete(group.id),
  );
  return details;
}

/**
 * @param {View} view
 * @param {Selected} rows
 */
function allTopics(view, rows) {
  const card = (/** @type {Topic} */ topic) => topicCard(topic, view, rows);
  const topics = data.topics.toSorted(
    (first, second) => rows.sizes[second.place] - rows.sizes[first.place],
  );
  const groups = data.groups.map((group) => ({ group, size: groupSize(rows, group) }));
  groups.sort((first, second) => second.size - first.size);

  const grouped = groups.map(({ group, size }) => {
    const own = topics.filter((topic) => topic.group === group.id);
    return groupCard(group, own, sizeFigures(size, groups[0].size, rows, hue(group.id)), card);
  });
  const loose = topics.filter((topic) => !groupWith(topic.group));
  return [...grouped, ...(loose.length > 0 ? cardList(loose, card) : [])];
}

/**
 * @param {View} view
 * @param {Selected} rows
 */
function foundTopics(view, rows) {
  const all = data.topics.map((topic) => ({ topic, hits: hitsIn(topic, view, rows) }));
  const found = all.filter(({ hits }) => hits.inName || hits.texts.length > 0);
  found.sort(
    ({ hits: first }, { hits: second }) =>
      Number(second.inName) - Number(first.inName) || second.rows - first.rows,
  );

  const sampled = rowsOf(data.topics.flatMap((topic) => topic.texts));
  const scope =
    sampled < data.placed
      ? `a sample of ${number(sampled)} of the ${number(data.placed)} rows`
      : "every row that has a topic";
  const status = `${counted(found.length, "topic")} found, searching names, keywords and ${scope}. Of a long text, only the start is searched.`;
  return {
    status,
    cards: cardList(found, ({ topic, hits }) => topicCard(topic, view, rows, hits)),
  };
}

/**
 * @param {View} view
 * @param {Selected} rows
 */
export function topicsSection(view, rows) {
  const [list, status] = [html("div"), html("p", { class: "status", role: "status" })];
  const show = (/** @type {View} */ shown) => {
    const found = termsOf(shown).length > 0 ? foundTopics(shown, rows) : null;
    status.textContent = found?.status ?? "";
    list.replaceChildren(...present(found?.cards ?? allTopics(shown, rows)));
  };
  show(view);

  const label = "Search topics and texts";
  const search = html("input", {
    id: "search",
    class: "on-screen",
    type: "search",
    placeholder: label,
    "aria-label": label,
    value: view.search,
  });
  search.addEventListener("input", () => {
    show({ ...currentView(), search: search.value });
    amend({ search: search.value });
  });
  const start =
    data.groups.length > 0
      ? "Groups open into their topics, the largest first."
      : "The largest come first.";
  const cut =
    data.topic_count > data.topics.length
      ? ` The largest ${number(data.topics.length)} topics are listed.`
      : "";
  return section(
    "topics",
    "Topics",
    start + cut,
    filterBar(view, rows),
    data.has_texts && search,
    status,
    list,
  );
}

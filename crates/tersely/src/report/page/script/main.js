// Showing the view that the address names, with the focus where the reader expects it.

import { LEAVING, addressOf, currentView } from "./address.js";
import { topicWith } from "./data.js";
import { overview } from "./overview.js";
import { refold, unfold } from "./print.js";
import { topicView } from "./topic.js";

/** @import { View } from "./address.js" */

const TITLE = document.title;

/** @type {Map<string, {focused: Element | null, top: number}>} Where the reader was, in each view that they left. */
const bookmarks = new Map();
/** Whether the coming view was asked for on the page, and not by Back or Forward. */
let isAskedFor = false;
/** @type {View | undefined} */
let shownView;
/** @type {{filters: string, element: HTMLElement} | undefined} It is kept, so that Back finds it as it was left. */
let keptOverview;

/** @param {View} view */
function elementOf(view) {
  const topic = topicWith(view.topic);
  document.title = topic ? `${topic.name} · ${TITLE}` : TITLE;
  if (topic) return topicView(topic, view);

  const filters = addressOf({ ...view, group: null, section: null, search: "" });
  const typed = keptOverview?.element.querySelector("#search");
  const hasOtherSearch = typed instanceof HTMLInputElement && typed.value !== view.search;
  if (keptOverview?.filters !== filters || hasOtherSearch)
    keptOverview = { filters, element: overview(view) };
  return keptOverview.element;
}

/**
 * The group, the section or the heading that a view begins at. Coming back from a topic to their list, it is that topic.
 * @param {View} view
 * @param {number | null} earlierTopic
 */
function startOf(view, earlierTopic) {
  const card =
    view.section === "topics" ? document.querySelector(`#topic-${earlierTopic} a`) : null;
  const group = document.querySelector(`#group-${view.group} summary`);
  const heading = document.getElementById(view.section ?? "")?.querySelector("h2");
  return card ?? group ?? heading ?? document.querySelector("h1");
}

/** @param {Element | null | undefined} element */
function focusOn(element) {
  if (element instanceof HTMLElement || element instanceof SVGElement)
    element.focus({ preventScroll: true });
}

/** @param {Element | null} start */
function goToStart(start) {
  start?.closest("details")?.toggleAttribute("open", true);
  if (start?.matches("h1")) scrollTo(0, 0);
  else start?.scrollIntoView();
  focusOn(start);
}

function showView() {
  const [earlier, view] = [shownView, currentView()];
  const [focusedId, top] = [document.activeElement?.id, scrollY];
  const bookmark = isAskedFor ? undefined : bookmarks.get(addressOf(view));
  [shownView, isAskedFor] = [view, false];

  const [old, element] = [document.querySelector("main"), elementOf(view)];
  if (old !== element) {
    old?.remove();
    document.body.append(element);
  }
  const isSamePlace =
    earlier?.topic === view.topic &&
    earlier.group === view.group &&
    earlier.section === view.section;
  const control = isSamePlace ? document.getElementById(focusedId ?? "") : null;
  if (control) {
    scrollTo(0, top);
    focusOn(control);
  } else if (bookmark) {
    scrollTo(0, bookmark.top);
    const isUsable = bookmark.focused?.isConnected && bookmark.focused !== document.body;
    const card = document.querySelector(`#topic-${earlier?.topic} a`);
    focusOn(isUsable ? bookmark.focused : (card ?? document.querySelector("h1")));
  } else if (earlier || location.hash) {
    goToStart(startOf(view, earlier?.topic ?? null));
  }
}

addEventListener(LEAVING, () => {
  bookmarks.set(addressOf(currentView()), { focused: document.activeElement, top: scrollY });
  isAskedFor = true;
});
addEventListener("hashchange", showView);
addEventListener("beforeprint", unfold);
addEventListener("afterprint", refold);
history.scrollRestoration = "manual";
showView();

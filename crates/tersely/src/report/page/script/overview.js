// The view of the whole report.

import { link } from "./address.js";
import { classesSection, methodSection, setAsideSection } from "./appendix.js";
import { data } from "./data.js";
import { html } from "./dom.js";
import { findingsSection } from "./findings.js";
import { number, percent } from "./format.js";
import { mapSection } from "./map.js";
import { comparisonSection, meansSection } from "./measures.js";
import { segmentsSection } from "./segments.js";
import { selected } from "./selection.js";
import { timeSection } from "./time.js";
import { figure } from "./topic.js";
import { topicsSection } from "./topics.js";

/** @import { View } from "./address.js" */

/** @type {(HTMLElement | false | null)[] | undefined} The sections that no filter changes. */
let lastSections;

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @param {View} view */
export function overview(view) {
  lastSections ??= [
    data.mean && meansSection(data.mean),
    data.fit_rows !== null && comparisonSection(data.fit_rows),
    mapSection(),
    data.classes.rows > 0 && classesSection(),
    setAsideSection(),
    methodSection(),
  ];
  const sections = [
    findingsSection(),
    topicsSection(view, selected(view)),
    data.timeline && timeSection(view, data.timeline),
    data.columns.length > 0 && segmentsSection(view),
    ...lastSections,
  ];
  const figures = [
    figure(number(data.rows), "rows read"),
    figure(
      number(data.topic_count),
      data.groups.length > 1 ? `topics, in ${data.groups.length} groups` : "topics",
    ),
    figure(percent(data.placed, data.rows), "have a topic"),
  ];
  const jumps = sections.map(
    (part) => part && link({ section: part.id }, part.firstChild?.textContent),
  );
  const theme = html("button", { class: "link", onclick: switchTheme }, "Light or dark");
  return html(
    "main",
    {},
    html("p", { class: "eyebrow" }, "Topics in"),
    html("h1", { tabindex: -1 }, data.title),
    html("div", { class: "figures" }, figures),
    html("nav", { class: "on-screen", "aria-label": "Sections" }, jumps, theme),
    sections,
  );
}

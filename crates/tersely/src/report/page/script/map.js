// The map of the topics.

import { leadingTo } from "./address.js";
import { data } from "./data.js";
import { html, svg } from "./dom.js";
import { clipped, counted } from "./format.js";
import { layOut } from "./layout.js";
import { colour, dot, hue, section } from "./parts.js";

/** @import { Circle } from "./layout.js" */

const NARROW_PIXELS = 700;
const NARROW = { topics: 30, width: 400, height: 560 };
const WIDE = { topics: 100, width: 1000, height: 640 };
const WIDE_WITH_FEW = { topics: 30, width: 1000, height: 440 };
const LEAST_LABELLED_RADIUS = 13;
const FONT_SIZES = { least: 9, most: 15, perRadius: 0.31 };
const MOST_LINES = 3;
const LINE_HEIGHT = 1.15;
/** The characters that fit across a circle whose radius is one font size. */
const CHARACTERS_PER_RADIUS = 3.5;

/** @param {Circle} circle */
function bubble({ topic, x, y, radius }) {
  const size = Math.max(FONT_SIZES.least, Math.min(FONT_SIZES.most, radius * FONT_SIZES.perRadius));
  // The first words of a phrase, such as "verify my", say less than its keywords.
  const words = topic.is_named ? topic.name.split(" ") : topic.keywords;
  const lines = words.slice(0, Math.min(MOST_LINES, Math.max(1, Math.floor(radius / size) - 1)));
  const line = (/** @type {string} */ text, /** @type {number} */ at) => {
    const place = {
      x,
      y: y + size * LINE_HEIGHT * (at - (lines.length - 1) / 2),
      "font-size": size,
    };
    return svg("text", place, clipped(text, Math.floor((CHARACTERS_PER_RADIUS * radius) / size)));
  };
  return svg(
    "a",
    { class: "bubble", ...leadingTo({ topic: topic.id }) },
    svg("title", {}, `${topic.name}: ${counted(topic.size, "row")}`),
    svg("circle", { cx: x, cy: y, r: radius, style: `fill: ${colour(topic)}` }),
    radius > LEAST_LABELLED_RADIUS && lines.map(line),
  );
}

/** @param {Circle[]} pair */
function joining([first, second]) {
  const shared = first.topic.keywords.filter((word) => second.topic.keywords.includes(word));
  const ends = { x1: first.x, y1: first.y, x2: second.x, y2: second.y };
  return svg("line", ends, svg("title", {}, `Both have: ${shared.join(", ")}`));
}

export function mapSection() {
  const all = data.topics.slice(0, data.charted).filter((topic) => topic.size > 0);
  if (all.length < 2) return null;
  const wide = all.length > WIDE_WITH_FEW.topics ? WIDE : WIDE_WITH_FEW;
  const { topics: most, width, height } = innerWidth < NARROW_PIXELS ? NARROW : wide;
  const topics = all.slice(0, most);
  const { circles, links } = layOut(topics, width, height);

  const frame = {
    class: "map",
    viewBox: `0 0 ${width} ${height}`,
    role: "group",
    "aria-label": "Map of the topics",
  };
  const groups = data.groups.filter((group) => topics.some((topic) => topic.group === group.id));
  const lines =
    links.length > 0
      ? "Many of their main words in common: perhaps one topic"
      : "No two have enough in common for a line";
  const legend = html(
    "ul",
    { class: "legend" },
    html("li", {}, html("i", { class: "key line" }), lines),
    groups.map((group) => html("li", {}, dot(hue(group.id)), html("bdi", {}, group.name))),
  );
  const cut = topics.length < data.topic_count ? ` The largest ${topics.length} are shown.` : "";
  const lead = `A circle's area is its topic's share of all rows. Distances alone mean nothing.${cut}`;
  return section(
    "map",
    "Map",
    lead,
    html(
      "div",
      { class: "card" },
      svg("svg", frame, links.map(joining), circles.map(bubble)),
      legend,
    ),
  );
}

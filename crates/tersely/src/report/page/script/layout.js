// Where the circles of the map go.
//
// Springs pull alike topics together, and collisions keep all apart. It starts from a spiral, so it comes out the same every time.

import { sum } from "./format.js";

/** @import { Topic } from "./data.js" */
/** @typedef {{topic: Topic, radius: number, x: number, y: number}} Circle */

/** The part of the map that circles cover. */
const COVERED = 0.26;
const LEAST_RADIUS = 9;
const SPIRAL_TURN = 2.4;
const SPIRAL_REACH = 0.45;
const STEPS = 400;
const HOT_STEPS = 340;
const LINK_PULL = 0.1;
const GROUP_PULL = 0.012;
const PUSH = 0.04;
/** The gap that circles like to keep, as a part of the room of each; and the one that they must. */
const WISHED_GAP = 0.3;
const LEAST_GAP = 4;
const MOST_STRETCH = 2;

/**
 * @param {Circle} first
 * @param {Circle} second
 */
function gapBetween(first, second) {
  return Math.hypot(second.x - first.x, second.y - first.y) - first.radius - second.radius;
}

/**
 * Moves each towards the other, or away from it if `by` is negative.
 * @param {Circle} first
 * @param {Circle} second
 * @param {number} by
 */
function pull(first, second, by) {
  const distance = Math.hypot(second.x - first.x, second.y - first.y) || 1;
  const x = ((second.x - first.x) / distance) * by;
  const y = ((second.y - first.y) / distance) * by;
  [first.x, first.y] = [first.x + x, first.y + y];
  [second.x, second.y] = [second.x - x, second.y - y];
}

/**
 * Spreads the circles sideways over the whole width, which leaves room for the lines between them.
 * @param {Circle[]} circles
 * @param {number} width
 */
function widen(circles, width) {
  const places = circles.map((circle) => circle.x);
  const [left, right] = [Math.min(...places), Math.max(...places)];
  const margin = LEAST_GAP + Math.max(...circles.map((circle) => circle.radius));
  const stretch = Math.min(MOST_STRETCH, (width - 2 * margin) / (right - left));
  if (stretch <= 1) return;
  for (const circle of circles) circle.x = width / 2 + stretch * (circle.x - (left + right) / 2);
}

/**
 * @param {Topic[]} topics The first of the page's, so that each is at its place.
 * @param {number} width
 * @param {number} height
 */
export function layOut(topics, width, height) {
  const areaPerRow = (COVERED * width * height) / sum(topics.map((topic) => topic.size));
  const circles = topics.map((topic, at) => {
    const reach = SPIRAL_REACH * Math.sqrt((at + 0.5) / topics.length);
    const radius = Math.sqrt((areaPerRow * topic.size) / Math.PI);
    return {
      topic,
      radius: Math.min(Math.min(width, height) / 4, Math.max(LEAST_RADIUS, radius)),
      x: width * (0.5 + reach * Math.cos(at * SPIRAL_TURN)),
      y: height * (0.5 + reach * Math.sin(at * SPIRAL_TURN)),
    };
  });
  const pairs = circles.flatMap((first, at) =>
    circles.slice(0, at).map((second) => [first, second]),
  );
  const links = pairs.filter(
    ([{ topic: a }, { topic: b }]) => a.links.includes(b.place) || b.links.includes(a.place),
  );
  const wishedGap = WISHED_GAP * Math.sqrt((width * height) / circles.length);

  for (let step = 0; step < STEPS; step++) {
    const heat = Math.max(0, 1 - step / HOT_STEPS);
    for (const [first, second] of links)
      pull(first, second, LINK_PULL * heat * (gapBetween(first, second) - wishedGap));
    for (const [first, second] of pairs) {
      const gap = gapBetween(first, second);
      const areAkin = first.topic.group !== null && first.topic.group === second.topic.group;
      if (areAkin) pull(first, second, GROUP_PULL * heat * gap);
      if (gap < wishedGap) pull(first, second, PUSH * heat * (gap - wishedGap));
      // Overlaps are allowed at first, so that topics can pass one another.
      if (gap < LEAST_GAP) pull(first, second, 0.5 * (1 - heat) ** 2 * (gap - LEAST_GAP));
    }
    for (const circle of circles) {
      const margin = circle.radius + LEAST_GAP / 2;
      circle.x = Math.min(width - margin, Math.max(margin, circle.x));
      circle.y = Math.min(height - margin, Math.max(margin, circle.y));
    }
  }
  widen(circles, width);
  return { circles, links };
}

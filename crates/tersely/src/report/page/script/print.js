// Unfolding the page for print.

import { PRINTING } from "./parts.js";

/** @type {HTMLDetailsElement[]} */
let openedForPrint = [];

export function unfold() {
  const told = new Set();
  const untold = () => [...document.querySelectorAll(".more")].filter((more) => !told.has(more));
  // What one button adds may have buttons of its own.
  while (untold().length > 0) {
    for (const more of untold()) {
      told.add(more);
      more.dispatchEvent(new Event(PRINTING));
    }
  }
  const closed = [...document.querySelectorAll("details")].filter((details) =>
    details.matches(".group:not([open])"),
  );
  closed.forEach((details) => (details.open = true));
  openedForPrint.push(...closed);
}

export function refold() {
  openedForPrint.forEach((details) => (details.open = false));
  openedForPrint = [];
}

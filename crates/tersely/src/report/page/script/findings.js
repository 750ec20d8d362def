// The section that the page opens on.

import { link, viewAt } from "./address.js";
import { data } from "./data.js";
import { html } from "./dom.js";
import { section } from "./parts.js";

/**
 * A sentence, with the name that it begins with in bold.
 * @param {string} text
 */
function emphasised(text) {
  const [name = ""] = text.match(/^“.*?”/) ?? [];
  return [name && html("strong", { dir: "auto" }, name), text.slice(name.length)];
}

export function findingsSection() {
  const card = (/** @type {string} */ heading) => {
    const findings = data.findings.filter((finding) => finding.heading === heading);
    // A finding is about all rows, so its link clears the filters.
    const items = findings.map(({ text, address }) =>
      html("li", {}, link(viewAt(address), emphasised(text))),
    );
    return html("div", { class: "card" }, html("h3", {}, heading), html("ul", {}, items));
  };
  const headings = [...new Set(data.findings.map((finding) => finding.heading))];
  const lead = "Each leads to its evidence. A topic's share is of the rows that have a topic.";
  return section(
    "findings",
    "Findings",
    lead,
    html("div", { class: "findings" }, headings.map(card)),
  );
}

// The topics over time.

import { go } from "./address.js";
import { barLegend, bars, caveats } from "./bars.js";
import { data } from "./data.js";
import { html } from "./dom.js";
import { counted, number, percent, sum } from "./format.js";
import { badge, colour, paged, section, table, tableRow, topicLink } from "./parts.js";
import { byPeriod, hasPeriod, segmentInWords, totalsOf } from "./selection.js";

/** @import { View } from "./address.js" */
/** @import { Periods, Timeline, Topic } from "./data.js" */

const FIRST_PANELS = 12;
const PRINTED_PANELS = 100;
const TREND_ORDER = ["new", "rising", "falling", null];

/**
 * @param {View} view
 * @param {Timeline} timeline
 */
function seriesOf(view, timeline) {
  const lines = byPeriod(view, timeline);
  const which =
    lines === timeline.lines ? "All dated rows" : `The dated rows ${segmentInWords(view)}`;
  const caption = `${which}, by ${timeline.unit}, from ${timeline.first} to ${timeline.last}.`;
  return { lines, totals: totalsOf(lines, timeline.starts.length), caption };
}

/**
 * @param {View} view
 * @param {Timeline} timeline
 */
export function timeSection(view, timeline) {
  const { lines, totals, caption } = seriesOf(view, timeline);
  const panel = (/** @type {Topic} */ topic) => {
    const series = {
      rows: lines[topic.place],
      totals,
      asShares: !view.counts,
      paint: colour(topic),
    };
    return html(
      "div",
      {},
      html("div", { class: "title" }, topicLink(topic), badge(topic.trend)),
      bars(timeline, series),
    );
  };
  const topics = data.topics.filter((topic) => topic.size > 0);
  topics.sort(
    (first, second) => TREND_ORDER.indexOf(first.trend) - TREND_ORDER.indexOf(second.trend),
  );
  const panels = html("div", { class: "panels" });
  const more = paged(panels, topics, panel, {
    first: FIRST_PANELS,
    printed: PRINTED_PANELS,
    noun: "topics",
  });

  const undated = data.placed - sum(timeline.lines.flat());
  const lead = `${caption} Topics with a trend in all rows come first, and each chart has its own scale.`;
  const onchange = () => go({ counts: !view.counts });
  const box = html("input", { id: "counts", type: "checkbox", checked: view.counts, onchange });
  return section(
    "time",
    "Over time",
    undated > 0 ? `${lead} Rows without a usable date: ${number(undated)}.` : lead,
    html(
      "div",
      { class: "card" },
      html("b", {}, "All topics"),
      bars(timeline, { rows: totals, totals, asShares: false, paint: "var(--accent)" }),
    ),
    barLegend(timeline, totals),
    html("label", { class: "on-screen" }, box, " Show each topic's rows, and not its share"),
    panels,
    more,
  );
}

/**
 * One topic's chart, with the figures behind it.
 * @param {Topic} topic
 * @param {View} view
 * @param {Timeline} timeline
 */
export function topicOverTime(topic, view, timeline) {
  const { lines, totals, caption } = seriesOf(view, timeline);
  const rows = lines[topic.place];
  const share = (/** @type {Periods} */ { start, end, name }) => {
    const [own, all] = [rows, totals].map((counts) => sum(counts.slice(start, end)));
    return `${percent(own, all)} in ${name} (${number(own)} of ${counted(all, "row")})`;
  };
  const { recent, earlier, labels } = timeline;
  const figures = labels.map((label, period) => {
    const [own, all] = [rows[period], totals[period]];
    return (
      hasPeriod(view, period) &&
      tableRow(
        label,
        number(own),
        number(all),
        percent(own, all),
        caveats(timeline, period, all).text,
      )
    );
  });
  const headings = ["Period", "Its rows", "All rows", "Share", "Note"];
  return section(
    "topic-time",
    "Its share over time",
    recent && earlier ? `${caption} It has ${share(recent)}, and ${share(earlier)}.` : caption,
    html(
      "div",
      { class: "card" },
      bars(timeline, { rows, totals, asShares: true, paint: colour(topic) }),
    ),
    barLegend(timeline, totals),
    html(
      "details",
      {},
      html("summary", {}, "The figures"),
      table("The figures", headings, html("tbody", {}, figures)),
    ),
  );
}

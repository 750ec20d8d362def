// What the page was given.
//
// Counts go by line. A listed topic's line is its place; those that are not listed share the further lines.

/** @typedef {"rising" | "falling" | "new" | null} Trend */

/**
 * A text, its first row and its copies; then that row's period, and its class in each column.
 * @typedef {[string, number, number, ...(number | null)[]]} Sampled
 */

/**
 * @typedef {object} Topic
 * @property {number} id
 * @property {number} place Among the topics, which come by size.
 * @property {string} name
 * @property {boolean} is_named Whether a person chose the name.
 * @property {number | null} group
 * @property {number} size
 * @property {number | null} coherence
 * @property {string[]} keywords
 * @property {number[]} links The places of those that are like it.
 * @property {Trend} trend
 * @property {[number | null, number | null, number | null]} mean With the ends of its interval.
 * @property {number} numbers The rows that the mean is of.
 * @property {number | null} fit_size
 * @property {number | null} compared_size Its rows that are compared with those.
 * @property {number} off_topic Its rows that fit it poorly.
 * @property {Trend} change Since the fit.
 * @property {Sampled[]} texts
 */

/** @typedef {{id: number, name: string, size: number, topic_count: number}} Group */
/** @typedef {{start: number, end: number, name: string}} Periods */

/**
 * @typedef {object} Timeline
 * @property {string} unit
 * @property {string} first
 * @property {string} last
 * @property {string[]} starts
 * @property {string[]} labels
 * @property {boolean[]} partial
 * @property {boolean[]} thin
 * @property {Periods | null} earlier
 * @property {Periods | null} recent
 * @property {number[][]} lines The rows of each line in each period.
 */

/**
 * A column of segments. Its classes are its values, and then one for all others.
 * @typedef {object} Column
 * @property {string} name
 * @property {string[]} values
 * @property {string | null} note
 * @property {number[][]} lines The rows of each line in each class.
 * @property {number[][]} significant For each topic, the values with which it differs.
 * @property {[number, number, number, number][] | null} crossed Line, period, class and rows.
 */

/** @typedef {{count: number, rows: [number, string][]}} Listing */
/** @typedef {{step: string, rows: number, commonest: [string, number][]}} Removal */
/** @typedef {{name: string, size: number, counts: number[]}} KnownClass */
/** @typedef {{heading: string, text: string, address: string}} Finding */

/**
 * @typedef {object} Data
 * @property {string} title
 * @property {number} rows
 * @property {number} placed The rows that have a topic.
 * @property {number} topic_count
 * @property {number} charted The first so many topics are in the map and the table of classes.
 * @property {boolean} has_texts
 * @property {string | null} assignments Where all rows are.
 * @property {Finding[]} findings
 * @property {Group[]} groups
 * @property {Topic[]} topics
 * @property {(number | null)[]} line_groups
 * @property {Timeline | null} timeline
 * @property {Column[]} columns
 * @property {{name: string, overall: number} | null} mean
 * @property {number | null} fit_rows
 * @property {number | null} compared_rows
 * @property {{rows: number, count: number, shown: KnownClass[]}} classes
 * @property {Record<string, Listing>} left_out
 * @property {Removal[]} cleaning
 * @property {string[]} notes
 * @property {[string, string][]} settings
 */

/** @type {Data} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
data.topics.forEach((topic, place) => (topic.place = place));

/** @param {number | null} id */
export function topicWith(id) {
  return data.topics.find((topic) => topic.id === id);
}

/** @param {number | null} id */
export function groupWith(id) {
  return data.groups.find((group) => group.id === id);
}

/**
 * @param {Column} column
 * @param {number} value
 */
export function valueName(column, value) {
  return column.values[value] || "(blank)";
}

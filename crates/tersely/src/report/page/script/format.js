// Numbers and names in words. The findings, which come written, do it the same way.

const NUMBERS = new Intl.NumberFormat("en");
/** Below this, two decimals would not show two digits. */
const SMALL = 0.1;
const ROUNDING_ERROR = 1e-13;

/** @param {number[]} values */
export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/** @param {number} value */
export function number(value) {
  return NUMBERS.format(value);
}

/** @param {number | null} value */
export function decimal(value) {
  if (value === null) return "–";
  const isSmall = Math.abs(value) < SMALL && Math.abs(value) > ROUNDING_ERROR;
  return (isSmall ? value.toPrecision(2) : value.toFixed(2)).replace("-", "−");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  if (whole === 0) return "–";
  if (part === 0) return "0%";
  if (part === whole) return "100%";
  const tenths = Math.round((1000 * part) / whole);
  return tenths === 0 ? "<0.1%" : `${(tenths / 10).toFixed(1)}%`;
}

/**
 * @param {string} text
 * @param {number} length
 */
export function clipped(text, length) {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}

// The page's state, which lives in its address.

/** Browsers ignore or refuse a page that changes its address much more often. */
const BETWEEN_WRITES_MS = 350;

export const state = new URLSearchParams(location.search);

let lastWritten = -Infinity;
let timer = 0;

/**
 * Sets parts of the state; null takes a part out.
 * @param {Record<string, string | null>} parts
 */
export function setParts(parts) {
  for (const [key, value] of Object.entries(parts)) {
    if (value === null) state.delete(key);
    else state.set(key, value);
  }
  clearTimeout(timer);
  const wait = lastWritten + BETWEEN_WRITES_MS - performance.now();
  if (wait > 0) timer = setTimeout(write, wait);
  else write();
}

function write() {
  lastWritten = performance.now();
  history.replaceState(null, "", state.size > 0 ? `?${state}` : location.pathname);
}

/**
 * The parts that make the settings under one prefix the same as those under another, or else clear them.
 * @param {string} to
 * @param {string} [from]
 */
export function copySettings(to, from) {
  const under = (/** @type {string} */ prefix) =>
    [...state].filter(([key]) => key.startsWith(`${prefix}set.`) || key.startsWith(`${prefix}at.`));
  /** @type {Record<string, string | null>} */
  const parts = Object.fromEntries(under(to).map(([key]) => [key, null]));
  if (from !== undefined) for (const [key, value] of under(from)) parts[to + key.slice(from.length)] = value;
  return parts;
}

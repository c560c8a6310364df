// The reader's work, in this browser. Both languages, and every edition, use the same keys.

const PREFIX = "fastica-";

/** @param {string} key */
export const recall = (key) => localStorage.getItem(PREFIX + key);

/**
 * Keep some text, or with null forget it. Return whether the browser had room.
 * @param {string} key @param {string | null} text
 */
export function keep(key, text) {
  try {
    if (text === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, text);
    return true;
  } catch {
    return false;
  }
}

/** Return what stands between two parts of each key that has both. @type {(start: string, end: string) => string[]} */
export const keysBetween = (start, end) =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX + start) && key.endsWith(end))
    .map((key) => key.slice((PREFIX + start).length, -end.length))
    .sort();

/** Call a function when the store may have changed elsewhere: in another tab, or before Back. @param {() => void} listener */
export function onStoreChange(listener) {
  for (const event of ["storage", "pageshow"]) addEventListener(event, listener);
}

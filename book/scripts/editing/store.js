// The reader's work, in this browser. Both languages, and every edition at one address, use the
// same keys. What the browser refuses is held in memory, so the page works all the same.

const BOOK_ADDRESS = new URL(`${document.documentElement.dataset.content_root}..`, location.href);
const PREFIX = `fastica ${BOOK_ADDRESS.pathname} `; // no path holds a space
const SHARED_PREFIX = "fastica-"; // of formats 1 and 2, which every copy on an origin used
const STORE_CHANGED = "fastica-store";

/** If it is, templates/layout.html has put a dummy in its place. */
export const storageIsBlocked = !(localStorage instanceof Storage);
/** What the browser has not taken, with null for what is to be forgotten. @type {Map<string, string | null>} */
const unkept = new Map();
let persistenceAsked = false;

/** @param {string} prefix */
const keysAfter = (prefix) =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(prefix))
    .map((key) => key.slice(prefix.length));

/** @param {string} key */
export const recall = (key) =>
  unkept.has(key) ? (unkept.get(key) ?? null) : localStorage.getItem(PREFIX + key);

/** Whether the browser has refused some text whose key starts so. @param {string} start */
export const isUnkept = (start) =>
  [...unkept].some(([key, text]) => key.startsWith(start) && text !== null);

export const storedKeys = () =>
  [...new Set([...keysAfter(PREFIX), ...unkept.keys()])].filter((k) => recall(k) !== null).sort();

/** Offer the browser all that it has not taken, since there may be room by now. */
function flush() {
  if (storageIsBlocked) return;
  const shortestFirst = [...unkept].sort(([, a], [, b]) => (a?.length ?? 0) - (b?.length ?? 0));
  for (const [key, text] of shortestFirst) {
    try {
      if (text === null) localStorage.removeItem(PREFIX + key);
      else localStorage.setItem(PREFIX + key, text);
      unkept.delete(key);
    } catch {
      // It is full.
    }
  }
}

/** Keep some text, or with null forget it. @param {string} key @param {string | null} text */
export function keep(key, text) {
  unkept.set(key, text);
  flush();
  addEventListener("beforeunload", askBeforeLeaving);
  if (!persistenceAsked) navigator.storage?.persist?.().catch(() => {});
  persistenceAsked = true;
}

/** @param {Event} event */
function askBeforeLeaving(event) {
  flush();
  if (isUnkept("lab-") || isUnkept("cell-")) event.preventDefault();
}

/** The page may now be left, until the next change. */
export function noteSavedToFile() {
  removeEventListener("beforeunload", askBeforeLeaving);
}

/** Copy what an older edition stored, once. It stays there too, since it may be another copy's. */
export function adoptSharedWork() {
  if (recall("format")) return;
  for (const key of keysAfter(SHARED_PREFIX).filter((key) => recall(key) === null))
    unkept.set(key, localStorage.getItem(SHARED_PREFIX + key));
  flush();
  if (!unkept.size) unkept.set("format", "3");
  flush();
}

/** Leave the next user of this browser nothing of this copy's, or of an older edition's. */
export function forgetAll() {
  unkept.clear();
  for (const prefix of [PREFIX, SHARED_PREFIX])
    for (const key of keysAfter(prefix)) localStorage.removeItem(prefix + key);
}

/**
 * Call a function when the store may have changed elsewhere: in another tab, before Back, or by
 * the opening of a file.
 * @param {() => void} listener
 */
export function onStoreChange(listener) {
  for (const event of ["storage", "pageshow", STORE_CHANGED]) addEventListener(event, listener);
}

export const announceStoreChange = () => dispatchEvent(new Event(STORE_CHANGED));

import { keep, recall } from "./store.js";

const MOST_SET_ASIDE = 20;

/**
 * What a reader has made of some starting text. It is read from the store at each use, so that no
 * tab acts on an old copy. Whatever a button replaces is set aside, and can be brought back.
 */
export class Draft {
  /** What the store had no room for. @type {string | undefined} */
  unsaved;

  /** @param {string} key @param {string} starter */
  constructor(key, starter) {
    this.key = key;
    this.starter = starter;
  }

  get text() {
    return this.unsaved ?? recall(`${this.key}-draft`) ?? this.starter;
  }

  set text(text) {
    const saved = keep(`${this.key}-draft`, text === this.starter ? null : text);
    this.unsaved = saved ? undefined : text;
  }

  get edited() {
    return this.text !== this.starter;
  }

  /** The latest comes first. @returns {string[]} */
  get aside() {
    return JSON.parse(recall(`${this.key}-aside`) ?? "[]");
  }

  /** Return whether it was done: it is not, if the present text cannot be kept. @param {string} text */
  replace(text) {
    return this.#exchange(text, [this.text, ...this.aside]);
  }

  /** Each call brings back the next older text, and after the oldest the present one. */
  bringBack() {
    const [latest = this.text, ...older] = this.aside;
    return this.#exchange(latest, [...older, this.text]);
  }

  /** @param {string} text @param {string[]} aside */
  #exchange(text, aside) {
    const others = [...new Set(aside)].filter((other) => other !== text && other !== this.starter);
    const list = others.length ? JSON.stringify(others.slice(0, MOST_SET_ASIDE)) : null;
    if (!keep(`${this.key}-aside`, list)) return false;
    this.text = text;
    return true;
  }
}

import { isUnkept, keep, recall } from "./store.js";

const MOST_SET_ASIDE = 20;

/**
 * What a reader has made of some starting text. It is read from the store at each use, so that no
 * tab acts on an old copy. Whatever a button replaces is set aside, and can be brought back.
 */
export class Draft {
  /** @param {string} key @param {string} starter */
  constructor(key, starter) {
    this.key = key;
    this.starter = starter;
  }

  get text() {
    return recall(`${this.key}-draft`) ?? this.starter;
  }

  set text(text) {
    keep(`${this.key}-draft`, text === this.starter ? null : text);
  }

  get edited() {
    return this.text !== this.starter;
  }

  /** Whether some of it would be lost with the page. */
  get unsaved() {
    return isUnkept(`${this.key}-`);
  }

  /** The latest comes first. @returns {string[]} */
  get aside() {
    return JSON.parse(recall(`${this.key}-aside`) ?? "[]");
  }

  /** @param {string} text */
  replace(text) {
    this.#exchange(text, [this.text, ...this.aside]);
  }

  /** Each call brings back the next older text, and after the oldest the present one. */
  bringBack() {
    const [latest = this.text, ...older] = this.aside;
    this.#exchange(latest, [...older, this.text]);
  }

  /** @param {string} text @param {string[]} aside */
  #exchange(text, aside) {
    const others = [...new Set(aside)].filter((other) => other !== text && other !== this.starter);
    const most = Math.max(MOST_SET_ASIDE, this.aside.length); // an opened file may have added more
    keep(`${this.key}-aside`, others.length ? JSON.stringify(others.slice(0, most)) : null);
    this.text = text;
  }
}

import { add, fill } from "../dom.js";
import { typeset } from "../reading/loaded.js";
import { lookUp } from "./rank.js";
import { fold, patternOf } from "./words.js";

const FORMULA = /(\\\(.*?\\\)|\\\[.*?\\\](?!\w))/;
const [LEAD_IN, EXCERPT, MOST_LETTERS] = [60, 220, 200];

/**
 * Append the part of a text round its first match, with matches marked and formulas whole.
 * @param {Element} parent
 * @param {string} text
 * @param {RegExp} sought
 */
function addExcerpt(parent, text, sought) {
  // A piece is a formula, a word, or one other character. A Chinese one is as wide as two letters.
  const pieces = text.split(FORMULA).flatMap((part, k) => {
    if (k % 2) return [{ text: part, formula: true, width: Math.min(part.length / 4, 40) }];
    const bits = part.match(/[\wÀ-ſ]+|./gu) ?? [];
    return bits.map((bit) => ({ text: bit, formula: false, width: bit > "⺀" ? 2 : bit.length }));
  });
  const matches = [...fold(text).matchAll(sought)];
  let [offset, reach] = [0, 0];
  const placed = pieces.map((piece) => {
    const [from, to] = [offset, offset + piece.text.length];
    [offset, reach] = [to, reach + piece.width];
    const marked = matches.some(
      (match) => match.index < to && match.index + match[0].length > from,
    );
    return { ...piece, marked, reach };
  });
  const firstMatch = placed.find((piece) => piece.marked)?.reach ?? 0;
  const start = firstMatch < EXCERPT - LEAD_IN ? 0 : firstMatch - LEAD_IN;
  const kept = placed.filter((piece) => piece.reach >= start && piece.reach <= start + EXCERPT);
  if (kept[0] !== placed[0]) parent.append("…");
  for (const { text, formula, marked } of kept) {
    if (formula) add(parent, "span", { textContent: text, className: "math" });
    else if (marked) add(parent, "mark", { textContent: text });
    else parent.append(text);
  }
  if (kept.at(-1) !== placed.at(-1)) parent.append("…");
}

/**
 * Fill the search page with what its address asks for.
 * @param {Element} list
 * @param {import("../dom.js").Words} words
 */
export function mountSearch(list, words) {
  const query = (new URLSearchParams(location.search).get("q") ?? "").slice(0, MOST_LETTERS);
  for (const input of document.querySelectorAll("input")) {
    if (input.name === "q") input.value = query;
  }
  if (!query.trim()) return;
  const { hits, words: found } = lookUp(bookIndex, query);
  const status = hits.length ? words.page_found : words.page_nothing_found;
  document.getElementById("search-status")?.append(fill(status, { query, count: hits.length }));
  const sought = new RegExp(found.map(patternOf).join("|"), "g");
  for (const { href, title, text, phrase, solution } of hits) {
    const item = add(list, "li", { className: "tex2jax_ignore" });
    addExcerpt(add(item, "a", { href }), title, sought);
    if (phrase) addExcerpt(add(item, "p", { className: "phrase" }), phrase, sought);
    addExcerpt(add(item, "p"), solution ? words.page_in_solution : text, sought);
  }
  typeset(list);
}

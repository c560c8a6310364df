// A word that the book does not have is read as the nearest one that it has.
import { fold, patternOf } from "./words.js";

/**
 * Return the number of letters to add, drop, change or swap (the Damerau-Levenshtein distance).
 * @param {string} a
 * @param {string} b
 */
function slipsBetween(a, b) {
  const d = Array.from({ length: a.length + 1 }, (_, i) => [i]);
  d[0] = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const changed = d[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]);
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      d[i][j] = Math.min(d[i - 1][j] + 1, d[i][j - 1] + 1, changed);
      if (swapped) d[i][j] = Math.min(d[i][j], d[i - 2][j - 2] + 1);
    }
  }
  return d[a.length][b.length];
}

/**
 * Return a query with its English words spelt as a text spells them.
 * @param {string} query
 * @param {string} text Folded.
 */
export function respelt(query, text) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const word of text.match(/[a-z]{3,}/g) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
  return fold(query).replace(/[a-z]{4,}/g, (typed) => {
    if (new RegExp(patternOf(typed)).test(text)) return typed;
    const allowed = typed.length > 5 ? 2 : 1; // as Elasticsearch's automatic fuzziness has it
    const [nearest] = [...counts]
      .filter(([word]) => Math.abs(word.length - typed.length) <= allowed)
      .map(([word, count]) => ({ word, count, slips: slipsBetween(typed, word) }))
      .filter(({ slips }) => slips <= allowed)
      .sort((a, b) => a.slips - b.slips || b.count - a.count);
    return nearest?.word ?? typed;
  });
}

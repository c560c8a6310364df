// A page's work as a notebook, and back.
import { fill } from "../dom.js";

const MOST_BYTES = 50 * 2 ** 20; // as the grader has it

/**
 * @typedef {object} StoredCell
 * @property {string} cell_type
 * @property {string} [id]
 * @property {string | string[]} source
 * @property {any} [metadata]
 * @property {object} [attachments]
 */

const sourceOf = (/** @type {StoredCell} */ cell) =>
  [cell.source].flat().join("").replaceAll("\r\n", "\n");
const squashed = (/** @type {StoredCell} */ cell) => sourceOf(cell).replace(/\s/g, "");
const isAnswer = (/** @type {StoredCell} */ cell) => cell.metadata?.nbgrader?.solution;
/** An editor may renew a cell's id, but keeps nbgrader's. @param {StoredCell} cell */
const labelOf = (cell) => cell.metadata?.nbgrader?.grade_id;

/**
 * Return a notebook with the reader's code and answers, and without the outputs that they outdate.
 * @param {string} content
 * @param {import("./sheet.js").Sheet} sheet
 * @param {import("../editing/draft.js").Draft[]} labs
 */
export function withEdits(content, sheet, labs) {
  const notebook = JSON.parse(content);
  /** @type {StoredCell[]} */
  const cells = notebook.cells;
  const unrun = { outputs: [], execution_count: null };
  for (const [id, { draft }] of [...sheet.benches].filter(([, bench]) => bench.draft.edited)) {
    const own = cells.find((cell) => cell.id === id);
    if (own) {
      own.source = draft.text;
    } else {
      const place = cells.findIndex((cell) => `${cell.id}-scratch` === id);
      const added = { cell_type: "code", id, metadata: {}, source: draft.text, ...unrun };
      cells.splice(place < 0 ? cells.length : place, 0, added);
    }
  }
  for (const cell of cells.filter((cell) => cell.cell_type === "code")) {
    const lab = labs.find((draft) => draft.edited && sourceOf(cell).includes(draft.starter));
    if (lab) cell.source = sourceOf(cell).replace(lab.starter, () => lab.text);
    if (lab || sheet.cells.find(({ id }) => id === cell.id)?.departs) Object.assign(cell, unrun);
  }
  return JSON.stringify(notebook, null, 1);
}

/** Why a file was not opened, in words for the reader. */
export class Refusal extends Error {}

/**
 * Return the answers in a student's notebook, by id. It is refused unless the page can show all of it.
 * @param {File} file
 * @param {StoredCell[][]} handouts In each language.
 * @param {import("../dom.js").Words} words
 */
export async function answersIn(file, handouts, words) {
  const cells = await readCells(file, words);
  const given = handouts.flat();
  /** @type {Map<string, string>} */
  const answers = new Map();
  for (const [index, cell] of cells.entries()) {
    const refuse = (/** @type {string} */ text) => new Refusal(fill(text, { cell: index + 1 }));
    const same = given.some((known) => squashed(known) === squashed(cell));
    const part = given.find(
      (known) => isAnswer(known) && (known.id === cell.id || labelOf(known) === labelOf(cell)),
    );
    if (part?.id) {
      if (answers.has(part.id) || Object.keys(cell.attachments ?? {}).length)
        throw refuse(words.cell_file_more);
      if (same) answers.set(part.id, part.cell_type === "code" ? sourceOf(part) : "");
      else answers.set(part.id, sourceOf(cell));
    } else if (!same && squashed(cell)) {
      const theirs = labelOf(cell) || given.some((known) => known.id === cell.id);
      throw refuse(!answers.size || theirs ? words.cell_file_other : words.cell_file_more);
    }
  }
  if (answers.size < handouts[0].filter(isAnswer).length) throw new Refusal(words.cell_file_fewer);
  return answers;
}

/** @param {File} file @param {import("../dom.js").Words} words @returns {Promise<StoredCell[]>} */
async function readCells(file, words) {
  try {
    if (file.size > MOST_BYTES) throw new RangeError();
    const { cells } = JSON.parse(await file.text());
    return cells.map((/** @type {StoredCell} */ cell) => ({ ...cell, source: sourceOf(cell) }));
  } catch {
    throw new Refusal(words.cell_file_unreadable);
  }
}

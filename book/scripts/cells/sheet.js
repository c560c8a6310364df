import { add, keepKeys } from "../dom.js";
import { Bench } from "../editing/bench.js";
import { Draft } from "../editing/draft.js";
import { storedKeys } from "../editing/store.js";
import { Cell } from "./cell.js";
import { Runner } from "./runner.js";

/**
 * @typedef {object} SheetData As in tools/cells.py.
 * @property {string} name
 * @property {boolean} assignment
 * @property {boolean} runs Whether its cells can run in a page.
 * @property {import("./cell.js").CellData[]} cells
 * @property {string[]} tries For each "Try it", the id of its cell.
 * @property {string} language
 * @property {string[]} languages
 * @property {import("../dom.js").Words} words
 */

const boxOf = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementsByClassName(`tag_id-${id}`)[0]);

/** The cells and written answers of one page. */
export class Sheet extends EventTarget {
  /** @type {Cell[]} */
  cells = [];
  /** Everything that the reader can edit, by its id in the notebook. @type {Map<string, Bench>} */
  benches = new Map();

  /** @param {SheetData} data @param {Element} article */
  constructor(data, article) {
    super();
    this.name = data.name;
    this.words = data.words;
    this.language = data.language;
    this.runs = data.runs;
    this.runner = new Runner(this);
    for (const cell of data.cells) {
      if (cell.kind === "written") {
        this.#addWritten(boxOf(cell.id), cell.id);
      } else if (cell.kind === "scratch") {
        const box = add(article, "div", { className: "cell" });
        const answer = boxOf(cell.id.replace(/-scratch$/, ""));
        (answer.closest(".aids") ?? answer).before(box);
        this.#addCell(box, cell);
      } else {
        this.#addCell(boxOf(cell.id), cell);
      }
    }
    this.#keepOrphans(article);
    this.changed();
  }

  /** @param {string} id */
  keyOf(id) {
    return `cell-${this.name}/${id}`;
  }

  changed() {
    for (const cell of this.cells) cell.refresh();
    this.dispatchEvent(new Event("change"));
  }

  /** Show the book's result at a cell, and wherever it has become the right one again. @param {Cell} from */
  forgetResults(from) {
    for (const cell of this.cells.filter((c) => c === from || (c.ownIsStale && !c.departs))) {
      cell.output.show();
      cell.output.say("");
    }
    this.changed();
  }

  /** @param {HTMLElement} box @param {import("./cell.js").CellData} data */
  #addCell(box, data) {
    const cell = new Cell(box, data, this);
    this.cells.push(cell);
    if (cell.editable) this.benches.set(data.id, cell.bench);
  }

  /** @param {HTMLElement} box @param {string} id */
  #addWritten(box, id) {
    const { words } = this;
    const options = { label: words.cell_written, words, changed: () => this.changed() };
    const bench = new Bench(box, new Draft(this.keyOf(id), ""), options);
    bench.open().area.placeholder = words.cell_written;
    box.classList.add("live", "open", "touched");
    keepKeys(box);
    this.benches.set(id, bench);
  }

  /** Edits of cells that this edition no longer has become scratch cells. @param {Element} article */
  #keepOrphans(article) {
    const ids = storedKeys()
      .filter((key) => key.startsWith(this.keyOf("")) && key.endsWith("-draft"))
      .map((key) => key.slice(this.keyOf("").length, -"-draft".length));
    for (const id of ids.filter((id) => !this.benches.has(id))) {
      add(article, "p", { className: "whose", textContent: this.words.cell_orphan });
      const box = add(article, "div", { className: "cell" });
      this.#addCell(box, { id, source: "", kind: "scratch" });
    }
  }
}

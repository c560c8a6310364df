import { fill } from "../dom.js";
import { keep, recall } from "../editing/store.js";
import { Halt, python } from "../python/python.js";

/** @typedef {import("./cell.js").Cell} AnyCell */
/** @typedef {{cell: AnyCell, code: string, chainCode: string}} Job */

const CELL_SECONDS = 300; // an experiment may be long, and there is a Stop button
const AGREED = "full-python";

/** Runs cells, each on top of those before it, so that a result is that of a run from the top. */
export class Runner {
  /** What the worker holds, from the first cell on. @type {Job[]} */
  ran = [];
  generation = 0;
  /** The cell that the reader ran last. @type {AnyCell | undefined} */
  last;
  /** Why the full Python did not arrive. */
  failure = "";

  /** @param {import("./sheet.js").Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
  }

  /** @param {AnyCell[]} cells @param {AnyCell} place Where the reader pressed, and progress shows. */
  run(cells, place = cells[0]) {
    return python.exclusively(async () => {
      for (const cell of this.sheet.cells) cell.output.say("");
      try {
        for (const cell of cells) await this.#runWithLibraries(cell, place);
        const failed = place.chain.slice(0, -1).some((cell) => cell.output.result?.error);
        const why = failed && place.output.result?.error && !this.sheet.isAssignment;
        place.output.say(why ? this.sheet.words.cell_earlier_failed : "");
      } catch (halt) {
        if (!(halt instanceof Halt)) throw halt;
        const message = fill(this.sheet.words[halt.message], { seconds: CELL_SECONDS });
        place.output.say(`${message} ${halt.detail}`.trim());
      }
      this.last = cells.at(-1);
      this.sheet.changed();
    });
  }

  /** @param {AnyCell} cell @param {AnyCell} place @returns {Promise<void>} */
  async #runWithLibraries(cell, place) {
    try {
      await this.#runTo(cell, place);
    } catch (halt) {
      if (!(halt instanceof Halt && halt.loading === "full")) throw halt;
      keep(AGREED, null);
      if (halt.message === "lab_stopped") throw halt;
      this.failure = halt.detail || this.sheet.words.lab_stalled;
      await this.#runTo(cell, place);
    }
    const needs = cell.output.result?.needs;
    if (needs && recall(AGREED) && !python.libraries.includes(needs)) {
      python.use([...python.libraries, needs]);
      await this.#runWithLibraries(cell, place);
    }
  }

  /** @param {AnyCell} target @param {AnyCell} place */
  async #runTo(target, place) {
    const chain = target.chain.filter(
      (cell) => cell === target || cell.stoppedWith !== cell.chainCode,
    );
    if (this.generation !== python.generation) this.ran = [];
    this.generation = python.generation;
    // The reader may type while this runs, so the code is taken now.
    const jobs = chain.map((cell) => ({ cell, code: cell.draft.text, chainCode: cell.chainCode }));
    const isDone = (/** @type {Job} */ { cell, code }, /** @type {number} */ k) =>
      cell !== target && this.ran[k]?.cell === cell && this.ran[k].code === code;
    for (let k = jobs.findIndex((job, k) => !isDone(job, k)); k < jobs.length; k++) {
      const progress = fill(this.sheet.words.cell_progress, { done: k + 1, all: jobs.length });
      // On the way to the target, the book's own results stay where they are the reader's too.
      const shown = chain[k] === target || chain[k].departs || this.sheet.isAssignment;
      await this.#runOne(jobs[k], k, shown, (text) => place.output.say(text || progress, true));
    }
  }

  /** @param {Job} job @param {number} after @param {boolean} shown @param {(text: string) => void} tell */
  async #runOne(job, after, shown, tell) {
    const { words, language } = this.sheet;
    const { cell, code, chainCode } = job;
    const { output } = cell;
    let result = { printed: "", error: "", needs: "", pictures: [], sounds: [] };
    tell("");
    try {
      const reply = await python.ask({ cell: code, after, language }, CELL_SECONDS, {
        loading: (size) => tell(`${words.lab_loading} ${size}`),
        running: () => tell(""),
        printed: (text) => (result.printed += text),
      });
      result = { ...result, ...reply };
      cell.stoppedWith = "";
      this.ran.splice(after, Number.POSITIVE_INFINITY, job);
    } catch (halt) {
      if (!(halt instanceof Halt) || halt.loading) throw halt;
      // A slow cell of the book's own is worth waiting for again.
      cell.stoppedWith = cell.departs ? chainCode : "";
      result.error = fill(words[halt.message], { seconds: CELL_SECONDS });
      throw halt;
    } finally {
      if (result.error || (shown && this.generation === python.generation)) {
        output.show(result);
        cell.ranWith = chainCode;
        if (result.needs) this.#offer(cell, result.needs);
        this.sheet.changed();
      }
    }
  }

  /** @param {AnyCell} cell @param {string} library */
  #offer(cell, library) {
    const { words } = this.sheet;
    if (python.libraries.includes(library)) return cell.output.offerLibrary(words.cell_lacking);
    const failed = this.failure && `${words.cell_download_failed} (${this.failure}) `;
    cell.output.offerLibrary(failed + words.cell_needs, () => {
      keep(AGREED, "yes");
      this.failure = "";
      cell.bench.runButton.focus({ preventScroll: true });
      this.run([cell]);
    });
  }
}

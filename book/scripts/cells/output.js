import { add, addButton } from "../dom.js";
import { addPlayers } from "../players.js";

/**
 * @typedef {object} CellResult As in fastica_ref/classroom/cells/results.py, with what was printed.
 * @property {string} printed
 * @property {string} error
 * @property {string} needs
 * @property {string[]} pictures
 * @property {[string, string][]} sounds
 */

/** What stands under a cell: the reader's result, set as text and never as markup, or the book's. */
export class Output {
  /** @type {CellResult | undefined} */
  result;

  /** @param {Element} cell @param {import("../dom.js").Words} words */
  constructor(cell, words) {
    this.words = words;
    this.stored = /** @type {HTMLElement | null} */ (cell.querySelector(".cell_output"));
    const box = add(
      this.stored?.parentElement ?? cell.querySelector("details.above-content") ?? cell,
      "div",
      { className: "yours" },
    );
    this.stored?.before(box);
    this.progress = add(box, "progress", { hidden: true, ariaLabel: words.lab_running });
    this.status = add(box, "p", { className: "status", role: "status" });
    this.own = add(box, "div", { className: "own", hidden: true });
    this.ownLabel = add(this.own, "p", { className: "whose" });
    this.printed = add(this.own, "pre", { className: "printed", tabIndex: 0 });
    this.error = add(this.own, "pre", { className: "error" });
    this.media = add(this.own, "div");
    this.offer = add(box, "p", { className: "offer" });
    this.actions = add(box, "div", { className: "buttons" });
    this.storedLabel = add(box, "p", { className: "whose" });
  }

  /** @param {string} message */
  say(message, busy = false) {
    this.progress.hidden = !busy;
    if (this.status.textContent !== message) this.status.textContent = message;
  }

  /** Show a result of the reader's, or with none the book's. @param {CellResult} [result] */
  show(result) {
    this.result = result;
    this.own.hidden = !result;
    this.printed.textContent = result?.printed ?? "";
    this.error.textContent = result?.error ?? "";
    this.media.replaceChildren();
    this.offer.replaceChildren();
    for (const src of result?.pictures ?? [])
      add(this.media, "img", { src, srcset: `${src} 2x`, alt: this.words.cell_figure });
    addPlayers(add(this.media, "div", { className: "players" }), result?.sounds ?? []);
    if (this.stored) this.stored.hidden = Boolean(result && !result.needs);
  }

  /** Say what the result lacks, and offer to get it. @param {string} text @param {() => unknown} agree */
  offerLibrary(text, agree) {
    this.offer.replaceChildren(text, " ");
    addButton(this.offer, this.words.cell_agree, agree).className = "agree";
  }

  /** @param {boolean} ownStale @param {boolean} storedStale */
  label(ownStale, storedStale) {
    const { words, result } = this;
    const shown =
      result && (result.printed || result.error || result.pictures.length || result.sounds.length);
    const fresh = shown ? words.cell_yours : words.cell_no_output;
    this.own.hidden = !result || Boolean(result.needs && !shown);
    this.ownLabel.textContent = ownStale ? words.cell_yours_stale : fresh;
    this.own.classList.toggle("stale", ownStale);
    const kept = this.stored && !this.stored.hidden;
    const why = result ? words.cell_books_numbers : storedStale ? words.cell_books_stale : "";
    this.storedLabel.textContent = kept ? why : "";
    this.stored?.classList.toggle("stale", storedStale);
  }
}

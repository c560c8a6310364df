import { add, addButton } from "../dom.js";
import { python } from "../python/python.js";
import { Editor } from "./editor.js";
import { onStoreChange, storageIsBlocked } from "./store.js";

/**
 * @typedef {object} BenchOptions
 * @property {string} label
 * @property {import("../dom.js").Words} words
 * @property {() => unknown} [run] Without it, the text is prose.
 * @property {() => void} changed
 * @property {() => void} [typed] Called after a change in the editor.
 * @property {() => void} [reset] Called after Reset.
 */

/** A draft's editor and buttons: what a lab, a cell and a written answer have in common. */
export class Bench {
  /** @type {Editor | undefined} */
  editor;

  /** @param {Element} parent @param {import("./draft.js").Draft} draft @param {BenchOptions} options */
  constructor(parent, draft, options) {
    const { words, run, reset } = options;
    this.draft = draft;
    this.options = options;
    this.box = add(parent, "div", { className: "bench" });
    this.place = add(this.box, "div");
    this.buttons = add(this.box, "div", { className: "buttons" });
    this.runButton = this.button("run", words.lab_run, () => run?.());
    this.stopButton = this.button("stop", words.lab_stop, () => python.stop());
    this.runButton.hidden = this.stopButton.hidden = !run;
    this.resetButton = this.button("reset", words.lab_reset, () => {
      draft.replace(draft.starter);
      this.show();
      reset?.();
    });
    this.undoButton = this.button("undo", words.lab_undo, () => {
      draft.bringBack();
      this.show();
    });
    this.warning = add(this.box, "p", { className: "unsaved", role: "alert" });
    onStoreChange(() => this.show());
    python.addEventListener("busy", () => this.#showButtons());
    this.#showButtons();
  }

  /** @param {string} className @param {string} label @param {() => unknown} action */
  button(className, label, action) {
    return Object.assign(addButton(this.buttons, label, action), { className });
  }

  open() {
    const { label, run, typed } = this.options;
    this.editor ??= new Editor(this.place, label, this.draft.text, {
      changed: (text) => {
        this.draft.text = text;
        this.show();
        typed?.();
      },
      run,
      leave: () => this.runButton.focus(),
    });
    this.#warn();
    return this.editor;
  }

  /** Bring the editor and the buttons up to date with the draft. */
  show() {
    if (this.editor) this.editor.text = this.draft.text;
    this.#warn();
    this.#showButtons();
    this.options.changed();
  }

  #warn() {
    const { words } = this.options;
    const atRisk = this.draft.unsaved || (storageIsBlocked && this.editor);
    const warning = atRisk ? words[storageIsBlocked ? "lab_blocked" : "lab_not_saved"] : "";
    if (this.warning.textContent !== warning) this.warning.textContent = warning;
  }

  #showButtons() {
    const { words } = this.options;
    // Unlike disabled, this leaves the keyboard's focus where it is.
    this.runButton.ariaDisabled = `${python.busy}`;
    this.stopButton.ariaDisabled = `${!python.busy}`;
    this.undoButton.textContent = this.draft.edited ? words.lab_earlier : words.lab_undo;
    const none = !this.draft.aside.length;
    if (none && document.activeElement === this.undoButton) this.resetButton.focus();
    this.undoButton.hidden = none;
  }
}

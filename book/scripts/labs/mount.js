import { add, addButton, fill, saveFile, takeOver } from "../dom.js";
import { Bench } from "../editing/bench.js";
import { Draft } from "../editing/draft.js";
import { keep, recall } from "../editing/store.js";
import { Halt, python } from "../python/python.js";
import { Results } from "./results.js";

const LAB_SECONDS = 15; // the slowest model answer takes about one

/**
 * @typedef {object} LabData As in tools/labs.py.
 * @property {number} lab
 * @property {number[]} all
 * @property {string} starter
 * @property {string} language
 * @property {import("../dom.js").Words} words
 */

/** An answer is the last draft that passed, and is what later labs use. @param {number[]} labs */
const answersTo = (labs) =>
  Object.fromEntries(labs.map((k) => [k, recall(`lab-${k}-answer`)]).filter(([, code]) => code));

/** One lab's buttons, and what they do. */
class Lab {
  /** The code that the verdict is about. @type {string | undefined} */
  judged;

  /** @param {HTMLElement} box @param {LabData} data */
  constructor(box, data) {
    const { lab, words } = data;
    this.data = data;
    this.earlier = data.all.filter((k) => k < lab);
    this.draft = new Draft(`lab-${lab}`, data.starter);
    const bench = new Bench(box, this.draft, {
      label: fill(words.lab_editor, { lab }),
      words,
      run: () => python.exclusively(() => this.run()),
      changed: () => this.changed(),
    });
    this.bench = bench;
    box.querySelector(".aids")?.before(bench.box);
    bench.open();
    bench.runButton.classList.add("primary");
    this.results = new Results(bench.box, words);
    this.note = add(bench.box, "p", { className: "note" });
    const download = () => python.exclusively(() => this.download());
    addButton(bench.buttons, words.lab_download, download).className = "download";
    this.changed();
  }

  changed() {
    const { words } = this.data;
    const own = answersTo(this.earlier);
    const list = (/** @type {boolean} */ mine) =>
      this.earlier.filter((k) => k in own === mine).join(", ");
    this.note.textContent = [
      this.earlier.length ? "" : words.lab_help,
      list(true) && fill(words.lab_uses_yours, { labs: list(true) }),
      list(false) && fill(words.lab_uses_model, { labs: list(false) }),
    ]
      .join(" ")
      .trim();
    this.results.markStale(this.judged !== undefined && this.judged !== this.draft.text);
  }

  async run() {
    const { lab } = this.data;
    const code = this.draft.text;
    this.results.printed.replaceChildren();
    /** @type {import("./results.js").Report | undefined} */
    const report = await this.ask({ lab, code, answers: answersTo(this.earlier) });
    this.results.show(report ?? { pictures: [], sounds: [] });
    if (!report) return;
    const passed = report.key === "lab-passed";
    this.results.say(passed ? "right" : "wrong", report.message, report.traceback);
    if (passed) keep(`lab-${lab}-answer`, code);
    this.judged = code;
    this.bench.show();
  }

  async download() {
    const { all, words } = this.data;
    const answers = answersTo(all);
    const reply = await this.ask({ answers });
    if (!reply) return;
    saveFile("my_fastica.py", reply.script, "text/x-python");
    const counts = { yours: Object.keys(answers).length, all: all.length };
    this.results.say("note", fill(words.lab_downloaded, counts));
  }

  /** Return Python's reply, or say why there is none. @param {object} request */
  async ask(request) {
    const { words, language } = this.data;
    const { results } = this;
    this.judged = undefined;
    results.say("busy", words.lab_running);
    try {
      await python.background;
      return await python.ask({ ...request, language }, LAB_SECONDS, {
        loading: (key, size) => results.say("busy", words[key], size),
        running: () => results.say("busy", words.lab_running),
        printed: (text) => results.printed.append(text),
      });
    } catch (halt) {
      if (!(halt instanceof Halt)) throw halt;
      results.say("wrong", fill(words[halt.message], { seconds: LAB_SECONDS }), halt.detail);
    }
  }
}

/** Return the lab's draft, unless it cannot run here. @param {HTMLElement} box */
export function mountLab(box) {
  const data = takeOver(box);
  if (location.protocol === "file:") {
    // A browser lets no page on disk start a worker.
    const note = add(box, "p", { className: "note", textContent: data.words.lab_from_disk });
    box.querySelector(".aids")?.before(note);
    return [];
  }
  box.classList.add("live");
  return [new Lab(box, data).draft];
}

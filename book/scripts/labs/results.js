import { add } from "../dom.js";
import { addPlayers } from "../players.js";

/**
 * @typedef {object} Report As in fastica_ref/classroom/labs/attempt.py.
 * @property {string} key
 * @property {string} message
 * @property {string} traceback
 * @property {[string, string][]} pictures
 * @property {[string, string][][]} sounds
 */

/** What a run shows. All of it is set as text or as an image's source, never as markup. */
export class Results {
  /** @param {HTMLElement} box @param {import("../dom.js").Words} words */
  constructor(box, words) {
    this.words = words;
    this.progress = add(box, "progress", { hidden: true, ariaLabel: words.lab_running });
    this.verdict = add(box, "p", { className: "verdict", role: "status" });
    this.changed = add(box, "p", {
      className: "changed",
      hidden: true,
      textContent: words.lab_changed,
    });
    this.detail = add(box, "pre", { className: "detail" });
    this.printed = add(box, "pre", { className: "printed", tabIndex: 0 });
    this.media = add(box, "div", { className: "media" });
  }

  /** @param {"busy" | "right" | "wrong" | "note"} state @param {string} message */
  say(state, message, detail = "") {
    this.progress.hidden = state !== "busy";
    this.markStale(false);
    this.media.classList.toggle("stale", state === "busy");
    this.verdict.dataset.state = state;
    if (this.verdict.textContent !== message) this.verdict.textContent = message;
    this.detail.textContent = detail;
  }

  /** Praise is withdrawn from code that has changed, but a hint stays to be worked from. @param {boolean} stale */
  markStale(stale) {
    const withdrawn = stale && this.verdict.dataset.state === "right";
    this.verdict.hidden = withdrawn;
    this.changed.hidden = !withdrawn;
    if (this.progress.hidden) this.media.classList.toggle("stale", stale);
  }

  /** @param {Omit<Report, "key" | "message" | "traceback">} report */
  show({ pictures, sounds }) {
    this.media.replaceChildren();
    const panels = add(this.media, "div", { className: "pictures" });
    for (const [alt, src] of pictures) add(panels, "img", { alt, src });
    if (!sounds.length) return;

    const label = add(this.media, "label", { textContent: this.words.lab_listen });
    const last = `${sounds.length - 1}`;
    const step = add(label, "input", { type: "range", min: "0", max: last, value: last });
    const players = add(this.media, "div", { className: "players" });
    const offer = () => addPlayers(players, sounds[step.valueAsNumber]);
    step.oninput = offer;
    offer();
  }
}

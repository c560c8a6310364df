import { add, addButton } from "../dom.js";
import { onDrag } from "./drag.js";
import { BlendPlayer } from "./listening.js";
import { addScreenButton } from "./screen.js";

/** @typedef {Record<string, string | number>} Settings By the key of each control's label. */

/** The panels and controls of one figure. Its whole state is in its sliders and menus. */
export class Figure {
  /** @type {Map<string, HTMLInputElement | HTMLSelectElement>} */
  #inputs = new Map();
  /** What follows each drawing. @type {(() => void)[]} */
  #followers = [];
  /** @type {BlendPlayer[]} */
  #players = [];
  #frame = 0;

  /**
   * @param {HTMLElement} box
   * @param {import("../dom.js").Words} words
   * @param {Settings} first
   * @param {Settings} fixed These controls are not shown.
   */
  constructor(box, words, first, fixed) {
    this.box = box;
    this.words = words;
    this.first = { ...first, ...fixed };
    this.fixed = fixed;
    const stage = add(box, "div", { className: "stage" });
    this.panels = add(stage, "div", { className: "panels", role: "img" });
    // The drawing has these numbers, which a screen reader cannot see there.
    this.readout = add(stage, "output", { className: "visually-hidden" });
    this.controls = add(stage, "div", { className: "controls" });
    this.buttons = add(this.controls, "div", { className: "buttons" });
    addScreenButton(this.controls, stage, words);
    new IntersectionObserver((entries) => {
      if (!entries.at(-1)?.isIntersecting) for (const player of this.#players) player.stop();
    }).observe(box);
    for (const type of ["pointerdown", "keydown"]) {
      box.addEventListener(type, ({ target }) => {
        if (!this.buttons.contains(/** @type {Node} */ (target))) this.#stopGliding();
      });
    }
  }

  get settings() {
    return Object.fromEntries([...this.#inputs].map(([name, input]) => [name, input.value]));
  }

  /** Call it after each drawing. @param {string} readout */
  show(readout) {
    this.readout.textContent = readout;
    for (const follow of this.#followers) follow();
  }

  /**
   * @param {string} name
   * @param {string[]} keys The values of the options, each shown as its word. Two may be joined by +.
   */
  menu(name, keys) {
    const select = add(this.#labelled(name), "select");
    for (const key of keys) {
      const words = key.split("+").map((part) => this.words[part]);
      select.add(new Option(words.join(" + "), key));
    }
    return this.#kept(name, select);
  }

  /**
   * @param {string} name
   * @param {{max: number, value?: number, step?: number, shown?: (value: number) => string}} range
   */
  slider(name, { max, value = 0, step = 1, shown = String }) {
    const label = this.#labelled(name);
    const range = { type: "range", min: "0", max: `${max}`, step: `${step}`, value: `${value}` };
    const slider = this.#kept(name, add(label, "input", range));
    const number = add(label, "span", { className: "number", ariaHidden: "true" });
    this.#followers.push(() => {
      slider.ariaValueText = number.textContent = shown(slider.valueAsNumber);
    });
    return slider;
  }

  /** @param {string} label @param {() => unknown} action */
  button(label, action) {
    return addButton(this.buttons, label, action);
  }

  /** Add a button that plays a blend. @param {string} label @param {() => number[] | undefined} weights */
  listen(label, weights) {
    const player = new BlendPlayer(this.buttons, label, weights);
    this.#players.push(player);
    this.#followers.push(() => player.follow());
    return player.button;
  }

  /**
   * Add a panel, and return the function that draws in it. Dragging must move sliders, which are
   * how a keyboard does the same.
   * @param {(point: number[]) => void} [dragTo]
   */
  panel(dragTo, [width, height] = [300, 300]) {
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    svg.style.setProperty("--width", `${width}`);
    svg.ariaHidden = "true"; // the panels are described together
    this.panels.append(svg);
    if (dragTo) onDrag(svg, dragTo);
    return (/** @type {(string | string[])[]} */ ...marks) => {
      svg.innerHTML = marks.flat().join("");
    };
  }

  /** Move a slider, and redraw. @param {HTMLInputElement} slider @param {number} value */
  set(slider, value) {
    slider.valueAsNumber = value;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** Call a function with the share of a movement that is done, until all is or the reader takes over. @param {number} ms @param {(done: number) => void} move */
  glide(ms, move) {
    if (this.#frame) return;
    const began = performance.now();
    const still = matchMedia("(prefers-reduced-motion)").matches;
    const advance = () => {
      const done = still ? 1 : Math.min(1, (performance.now() - began) / ms);
      move(done);
      this.#frame = done < 1 ? requestAnimationFrame(advance) : 0;
    };
    advance();
  }

  #stopGliding() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
  }

  /** @param {string} name */
  #labelled(name) {
    const label = document.createElement("label");
    add(label, "span", { textContent: this.words[name] });
    if (!(name in this.fixed)) this.buttons.before(label);
    return label;
  }

  /** @template {HTMLInputElement | HTMLSelectElement} Input @param {string} name @param {Input} input */
  #kept(name, input) {
    input.setAttribute("autocomplete", "off"); // after Back, a browser would set it unannounced
    if (name in this.first) input.value = `${this.first[name]}`;
    this.#inputs.set(name, input);
    return input;
  }
}

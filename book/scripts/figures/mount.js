// The figures only draw. Every iterate and error in them comes from book/movable.
import { add, takeOver } from "../dom.js";
import { Figure } from "./figure.js";

/** @param {HTMLElement} box */
export function mountFigure(box) {
  const { words, controls, fixed, ...states } = takeOver(box);
  const kind = box.dataset.kind ?? "";
  const key = `fastica figure ${kind} ${location.pathname.split("/").at(-1)}`;
  const saved = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  const figure = new Figure(box, words, { ...controls, ...saved }, fixed);
  figure.panels.ariaLabel = words[`${kind}_alt`];
  const draw = FIGURES[kind](figure, states);
  figure.show(draw());
  box.oninput = () => {
    figure.show(draw());
    sessionStorage.setItem(key, JSON.stringify(figure.settings));
  };
  // The caption is the notebook's too, where nothing moves.
  const caption = box.closest(".plate")?.querySelector(".caption > p:last-of-type");
  if (caption) add(caption, "span", { className: "how", textContent: words[`${kind}_help`] });
}

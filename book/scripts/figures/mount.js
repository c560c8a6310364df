// The figures only draw. Every iterate and error in them comes from tools/movable.py.
import { add, takeOver } from "../dom.js";
import { circleFigure } from "./circle.js";
import { cursorFigure } from "./cursor.js";
import { Figure } from "./figure.js";
import { mapFigure } from "./map.js";
import { outlierFigure } from "./outlier.js";
import { projectionFigure } from "./projection.js";
import { raceFigure } from "./race.js";
import { sphereFigure } from "./sphere.js";
import { stepFigure } from "./step.js";
import { stepperFigure } from "./stepper.js";
import { whiteningFigure } from "./whitening.js";

/**
 * Each adds its controls and panels, and returns a function that draws and returns the readout.
 * @type {Record<string, (figure: Figure, states: any) => () => string>}
 */
const KINDS = {
  circle: circleFigure,
  cursor: cursorFigure,
  map: mapFigure,
  outlier: outlierFigure,
  projection: projectionFigure,
  race: raceFigure,
  sphere: sphereFigure,
  step: stepFigure,
  stepper: stepperFigure,
  whitening: whiteningFigure,
};

/** @param {HTMLElement} box */
export function mountFigure(box) {
  const { words, controls, ...states } = takeOver(box);
  const kind = box.dataset.kind ?? "";
  add(box, "strong", { textContent: words.move });
  const figure = new Figure(box, words, words[`${kind}_help`]);
  const draw = KINDS[kind](figure, states);

  const key = `fastica-figure-${kind}:${location.pathname.split("/").at(-1)}`;
  const saved = JSON.parse(sessionStorage.getItem(key) ?? "null") ?? controls ?? [];
  figure.inputs.forEach((input, k) => {
    if (!(k in saved)) return;
    if (input instanceof HTMLSelectElement) input.selectedIndex = saved[k];
    else input.value = saved[k];
  });
  figure.readout.textContent = draw();
  box.oninput = () => {
    figure.readout.textContent = draw();
    const state = figure.inputs.map((input) =>
      input instanceof HTMLSelectElement ? input.selectedIndex : input.value,
    );
    sessionStorage.setItem(key, JSON.stringify(state));
  };
}

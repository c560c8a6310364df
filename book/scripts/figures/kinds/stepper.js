import { fill } from "../../dom.js";
import { histogram } from "../charts.js";
import { arrow, centred, scatter, text, vector } from "../svg.js";

/**
 * The symmetric algorithm, step by step.
 * @param {import("../figure.js").Figure} figure
 * @param {{points: number[][], iterates: number[][][], changes: string[], histograms: number[][]}} states
 */
export function stepperFigure(figure, { points, iterates, changes, histograms }) {
  const { words } = figure;
  const step = figure.slider("step", { max: changes.length });
  const back = figure.button(words.back, () => figure.set(step, step.valueAsNumber - 1));
  const next = figure.button(words.next, () => figure.set(step, step.valueAsNumber + 1));
  const [plane, bars] = [figure.panel(), figure.panel()];
  const cloud = scatter(points.map(centred(56)));
  return () => {
    const k = step.valueAsNumber;
    // Unlike disabled, this leaves the keyboard's focus where it is.
    back.ariaDisabled = `${k === 0}`;
    next.ariaDisabled = `${k === changes.length}`;
    const rows = iterates[k].flatMap((w, i) => [
      arrow([150, 150], centred(118)(w), COLOURS.w, 3),
      text(centred(136)(w), vector("w") + "₁₂"[i], COLOURS.w),
    ]);
    const change = k ? `${words.change} ${changes[k - 1]}` : "";
    plane(cloud, rows, text([150, 288], change));
    bars(
      text([150, 14], fill(words.along, { w: `${vector("w")}₁` })),
      histogram(histograms[k], words),
    );
    return `${words.step} ${k} ${change}`.trim();
  };
}

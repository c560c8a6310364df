import { fill } from "../../dom.js";
import { axes } from "../charts.js";
import { dot, line, scalar, text } from "../svg.js";

/** @typedef {{angles: number[], gaps: number[], digits: number[]}} Path */

/**
 * Gradient ascent, at a step size of the reader's choice, against FastICA.
 * @param {import("../figure.js").Figure} figure
 * @param {{sizes: number[], races: Record<string, {curve: number[][], fastica: Path, ascents: Path[]}>}} states
 */
export function raceFigure(figure, { sizes, races }) {
  const { words } = figure;
  const law = figure.menu("sources", Object.keys(races));
  const size = figure.slider("step_size", {
    max: sizes.length - 1,
    value: sizes.indexOf(2),
    shown: (k) => `${sizes[k]}`,
  });
  const [hill, errors] = [figure.panel(), figure.panel()];
  const log = axes(words.log_error, words.step, [0, 4, 8, 12], [-12, -8, -4, 0]);
  return () => {
    const { curve, fastica, ascents } = races[law.value];
    const ascent = ascents[size.valueAsNumber];
    const heights = curve.map(([, gap]) => gap);
    const limits = [Math.min(...heights), Math.max(...heights)];
    const { at, frame } = axes(
      `E[${scalar("G")}(${scalar("y")})]`,
      words.angle,
      [-90, 0, 90],
      limits,
      () => "",
    );
    const hops = ascent.angles.map((angle, k) => at([angle, ascent.gaps[k]]));
    hill(
      frame,
      line([at([0, limits[0]]), [at([0, 0])[0], 44]], COLOURS.grey, 1, "4 3"),
      text([170, 34], words.source_word, COLOURS.grey),
      line(curve.map(at), COLOURS.data),
      line(hops, COLOURS.gradient, 1.5),
      hops.map((hop, k) => dot(hop, k ? 4 : 7, COLOURS.gradient)),
    );
    /** @param {Path} path @param {string} colour */
    const descent = ({ digits }, colour, dashes = "") => {
      const points = digits.map((digit, k) => log.at([k, digit]));
      return [line(points, colour, 2, dashes), ...points.map((point) => dot(point, 3.5, colour))];
    };
    const steps = (/** @type {Path} */ { digits }) => {
      const k = digits.findIndex((digit) => digit < -6);
      return k < 0 ? `> ${digits.length - 1}` : k;
    };
    /** @param {string} name @param {Path} path */
    const took = (name, path) => fill(words.race_steps, { name, steps: steps(path) });
    errors(
      log.frame,
      line([log.at([0, -6]), log.at([12, -6])], COLOURS.grey, 1, "4 3"),
      descent(fastica, COLOURS.series[0]),
      descent(ascent, COLOURS.gradient, "4 3"),
      text([40, 34], `— ${took("FastICA", fastica)}`, COLOURS.series[0], "start"),
      text([40, 12], `- - ${took(words.ascent, ascent)}`, COLOURS.gradient, "start"),
    );
    return fill(words.race_readout, {
      size: sizes[size.valueAsNumber],
      ascent: steps(ascent),
      fastica: steps(fastica),
    });
  };
}

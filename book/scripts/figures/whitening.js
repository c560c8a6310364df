import { fill } from "../dom.js";
import { centred, line, ORANGE, range, scatter, unit } from "./svg.js";

/**
 * A mixed cloud, whitened by degrees and then turned.
 * @param {import("./figure.js").Figure} figure
 * @param {{clouds: Record<string, number[][]>, matrices: number[][][]}} states
 */
export function whiteningFigure(figure, { clouds, matrices }) {
  const { words } = figure;
  const law = figure.menu(words.sources, Object.keys(clouds));
  const amount = figure.slider(words.whiten, matrices.length - 1, 0);
  const angle = figure.slider(words.turn, 90, 0);
  const [plane, on, ring] = [figure.panel(), centred(38), range(73).map((k) => unit(5 * k))];
  return () => {
    const [[a, b], [c, d]] = matrices[amount.valueAsNumber];
    const [cos, sin] = unit(angle.valueAsNumber);
    const top = [cos * a - sin * c, cos * b - sin * d];
    const bottom = [sin * a + cos * c, sin * b + cos * d];
    /** @param {number[]} u @param {number[]} v */
    const times = (u, v) => u[0] * v[0] + u[1] * v[1];
    const mixed = (/** @type {number[]} */ s) => on([times(top, s), times(bottom, s)]);
    plane(
      '<path d="M0 150H300M150 0V300" stroke="#ccc"/>',
      scatter(clouds[law.value].map(mixed), 3),
      line(ring.map(mixed), ORANGE, 3),
      line(ring.map(on), "#222", 1.5, "5 4"),
    );
    const [first, second] = [times(top, top), times(bottom, bottom)];
    const correlation = times(top, bottom) / Math.sqrt(first * second);
    return fill(words.whitening_readout, {
      first: first.toFixed(2),
      second: second.toFixed(2),
      correlation: (Math.round(100 * correlation) / 100).toFixed(2), // no minus sign on a zero
    });
  };
}

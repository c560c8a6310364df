import { fill } from "../../dom.js";
import { duetBar, ofDuet } from "../charts.js";
import {
  arrow,
  centred,
  FAINT,
  figures,
  inDegrees,
  line,
  range,
  scatter,
  text,
  unit,
} from "../svg.js";

/** @param {number[]} u @param {number[]} v */
const inner = (u, v) => u[0] * v[0] + u[1] * v[1];

/**
 * The duet's cloud, whitened by degrees and then turned.
 * @param {import("../figure.js").Figure} figure
 * @param {{points: number[][], root: number[][], matrices: number[][][]}} states The root is that
 *   of the sounds' covariance.
 */
export function whiteningFigure(figure, { points, root, matrices }) {
  const { words } = figure;
  const steps = matrices.length - 1;
  const amount = figure.slider("whiten", {
    max: steps,
    shown: (k) => `${Math.round((100 * k) / steps)}%`,
  });
  const angle = figure.slider("turn", { max: 90, shown: inDegrees });
  const [plane, numbers] = [figure.panel(), figure.panel()];
  const [on, ring] = [centred(38), range(73).map((k) => unit(5 * k))];
  /** The weights of the two sounds in the horizontal coordinate, and in the vertical. */
  const rows = () => {
    const [[a, b], [c, d]] = matrices[amount.valueAsNumber];
    const [cos, sin] = unit(angle.valueAsNumber);
    return [
      [cos * a - sin * c, cos * b - sin * d],
      [sin * a + cos * c, sin * b + cos * d],
    ];
  };
  figure.listen(words.listen_across, () => ofDuet(rows()[0]));
  figure.listen(words.listen_up, () => ofDuet(rows()[1]));
  return () => {
    const mixing = rows();
    const mixed = (/** @type {number[]} */ s) => on(mixing.map((row) => inner(row, s)));
    const spread = (/** @type {number[]} */ u) => root.map((row) => inner(row, u));
    const [top, bottom] = mixing.map(([a, b]) => [a * root[0][0] + b * root[1][0], b * root[1][1]]);
    const [first, second] = [inner(top, top), inner(bottom, bottom)];
    const correlation = inner(top, bottom) / Math.sqrt(first * second);
    plane(
      `<path d="M0 150H300M150 0V300" stroke="${FAINT}"/>`,
      scatter(points.map(mixed)),
      line(ring.map(spread).map(mixed), COLOURS.series[1], 3),
      line(ring.map(on), COLOURS.ink, 1.5, "5 3"),
      arrow(on([0, 0]), mixed([1.9, 0]), COLOURS.tune),
      arrow(on([0, 0]), mixed([0, 1.9]), COLOURS.voice),
      text(mixed([2.55, 0]), words.tune, COLOURS.tune),
      text(mixed([0, 2.3]), words.voice, COLOURS.voice),
      text([170, 264], `— ${words.covariance}`, COLOURS.series[1], "start"),
      text([170, 286], `- - ${words.white}`, COLOURS.ink, "start"),
    );
    const axis = (/** @type {number} */ k) => [
      text(
        [20, 30 + 110 * k],
        `${[words.across, words.up][k]} ${figures([first, second][k], 2)}`,
        COLOURS.ink,
        "start",
      ),
      `<g transform="translate(0 ${46 + 110 * k})">${duetBar(ofDuet(mixing[k]), words).join("")}</g>`,
    ];
    numbers(
      axis(0),
      axis(1),
      text([20, 256], `${words.correlation} ${figures(correlation, 2)}`, COLOURS.ink, "start"),
    );
    const values = {
      first: figures(first, 2),
      second: figures(second, 2),
      correlation: figures(correlation, 2),
    };
    return fill(words.whitening_readout, values);
  };
}

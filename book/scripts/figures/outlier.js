import { fill } from "../dom.js";
import { axes } from "./charts.js";
import {
  angleOf,
  BLUE,
  centred,
  dot,
  GREEN,
  GREY,
  line,
  ORANGE,
  scatter,
  text,
  unit,
} from "./svg.js";

/**
 * One sample, dragged away from the rest. Fits are listed by its angle and then its distance.
 * @param {import("./figure.js").Figure} figure
 * @param {{points: number[][], fits: Record<string, {error: number, axes: number[]}[][]>}} states
 */
export function outlierFigure(figure, { points, fits }) {
  const { words } = figure;
  const contrasts = Object.keys(fits);
  const [turn, farthest] = [360 / fits.gauss.length, fits.gauss[0].length - 1];
  const contrast = figure.menu(words.contrast, contrasts);
  const distance = figure.slider(words.distance, farthest, 5);
  const angle = figure.slider(words.direction, 360 - turn, 45, turn);
  const scale = 136 / farthest;
  const on = centred(scale);
  const plane = figure.panel((point) => {
    angle.valueAsNumber = (Math.round(angleOf(point) / turn) * turn) % 360;
    figure.set(distance, Math.hypot(point[0] - 150, point[1] - 150) / scale);
  });
  const errors = figure.panel();
  const cloud = scatter(points.map(on), 2);
  /** @type {Record<string, string>} */
  const colours = { logcosh: BLUE, gauss: ORANGE, kurtosis: GREEN }; // as in the still figure
  const { at, frame } = axes(words.amari, words.distance, [0, farthest / 2, farthest], [0, 0.5, 1]);
  return () => {
    const [row, k] = [angle.valueAsNumber / turn, distance.valueAsNumber];
    const found = fits[contrast.value][row][k].axes.map((degrees) =>
      line([on(unit(degrees, 40)), on(unit(degrees, -40))], colours[contrast.value], 2.5),
    );
    plane(
      `<path d="M0 150H300M150 0V300" stroke="${GREY}" stroke-dasharray="5 4"/>`,
      found,
      cloud,
      dot(on(unit(angle.valueAsNumber, k)), 9, "#000"),
    );
    const curves = contrasts.flatMap((name, i) => {
      const curve = fits[name][row].map((fit, size) => at([size, fit.error]));
      const label = text([70, 56 + 22 * i], words[name], colours[name], "start");
      return [line(curve, colours[name]), dot(curve[k], 6, colours[name]), label];
    });
    errors(frame, curves);
    const each = contrasts.map((name) => `${words[name]} ${fits[name][row][k].error.toFixed(2)}`);
    return fill(words.outlier_readout, { distance: k, errors: each.join(" · ") });
  };
}

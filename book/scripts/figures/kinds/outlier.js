import { fill } from "../../dom.js";
import { axes } from "../charts.js";
import { centred, dot, line, scatter, text, unit } from "../svg.js";

const OUTLIER_ORIGIN = [72, 226];
const OUTLIER_SCALE = 18.5; // so that the farthest place just fits

/**
 * One sample, dragged away from the rest along the diagonal.
 * @param {import("../figure.js").Figure} figure
 * @param {{points: number[][], fits: Record<string, {error: number, axes: number[]}[]>}} states
 */
export function outlierFigure(figure, { points, fits }) {
  const { words } = figure;
  const [contrasts, farthest] = [Object.keys(fits), fits.gauss.length - 1];
  const contrast = figure.menu("contrast", contrasts);
  const distance = figure.slider("distance", { max: farthest, value: 5 });
  const on = centred(OUTLIER_SCALE, OUTLIER_ORIGIN);
  const plane = figure.panel(([x, y]) => {
    const alongDiagonal = (x - OUTLIER_ORIGIN[0] + OUTLIER_ORIGIN[1] - y) * Math.SQRT1_2;
    figure.set(distance, alongDiagonal / OUTLIER_SCALE);
  });
  const errors = figure.panel();
  const background = [
    line([on([-4, 0]), on([12, 0])], COLOURS.grey, 1, "4 3"),
    line([on([0, -4]), on([0, 12])], COLOURS.grey, 1, "4 3"),
    text(on([11.7, -1.3]), `${words.source_word} 1`, COLOURS.grey, "end"),
    text(on([0.9, 11.4]), `${words.source_word} 2`, COLOURS.grey, "start"),
    scatter(points.map(on), 2.5),
  ];
  const { at, frame } = axes(
    words.amari,
    words.distance_axis,
    [0, farthest / 2, farthest],
    [0, 0.5, 1],
  );
  return () => {
    const k = distance.valueAsNumber;
    const colourOf = (/** @type {string} */ name) => COLOURS.series[contrasts.indexOf(name)];
    const found = fits[contrast.value][k].axes.map((degrees) =>
      line([on(unit(degrees, 20)), on(unit(degrees, -20))], colourOf(contrast.value), 2.2),
    );
    const place = on(unit(45, k));
    plane(
      found,
      background,
      text(
        [292, 286],
        `${words.error_word} ${fits[contrast.value][k].error.toFixed(2)}`,
        colourOf(contrast.value),
        "end",
      ),
      dot(place, 7, COLOURS.ink),
      text(
        [place[0] + (k > 11 ? -12 : 12), place[1] + (k > 11 ? 0 : 12)],
        words.outlier,
        COLOURS.ink,
        k > 11 ? "end" : "start",
      ),
    );
    const each = contrasts.map((name) => `${words[name]} ${fits[name][k].error.toFixed(2)}`);
    const curves = contrasts.flatMap((name, i) => {
      const curve = fits[name].map((fit, size) => at([size, fit.error]));
      const dashes = ["", "6 3", "2 3"][i]; // as in Figure 8.2.2
      return [line(curve, colourOf(name), 2.2, dashes), dot(curve[k], 5, colourOf(name))];
    });
    const heights = [146, 231, 84]; // each beside the right end of its curve
    const labels = contrasts.map((name, i) =>
      text([292, heights[i]], words[name], colourOf(name), "end"),
    );
    errors(frame, curves, labels);
    return fill(words.outlier_readout, { distance: k, errors: each.join(" · ") });
  };
}

import { fill } from "../../dom.js";
import { duetBar, histogram, ofDuet } from "../charts.js";
import { badge, figures, inDegrees, line, text, unit, vector } from "../svg.js";

/**
 * The contrast round the circle, and the histogram of the projection at one angle.
 * @param {import("../figure.js").Figure} figure
 * @param {{pairs: Record<string, {gaps: Record<string, number[]>, histograms: number[][]}>}} states
 */
export function circleFigure(figure, { pairs }) {
  const { words } = figure;
  const pair = figure.menu("sources", Object.keys(pairs));
  const contrast = figure.menu("contrast", Object.keys(pairs[pair.value].gaps));
  const angle = figure.slider("angle", { max: 180, value: 30, step: 3, shown: inDegrees });
  const curve = figure.panel(([x]) => figure.set(angle, (x - 33) / 1.3));
  const bars = figure.panel();
  const weights = () =>
    pair.value === "tune+voice" ? ofDuet(unit(angle.valueAsNumber)) : undefined;
  figure.listen(words.listen, weights);
  return () => {
    const { gaps, histograms } = pairs[pair.value];
    const [gap, k] = [gaps[contrast.value], angle.valueAsNumber / 3];
    const reach = Math.max(1e-3, ...gap.map(Math.abs));
    const points = gap.map((value, i) => [33 + 3.9 * i, 142 - (90 * value) / reach]);
    const sources = pair.value.split("+").flatMap((name, i) => {
      const colour = name === "tune" || name === "voice" ? COLOURS[name] : COLOURS.grey;
      return [
        `<path d="M${33 + 117 * i} 40V245" stroke="${colour}" stroke-dasharray="4 3"/>`,
        text([i ? 150 : 7, 284], words[name], colour, i ? "middle" : "start"),
      ];
    });
    curve(
      text([150, 14], `${words.gap} Δ = ${figures(gap[k], 3)}`),
      `<path d="M33 142H267" stroke="${COLOURS.grey}" stroke-width="0.8"/>`,
      text([14, 142], 0),
      sources,
      line(points, COLOURS.series[0]),
      badge(points[k], vector("w"), 12),
      [0, 1, 2].map((i) => text([33 + 117 * i, 262], `${90 * i}°`)),
    );
    const blend = weights();
    const title = blend
      ? duetBar(blend, words)
      : text([150, 14], fill(words.along, { w: vector("w") }));
    bars(title, histogram(histograms[k], words));
    return `${words.angle} ${angle.value}°: ${words.gap} ${gap[k].toFixed(4)}`;
  };
}

import { fill } from "../../dom.js";
import { duetBar, histogram, ofDuet, percentsOf } from "../charts.js";
import {
  angleOf,
  badge,
  centred,
  FAINT,
  inDegrees,
  line,
  range,
  scatter,
  text,
  unit,
  vector,
} from "../svg.js";

const TURN_MS = 600;

/**
 * A direction in a cloud, its histogram, and FastICA's next step. The tables cover half a turn.
 * @param {import("../figure.js").Figure} figure
 * @param {{points: number[][], histograms: number[][], blends: number[][], sources: number[], turns: number[]}} states
 */
export function projectionFigure(figure, { points, histograms, blends, sources, turns }) {
  const { words } = figure;
  const angle = figure.slider("direction", { max: 359, value: 20, shown: inDegrees });
  const plane = figure.panel((point) => figure.set(angle, Math.round(angleOf(point)) % 360));
  const bars = figure.panel();
  const on = centred(112);
  const cloud = scatter(points.map(centred(33)));
  const marks = /** @type {const} */ (["tune", "voice"]).flatMap((name, k) => [
    line([on(unit(sources[k], -1.2)), on(unit(sources[k], 1.2))], COLOURS[name], 1.2, "4 3"),
    text(on(k ? [0.8, 1.14] : [1.08, -0.68]), words[name], COLOURS[name]),
  ]);
  const weights = () => {
    const k = angle.valueAsNumber;
    return ofDuet(blends[k % 180].map((q) => (k < 180 ? q : -q)));
  };
  figure.listen(words.listen, weights);
  figure.button(words.take_step, () => {
    const from = angle.valueAsNumber;
    figure.glide(TURN_MS, (done) =>
      figure.set(angle, Math.round(from + done * turns[from % 180] + 360) % 360),
    );
  });

  return () => {
    const k = angle.valueAsNumber;
    const [tip, densities] = [on(unit(k)), histograms[k % 180]];
    const arc = range(k + 1).map((degrees) => on(unit(degrees, 0.62)));
    plane(
      line([on([0, 0]), on([1.25, 0])], FAINT, 1),
      cloud,
      marks,
      line(arc, COLOURS.w, 1),
      line([on(unit(k + 180)), tip], COLOURS.w, 2.5),
      text(on(k < 16 ? [0.72, -0.13] : unit(Math.min(k / 2, 45), 0.8)), `${k}°`, COLOURS.w),
      badge(tip, vector("w")),
    );
    bars(duetBar(weights(), words), histogram(k < 180 ? densities : densities.toReversed(), words));
    const [second, first] = percentsOf(weights());
    if (first && second) return fill(words.projection_readout, { first, second });
    return fill(words.projection_found, { sound: first ? words.tune : words.voice });
  };
}

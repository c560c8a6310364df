import { fill } from "../dom.js";
import { histogram } from "./charts.js";
import { angleOf, badge, centred, line, ORANGE, scatter, unit } from "./svg.js";

const TURN_MS = 450;

/**
 * A direction in a cloud, its histogram, and FastICA's next step. The tables cover half a turn.
 * @param {import("./figure.js").Figure} figure
 * @param {{points: number[][], histograms: number[][], shares: number[], turns: number[]}} states
 */
export function projectionFigure(figure, { points, histograms, shares, turns }) {
  const { words } = figure;
  const angle = figure.slider(words.direction, 359, 20);
  const plane = figure.panel((point) => figure.set(angle, Math.round(angleOf(point)) % 360));
  const bars = figure.panel();
  const [cloud, on] = [scatter(points.map(centred(36))), centred(132)];

  let turning = false;
  figure.button(words.take_step, () => {
    if (turning) return;
    const [from, began] = [angle.valueAsNumber, performance.now()];
    const still = matchMedia("(prefers-reduced-motion)").matches;
    const turn = () => {
      const done = still ? 1 : Math.min(1, (performance.now() - began) / TURN_MS);
      figure.set(angle, Math.round(from + done * turns[from % 180] + 360) % 360);
      turning = done < 1;
      if (turning) requestAnimationFrame(turn);
    };
    turn();
  }).className = "primary";

  return () => {
    const k = angle.valueAsNumber;
    const [tip, densities] = [on(unit(k)), histograms[k % 180]];
    plane(cloud, line([on(unit(k + 180)), tip], ORANGE, 3), badge(tip, "w", ORANGE, 17));
    bars(histogram(k < 180 ? densities : densities.toReversed(), words));
    const first = Math.round(100 * shares[k % 180]);
    if (first % 100 === 0)
      return fill(words.projection_found, { sound: first ? words.tune : words.voice });
    return fill(words.projection_readout, { first, second: 100 - first });
  };
}

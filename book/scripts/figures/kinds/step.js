import { fill } from "../../dom.js";
import { ofDuet } from "../charts.js";
import {
  angleOf,
  arrow,
  badge,
  centred,
  dot,
  FAINT,
  figures,
  inDegrees,
  inPercent,
  line,
  range,
  scalar,
  text,
  unit,
  vector,
} from "../svg.js";

const STEP_ORIGIN = [225, 290]; // with room for a new w from -45° to 135°

/** The angle of a vector's line, from -45° to 135°. @param {number[]} v */
const lineOf = ([x, y]) => (((Math.atan2(y, x) * 180) / Math.PI + 405) % 180) - 45;

/**
 * One update as a sum of two vectors: the gradient, and a multiple of w.
 * @param {import("../figure.js").Figure} figure
 * @param {{laws: Record<string, {gradients: number[][], slopes: number[]}>}} states
 */
export function stepFigure(figure, { laws }) {
  const { words } = figure;
  const law = figure.menu("sources", Object.keys(laws));
  const angle = figure.slider("direction", { max: 90, value: 30, shown: inDegrees });
  const percent = figure.slider("subtracted", { max: 100, value: 100, step: 2, shown: inPercent });
  const on = centred(260, STEP_ORIGIN);
  const plane = figure.panel(
    (point) => figure.set(angle, ((angleOf(point, STEP_ORIGIN) + 135) % 360) - 135),
    [580, 485],
  );
  const arc = range(181).map((degrees) => on(unit(degrees - 45)));
  const isDuet = () => law.value === "tune+voice";
  const terms = () => {
    const k = angle.valueAsNumber;
    const { gradients, slopes } = laws[law.value];
    const [gradient, back] = [gradients[k], unit(k, (slopes[k] * percent.valueAsNumber) / 100)];
    return { gradient, rest: [gradient[0] - back[0], gradient[1] - back[1]] };
  };
  figure.listen(words.listen, () => (isDuet() ? ofDuet(unit(angle.valueAsNumber)) : undefined));
  figure.listen(words.listen_new, () =>
    isDuet() ? ofDuet(unit(lineOf(terms().rest))) : undefined,
  );

  return () => {
    const k = angle.valueAsNumber;
    const { gradient, rest } = terms();
    const next = lineOf(rest);
    const flipped = rest[0] * unit(next)[0] + rest[1] * unit(next)[1] < 0;
    /** A place beside an arrow, on the side that w does not take. @param {number[]} point */
    const beside = (point) =>
      on(point.map((x, j) => x + unit(k - 90, next <= k ? 0.09 : -0.09)[j]));
    const sources = /** @type {const} */ (["tune", "voice"]).flatMap((name, j) => {
      const colour = isDuet() ? COLOURS[name] : COLOURS.grey;
      const label = isDuet() ? words[name] : `${words.source_word} ${j + 1}`;
      return [
        line([on([0, 0]), on(unit(90 * j, 1.05))], isDuet() ? colour : FAINT, 1.2),
        text(on(j ? [0.06, 1.06] : [1.06, 0]), label, colour, "start"),
      ];
    });
    const [w, m, minus] = [vector("w"), vector("m"), `−${scalar("d")} ${vector("w")}`];
    const subtracted = [
      arrow(on(gradient), on(rest), COLOURS.subtracted, 2, "6 3"),
      text(beside(gradient.map((x, j) => (x + rest[j]) / 2)), minus, COLOURS.subtracted),
      text(beside(rest), `${w}⁺`, COLOURS.w),
    ];
    // Only what is long enough to carry a label gets one.
    const long = Math.hypot(gradient[0] - rest[0], gradient[1] - rest[1]) > 0.3;
    const key = [
      [`${w}: ${k}°`, COLOURS.w],
      [`${words.gradient} ${m}: ${figures(lineOf(gradient), 1)}°`, COLOURS.gradient],
      [`${words.new_w} ${figures(next, 1)}°`, COLOURS.w],
      [flipped ? words.step_flipped : "", COLOURS.ink],
    ];
    plane(
      line(arc, FAINT, 1.2),
      sources,
      line([on([0, 0]), on(unit(k))], COLOURS.w, 1.5),
      line([on([0, 0]), on(unit(next))], COLOURS.w, 1.2, "2 4"),
      arrow(on([0, 0]), on(gradient), COLOURS.gradient),
      arrow(on([0, 0]), on(rest), COLOURS.w),
      long ? subtracted : subtracted[0],
      text(beside(gradient), m, COLOURS.gradient),
      dot(on(unit(next)), 7, COLOURS.w) + dot(on(unit(next)), 4.5, "#fff"),
      badge(on(unit(k)), w),
      key.map(([label, colour], row) => text([20, 384 + 28 * row], label, colour, "start")),
    );
    const off = (/** @type {number} */ to) => Math.min(Math.abs(to), Math.abs(90 - to)).toFixed(1);
    const readout = fill(words.step_readout, {
      percent: percent.value,
      before: off(k),
      after: off(next),
    });
    return flipped ? `${readout} ${words.step_flipped}` : readout;
  };
}

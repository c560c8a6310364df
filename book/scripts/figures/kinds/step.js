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

const STEP_ORIGIN = [95, 345]; // with room for a w+ that points backwards, or overshoots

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
  const on = centred(315, STEP_ORIGIN);
  const plane = figure.panel(
    (point) => figure.set(angle, ((angleOf(point, STEP_ORIGIN) + 135) % 360) - 135),
    [540, 410],
  );
  const arc = range(111).map((degrees) => on(unit(degrees - 10)));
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
    // The gradient and the remainder lie on the same side of w, and so do their labels.
    const [side, anchor] = next < k ? [1, "start"] : [-1, "end"];
    /** @param {number[]} point */
    const beside = (point, gap = 0.045) => on(point.map((x, j) => x + unit(k - 90, side * gap)[j]));
    const middle = gradient.map((x, j) => (x + rest[j]) / 2);
    const sources = /** @type {const} */ (["tune", "voice"]).flatMap((name, j) => {
      const colour = isDuet() ? COLOURS[name] : COLOURS.grey;
      const label = isDuet() ? words[name] : `${words.source_word} ${j + 1}`;
      return [
        line([on([0, 0]), on(unit(90 * j, 1.08))], isDuet() ? colour : FAINT, 1.2),
        j
          ? text(on([-0.05, 0.88]), label, colour, "end")
          : text(on([1.1, 0.02]), label, colour, "start"),
      ];
    });
    const w = vector("w");
    const subtracted =
      percent.valueAsNumber > 0
        ? [
            arrow(on(gradient), on(rest), COLOURS.subtracted, 2, "6 3"),
            text(beside(middle), `−${scalar("d")} ${w}`, COLOURS.subtracted, anchor),
            text(
              on([rest[0] - 0.04 * (1 - side), rest[1] - 0.03 * (1 + side)]),
              `${w}⁺`,
              COLOURS.w,
            ),
          ]
        : [];
    const [x, y] = on(unit(next));
    plane(
      line(arc, FAINT, 1.2),
      sources,
      line([on([0, 0]), on(unit(k))], COLOURS.w, 1.5),
      line([on([0, 0]), [x, y]], COLOURS.w, 1.2, "2 4"),
      arrow(on([0, 0]), on(gradient), COLOURS.gradient),
      arrow(on([0, 0]), on(rest), COLOURS.w),
      subtracted,
      text(
        beside(gradient),
        `${words.gradient} ${figures(lineOf(gradient))}°`,
        COLOURS.gradient,
        anchor,
      ),
      dot([x, y], 6, COLOURS.w),
      text(
        [x + 14, y + (side > 0 ? 14 : -16)],
        `${words.new_w} ${figures(next, 1)}°`,
        COLOURS.w,
        "start",
      ),
      badge(on(unit(k)), w),
    );
    const off = (/** @type {number} */ to) => Math.min(Math.abs(to), Math.abs(90 - to)).toFixed(1);
    const readout = fill(words.step_readout, {
      percent: percent.value,
      before: off(k),
      after: off(next),
    });
    const flipped = rest[0] * unit(next)[0] + rest[1] * unit(next)[1] < 0;
    return flipped ? `${readout} ${words.step_flipped}` : readout;
  };
}

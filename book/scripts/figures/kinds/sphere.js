import { fill } from "../../dom.js";
import { percentsOf, SOUND_NAMES, sharesInWords } from "../charts.js";
import { dot, inDegrees, line, range, text, unit, vector } from "../svg.js";

/** The point at a latitude and longitude, in degrees. @param {number} up @param {number} round */
const onSphere = (up, round) => [...unit(round, unit(up)[0]), unit(up)[1]];

/**
 * The contrast on the sphere of three sources, and the path of one run.
 * @param {import("../figure.js").Figure} figure
 * @param {{heights: number[][], pulls: number[], borders: number[][][], paths: number[][][]}} states Heights go from 0 to 1, by patch.
 */
export function sphereFigure(figure, { heights, pulls, borders, paths }) {
  const { words } = figure;
  const start = figure.slider("which_start", { max: paths.length - 1, shown: (k) => `${k + 1}` });
  const step = figure.slider("step", { max: Math.max(...paths.map((path) => path.length)) - 1 });
  const turn = figure.slider("turn", { max: 360, value: 45, step: 3, shown: inDegrees });
  const tilt = figure.slider("tilt", { max: 90, value: 33, step: 3, shown: inDegrees });
  start.oninput = () => (step.valueAsNumber = 0);
  const weights = () => {
    const path = paths[start.valueAsNumber];
    return path[Math.min(step.valueAsNumber, path.length - 1)];
  };
  figure.listen(words.listen, weights);
  figure.button(words.take_step, () => figure.set(step, step.valueAsNumber + 1));
  /** Where a drag began, and the angles then. @type {number[] | undefined} */
  let grip;
  const globe = figure.panel(([x, y]) => {
    grip ??= [x, y, turn.valueAsNumber, tilt.valueAsNumber];
    tilt.valueAsNumber = grip[3] + (y - grip[1]) / 2;
    figure.set(turn, (grip[2] - (x - grip[0]) / 2 + 720) % 360);
  });
  const bars = figure.panel(undefined, [220, 300]);
  figure.box.addEventListener("pointerdown", () => (grip = undefined), { capture: true });

  const side = 180 / heights.length;
  /** @param {number[]} q */
  const basinOf = (q) => {
    const strengths = q.map((x, k) => pulls[k] * Math.abs(x));
    return SOUND_NAMES[strengths.indexOf(Math.max(...strengths))];
  };
  /**
   * Return a patch, in quarters for as long as a border runs through it.
   * @type {(up: number, round: number, size: number, depth: number) => {corners: number[][], colour: string}[]}
   */
  const patch = (up, round, size, depth) => {
    /** @type {(k: number, span: number) => [number, number]} */
    const corner = (k, span) => [up + span * +(k > 1), round + span * +(k % 3 > 0)];
    const corners = range(4).map((k) => onSphere(...corner(k, size)));
    if (size > side / 4 && new Set(corners.map(basinOf)).size > 1)
      return range(4).flatMap((k) => patch(...corner(k, size / 2), size / 2, depth));
    const basin = basinOf(onSphere(...corner(2, size / 2)));
    return [{ corners, colour: `color-mix(in srgb, ${COLOURS[basin]} ${depth}%, white)` }];
  };
  const patches = heights.flatMap((row, i) =>
    row.flatMap((height, j) => patch(side * i - 90, side * j, side, Math.round(10 + 80 * height))),
  );

  return () => {
    const [yaw, pitch] = [turn.valueAsNumber, tilt.valueAsNumber];
    const frame = [onSphere(0, yaw + 90), onSphere(pitch + 90, yaw), onSphere(pitch, yaw)];
    /** Rightwards, upwards, and towards the reader. @param {number[]} q */
    const seen = (q) => frame.map((axis) => axis.reduce((sum, a, k) => sum + a * q[k], 0));
    const inFront = (/** @type {number[]} */ q) => seen(q)[2] >= 0;
    const at = (/** @type {number[]} */ q) =>
      [150 + 135 * seen(q)[0], 150 - 135 * seen(q)[1]].map((x) => Math.round(10 * x) / 10);
    // Signs mean nothing, so the run is drawn in the eighth of the sphere that faces the reader.
    const facing = (/** @type {number[]} */ q) => at(q.map((x, k) => (frame[2][k] < 0 ? -x : x)));
    const surface = patches
      .filter(({ corners }) => corners.some(inFront))
      .map(
        ({ corners, colour }) =>
          `<polygon points="${corners.map(at).join(" ")}" fill="${colour}" stroke="${colour}"/>`,
      );
    const path = paths[start.valueAsNumber];
    const names = SOUND_NAMES.map((name, k) => {
      const [x, y] = facing(range(3).map((j) => +(j === k)));
      const label = [Math.min(268, Math.max(32, x)), y + (y > 30 ? -22 : 26)];
      return text(label, words[name]) + dot([x, y], 3, COLOURS.ink);
    });
    globe(
      surface,
      `<circle cx="150" cy="150" r="135" fill="none" stroke="${COLOURS.grey}" stroke-width="0.8"/>`,
      borders.map((border) => line(border.filter(inFront).map(at), COLOURS.ink, 1, "3 3")),
      line(path.map(facing), COLOURS.w, 2),
      path.map((q) => dot(facing(q), 5, "#fff") + dot(facing(q), 4, COLOURS.w)),
      names,
      dot(facing(weights()), 8, "#fff") + dot(facing(weights()), 6.5, COLOURS.w),
      text([facing(weights())[0] - 17, facing(weights())[1] + 4], vector("w"), COLOURS.w),
    );
    const shares = sharesInWords(weights(), words);
    bars(
      percentsOf(weights()).flatMap((percent, k) => {
        const [y, colour] = [84 + 56 * k, COLOURS[SOUND_NAMES[k]]];
        return [
          text([25, y], shares[k], colour, "start"),
          `<path d="M25 ${y + 20}h180" stroke="#eee" stroke-width="9"/>`,
          `<path d="M25 ${y + 20}h${1.8 * percent}" stroke="${colour}" stroke-width="9"/>`,
        ];
      }),
    );
    const end = path[path.length - 1];
    const winner = words[SOUND_NAMES[end.indexOf(Math.max(...end))]];
    return fill(words.sphere_readout, { shares: shares.join(", "), winner });
  };
}

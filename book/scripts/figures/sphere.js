import { fill } from "../dom.js";
import { badge, GREY, line, ORANGE, range, text, unit } from "./svg.js";

const SOUNDS = ["voice", "tune", "drums"];

/** The point at a latitude and longitude, in degrees. @param {number} up @param {number} round */
const onSphere = (up, round) => [...unit(round, unit(up)[0]), unit(up)[1]];

/**
 * The contrast on the sphere of three sources, and the path of one run.
 * @param {import("./figure.js").Figure} figure
 * @param {{heights: number[][], borders: number[][][], paths: number[][][]}} states Heights go from 0 to 1, by patch.
 */
export function sphereFigure(figure, { heights, borders, paths }) {
  const { words } = figure;
  const start = figure.slider(words.start, paths.length - 1, 0);
  const turn = figure.slider(words.turn, 360, 45, 3);
  const tilt = figure.slider(words.tilt, 90, 33, 3);
  /** Where a drag began, and the angles then. @type {number[] | undefined} */
  let grip;
  const globe = figure.panel(([x, y]) => {
    grip ??= [x, y, turn.valueAsNumber, tilt.valueAsNumber];
    tilt.valueAsNumber = grip[3] + (y - grip[1]) / 2;
    figure.set(turn, (grip[2] - (x - grip[0]) / 2 + 720) % 360);
  });
  figure.box.addEventListener("pointerdown", () => (grip = undefined), { capture: true });

  const side = 180 / heights.length;
  const patches = heights.flatMap((row, i) =>
    row.map((height, j) => {
      const [up, round] = [side * i - 90, side * j];
      const corners = [0, 1, 2, 3].map((k) =>
        onSphere(up + side * +(k > 1), round + side * +(k % 3 > 0)),
      );
      return { corners, colour: `hsl(202 85% ${95 - 68 * height}%)` };
    }),
  );

  return () => {
    const [yaw, pitch] = [turn.valueAsNumber, tilt.valueAsNumber];
    const frame = [onSphere(0, yaw + 90), onSphere(pitch + 90, yaw), onSphere(pitch, yaw)];
    /** Rightwards, upwards, and towards the reader. @param {number[]} q */
    const seen = (q) => frame.map((axis) => axis.reduce((sum, a, k) => sum + a * q[k], 0));
    const inFront = (/** @type {number[]} */ q) => seen(q)[2] >= 0;
    const at = (/** @type {number[]} */ q) =>
      [150 + 135 * seen(q)[0], 150 - 135 * seen(q)[1]].map((x) => Math.round(10 * x) / 10);
    // A vector and its negative are one answer, so show whichever is in front.
    const facing = (/** @type {number[]} */ q) => at(inFront(q) ? q : q.map((x) => -x));
    const surface = patches
      .filter(({ corners }) => corners.some(inFront))
      .map(
        ({ corners, colour }) =>
          `<polygon points="${corners.map(at).join(" ")}" fill="${colour}" stroke="${colour}"/>`,
      );
    const path = paths[start.valueAsNumber];
    const names = SOUNDS.map((name, k) => {
      const [x, y] = facing(range(3).map((j) => +(j === k)));
      const label = text([Math.min(265, Math.max(35, x)), y + (y > 35 ? -22 : 24)], words[name]);
      return `<g stroke="#fff" stroke-width="4" paint-order="stroke">${label}</g>${text([x, y], "✕", "#000")}`;
    });
    const steps = path.map((q, k) => badge(facing(q), k, k ? ORANGE : "#000", 10));
    globe(
      surface,
      `<circle cx="150" cy="150" r="135" fill="none" stroke="${GREY}"/>`,
      borders.map((border) => line(border.filter(inFront).map(at), "#222", 1, "3 3")),
      names,
      line(path.map(facing), ORANGE, 2.5),
      steps,
    );
    const shares = (/** @type {number[]} */ q) =>
      SOUNDS.map((name, k) => `${words[name]} ${Math.round(100 * q[k] ** 2)}%`).join(" · ");
    const end = path[path.length - 1].map(Math.abs);
    const winner = words[SOUNDS[end.indexOf(Math.max(...end))]];
    return fill(words.sphere_readout, { shares: shares(path[0]), winner });
  };
}

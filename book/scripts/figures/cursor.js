import { fill } from "../dom.js";
import { arrow, BLUE, centred, dot, GREY, line, ORANGE, scatter, text } from "./svg.js";

const TRAIL = 12; // samples

/**
 * Two waveforms under a cursor, and the dot that they make at that instant.
 * @param {import("./figure.js").Figure} figure
 * @param {{points: number[][], excerpt: number[][], rate: number, columns: number[][]}} states
 */
export function cursorFigure(figure, { points, excerpt, rate, columns }) {
  const { words } = figure;
  const last = excerpt.length - 1;
  const time = figure.slider(words.time, last, 60);
  const across = (/** @type {number} */ k) => 15 + (270 * k) / last;
  const waves = figure.panel(([x]) => figure.set(time, ((x - 15) * last) / 270));
  const [plane, on] = [figure.panel(), centred(27)];
  const cloud = scatter(points.map(on), 2.5);
  /** @param {number} k @param {number} microphone */
  const at = (k, microphone) => [across(k), 90 + 140 * microphone - 13 * excerpt[k][microphone]];
  const traces = [0, 1].flatMap((microphone) => [
    line(
      excerpt.map((_, k) => at(k, microphone)),
      BLUE,
      1.5,
    ),
    text([15, 16 + 146 * microphone], `x${"₁₂"[microphone]}`, "#222", "start"),
  ]);
  return () => {
    const k = time.valueAsNumber;
    const [first, second] = excerpt[k];
    waves(
      traces,
      `<path d="M${across(k)} 28V290" stroke="${ORANGE}"/>`,
      [0, 1].map((microphone) => dot(at(k, microphone), 6, ORANGE)),
    );
    plane(
      '<path d="M0 150H300M150 0V300" stroke="#ccc"/>',
      text([296, 166], "x₁", GREY, "end"),
      text([144, 12], "x₂", GREY, "end"),
      cloud,
      columns.map((column) => arrow(on([0, 0]), on(column), "#222", 2)),
      text(on([3.9, 1.4]), words.tune),
      text(on([2.6, 3.8]), words.voice),
      line([on([first, 0]), on([first, second]), on([0, second])], ORANGE, 1.5, "4 3"),
      line(excerpt.slice(Math.max(0, k - TRAIL), k + 1).map(on), ORANGE, 1),
      dot(on(excerpt[k]), 7, ORANGE),
    );
    return fill(words.cursor_readout, {
      time: ((1000 * k) / rate).toFixed(1),
      first: first.toFixed(1),
      second: second.toFixed(1),
    });
  };
}

import { fill } from "../../dom.js";
import { arrow, centred, dot, FAINT, figures, line, scalar, scatter, text } from "../svg.js";

const TRAIL = 12; // samples

/**
 * Two waveforms under a cursor, and the dot that they make at that instant.
 * @param {import("../figure.js").Figure} figure
 * @param {{points: number[][], excerpt: number[][], rate: number, columns: number[][]}} states
 */
export function cursorFigure(figure, { points, excerpt, rate, columns }) {
  const { words } = figure;
  const last = excerpt.length - 1;
  const ms = (/** @type {number} */ k) => ((1000 * k) / rate).toFixed(1);
  const time = figure.slider("time", { max: last, value: 60, shown: (k) => `${ms(k)} ms` });
  const across = (/** @type {number} */ k) => 15 + (270 * k) / last;
  const waves = figure.panel(([x]) => figure.set(time, ((x - 15) * last) / 270));
  const [plane, on] = [figure.panel(), centred(27)];
  const names = ["₁", "₂"].map((index) => scalar("x") + index);
  /** @param {number} k @param {number} microphone */
  const at = (k, microphone) => [across(k), 90 + 140 * microphone - 13 * excerpt[k][microphone]];
  const trace = (/** @type {number} */ microphone) => excerpt.map((_, k) => at(k, microphone));
  const traces = [0, 1].flatMap((microphone) => [
    `<path d="M15 ${90 + 140 * microphone}H285" stroke="${FAINT}"/>`,
    line(trace(microphone), COLOURS.data, 1.5),
  ]);
  const background = [
    `<path d="M0 150H300M150 0V300" stroke="${FAINT}"/>`,
    text([296, 166], names[0], COLOURS.grey, "end"),
    text([144, 12], names[1], COLOURS.grey, "end"),
    scatter(points.map(on), 2.5),
    arrow(on([0, 0]), on(columns[0]), COLOURS.tune, 3),
    arrow(on([0, 0]), on(columns[1]), COLOURS.voice, 3),
    text(on([4.5, 0.8]), words.tune, COLOURS.tune),
    text(on([2.8, 3.7]), words.voice, COLOURS.voice),
  ];
  return () => {
    const k = time.valueAsNumber;
    const [first, second] = excerpt[k];
    const heights = [0, 1].flatMap((j) => [
      dot(at(k, j), 5, COLOURS.ink),
      text([15, 14 + 148 * j], `${names[j]} = ${figures(excerpt[k][j], 1)}`, COLOURS.ink, "start"),
    ]);
    waves(traces, `<path d="M${across(k)} 28V290" stroke="${COLOURS.ink}"/>`, heights);
    plane(
      background,
      line([on([first, 0]), on([first, second]), on([0, second])], COLOURS.ink, 1, "4 3"),
      line(excerpt.slice(Math.max(0, k - TRAIL), k + 1).map(on), COLOURS.ink, 1),
      dot(on(excerpt[k]), 6, COLOURS.ink),
    );
    const values = { time: ms(k), first: first.toFixed(1), second: second.toFixed(1) };
    return fill(words.cursor_readout, values);
  };
}

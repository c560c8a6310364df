import { fill } from "../../dom.js";
import { percentsOf, SOUND_NAMES, sharesInWords } from "../charts.js";
import { range, text } from "../svg.js";

const STEP_MS = 600;
const [PARTY_WIDTH, PARTY_HEIGHT] = [600, 210];

/**
 * One signal's loudness over time, parted by sound, as FastICA's steps turn it into the voice.
 * @param {import("../figure.js").Figure} figure
 * @param {{blends: number[][], loudness: number[][], clearest: number[]}} states
 */
export function partyFigure(figure, { blends, loudness, clearest }) {
  const { words } = figure;
  const last = blends.length - 1;
  const shown = (/** @type {number} */ value) => `${Math.round(value)}`;
  const step = figure.slider("step", { max: last, step: 0.05, shown });
  const panel = figure.panel(undefined, [PARTY_WIDTH, PARTY_HEIGHT]);
  /** Between two steps, w is on its way from one to the other. */
  const weights = () => {
    const [k, rest] = [Math.floor(step.valueAsNumber), step.valueAsNumber % 1];
    const [from, to] = [blends[k], blends[Math.min(k + 1, last)]];
    const between = from.map((q, j) => q + rest * (to[j] - q));
    return between.map((q) => q / Math.hypot(...between));
  };
  const play = figure.listen("", weights);
  const pull = figure.button("", () => {
    const from = step.valueAsNumber;
    if (from === last) figure.set(step, 0);
    else
      figure.glide(STEP_MS * (last - from), (done) =>
        figure.set(step, from + done * (last - from)),
      );
  });
  play.classList.add("primary");
  figure.buttons.classList.add("first");

  return () => {
    const q = weights();
    const pieces = range(loudness[0].length);
    /** @param {number} t @param {number} height */
    const at = (t, height) => [(PARTY_WIDTH * t) / (pieces.length - 1), 120 - 23 * height];
    const shares = sharesInWords(q, words);
    let under = pieces.map(() => 0);
    // The tune is the core, since it is steady, and each other sound is laid round those before.
    const [layers, labels] = [/** @type {string[]} */ ([]), /** @type {string[]} */ ([])];
    for (const j of [1, 0, 2]) {
      const over = pieces.map((t) => under[t] + Math.abs(q[j]) * loudness[j][t]);
      const [colour, t] = [COLOURS[SOUND_NAMES[j]], clearest[j]];
      const outline = [
        ...pieces.map((t) => at(t, over[t])),
        ...pieces.map((t) => at(t, -over[t])).reverse(),
      ];
      layers.unshift(`<polygon points="${outline.join(" ")}" fill="${colour}"/>`);
      const [x, y] = at(t, over[t]);
      labels.push(text([x, 14], shares[j], colour));
      if (percentsOf(q)[j]) labels.push(`<path d="M${x} 28V${y}" stroke="${colour}"/>`);
      under = over;
    }
    panel(layers, labels);
    play.textContent = step.valueAsNumber ? words.play_result : words.play_mixture;
    pull.textContent = step.valueAsNumber === last ? words.mix_again : words.pull_voice;
    return fill(words.party_readout, {
      step: shown(step.valueAsNumber),
      shares: shares.join(", "),
    });
  };
}

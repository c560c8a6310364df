// Play a blend of the three sounds, whose weights may change while it plays.
import { add, addButton, ofThisEdition } from "../dom.js";

const LEVEL = 0.08; // the drums reach ten standard deviations, which must not clip
const GLIDE_SECONDS = 0.03; // quick enough to follow a hand, and too slow to click

/** @type {AudioContext | undefined} */
let audioContext;
/** @type {Promise<AudioBuffer[]> | undefined} */
let partyLoaded;

/** Fetch the voice, the tune and the drums, and give each variance 1. @param {AudioContext} context */
async function loadParty(context) {
  const src = ofThisEdition("sounds/party.js");
  await new Promise((onload, onerror) => add(document.head, "script", { src, onload, onerror }));
  const decoded = bookParty.map(async (wav) => {
    const bytes = Uint8Array.from(atob(wav), (letter) => letter.charCodeAt(0));
    const buffer = await context.decodeAudioData(bytes.buffer);
    const samples = buffer.getChannelData(0);
    const deviation = Math.sqrt(samples.reduce((sum, x) => sum + x * x, 0) / samples.length);
    samples.set(samples.map((x) => x / deviation));
    return buffer;
  });
  return Promise.all(decoded);
}

/** A button that plays a blend in a loop, until it is pressed again or goes out of sight. */
export class BlendPlayer {
  /** @type {[AudioBufferSourceNode, GainNode][]} */
  #voices = [];

  /**
   * @param {Element} parent
   * @param {string} label
   * @param {() => number[] | undefined} weights Of the voice, the tune and the drums, if the figure
   *   now shows those.
   */
  constructor(parent, label, weights) {
    this.weights = weights;
    this.button = addButton(parent, label, () => (this.playing ? this.stop() : this.#start()));
    Object.assign(this.button, { className: "play", ariaPressed: "false" });
    document.addEventListener("play", ({ target }) => target === this.button || this.stop(), true);
    addEventListener("pagehide", () => this.stop());
  }

  get playing() {
    return this.button.ariaPressed === "true";
  }

  async #start() {
    audioContext ??= new AudioContext();
    const context = audioContext;
    context.resume(); // which a browser allows only during the press
    this.button.ariaPressed = "true";
    this.button.dispatchEvent(new Event("play"));
    partyLoaded ??= loadParty(context);
    const buffers = await partyLoaded.catch(() => {
      partyLoaded = undefined; // the next press tries again
      this.stop();
      return [];
    });
    if (!this.playing || this.#voices.length) return;
    const together = context.currentTime + GLIDE_SECONDS;
    this.#voices = buffers.map((buffer) => {
      const source = new AudioBufferSourceNode(context, { buffer, loop: true });
      const volume = new GainNode(context, { gain: 0 });
      source.connect(volume).connect(context.destination);
      source.start(together);
      return [source, volume];
    });
    this.follow();
  }

  stop() {
    for (const [source] of this.#voices.splice(0)) source.stop();
    this.button.ariaPressed = "false";
  }

  /** Take up the figure's present weights. Every blend is played equally loud. */
  follow() {
    const weights = this.weights();
    this.button.hidden = !weights;
    if (!weights) return this.stop();
    for (const [k, [, { gain, context }]] of this.#voices.entries()) {
      const share = weights[k] / Math.hypot(...weights);
      gain.setTargetAtTime(LEVEL * share, context.currentTime, GLIDE_SECONDS);
    }
  }
}

import { add, addButton } from "./dom.js";

/** Give a player one button, with its label, in place of the browser's bar. @param {Element} player */
function dress(player) {
  const audio = /** @type {HTMLAudioElement} */ (player.querySelector("audio"));
  const toggle = () => (audio.paused ? audio.play().catch(() => {}) : audio.pause());
  const button = addButton(player, audio.ariaLabel ?? "", toggle);
  button.className = "play";
  const show = () => {
    button.ariaPressed = `${!audio.paused}`;
    const played = audio.paused ? 0 : audio.currentTime / audio.duration || 0;
    button.style.setProperty("--played", `${100 * played}%`);
    if (!audio.paused) requestAnimationFrame(show);
  };
  audio.onplay = show;
  audio.onpause = () => (audio.currentTime = 0); // sounds are compared from their beginnings
  audio.controls = false;
  player.querySelector("div")?.remove();
  show();
}

/**
 * Fill a box with labelled players.
 * @param {Element} box
 * @param {[string, string][]} sounds
 */
export function addPlayers(box, sounds) {
  box.replaceChildren();
  for (const [name, src] of sounds) {
    const player = add(box, "div", { className: "player" });
    add(player, "audio", { ariaLabel: name, src });
    dress(player);
  }
}

/** Dress the page's players, and have each sound that starts stop the others. */
export function mountPlayers() {
  for (const player of document.querySelectorAll(".player")) dress(player);
  const pauseOthers = (/** @type {Event} */ event) => {
    for (const player of document.querySelectorAll("audio")) {
      if (player !== event.target && !player.paused) player.pause();
    }
  };
  document.addEventListener("play", pauseOthers, true); // play does not bubble
}

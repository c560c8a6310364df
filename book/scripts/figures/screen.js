import { addButton } from "../dom.js";

/**
 * Add the button with which a figure fills the screen. An iPhone allows only the window.
 * @param {Element} parent
 * @param {HTMLElement} stage
 * @param {import("../dom.js").Words} words
 */
export function addScreenButton(parent, stage, words) {
  const box = /** @type {HTMLElement} */ (stage.parentElement);
  const isFilling = () => stage.matches(":fullscreen, :popover-open");
  const button = addButton(parent, words.fill_screen, () => {
    if (document.fullscreenElement) return document.exitFullscreen();
    if (isFilling()) return stage.hidePopover();
    box.style.height = `${box.offsetHeight}px`; // so that the page behind it stays where it is
    if (document.fullscreenEnabled) return stage.requestFullscreen();
    stage.popover = "auto";
    stage.showPopover();
  });
  button.className = "fill";
  const follow = () => {
    button.textContent = isFilling() ? words.leave_screen : words.fill_screen;
    if (isFilling()) return;
    stage.popover = null;
    box.style.height = "";
  };
  for (const type of ["fullscreenchange", "toggle"]) stage.addEventListener(type, follow);
}

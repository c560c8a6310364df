// Show what a link leads to, on hover or focus. A finger's first tap shows it, and its second goes.
import { add } from "../dom.js";
import { typeset } from "./loaded.js";

const HOVER_DELAY = 250; // ms: long enough to cross the gap between a link and its preview

/** @param {EventTarget | null} target */
function previewed(target) {
  const link = target instanceof Element && target.closest("article a[href]");
  if (!(link instanceof HTMLAnchorElement) || link.closest("#preview, #search-results")) return;
  const previewOf = (/** @type {string} */ address) =>
    window.bookPreviews?.[new URL(address, location.href).href.split("/").at(-1) ?? ""];
  // A row of the notation page has one of its own.
  const markup = previewOf(`#${link.closest("tr")?.id}`) ?? previewOf(link.href);
  return markup ? { link, markup } : undefined;
}

/**
 * Put a box under a link, or over it if there is more room there.
 * @param {HTMLElement} box
 * @param {Element} link
 */
function placeBeside(box, link) {
  const { left, top, bottom } = link.getBoundingClientRect();
  const [above, below] = [top - 60, innerHeight - bottom - 10];
  const under = below > above || below > box.scrollHeight;
  box.style.maxHeight = `${under ? below : above}px`;
  const rightmost = document.documentElement.clientWidth - box.offsetWidth - 4;
  box.style.left = `${scrollX + Math.max(4, Math.min(left - 40, rightmost))}px`;
  box.style.top = `${scrollY + (under ? bottom + 4 : top - box.offsetHeight - 4)}px`;
}

/**
 * @param {Element} article
 * @param {import("../dom.js").Words} words
 */
export function showPreviews(article, words) {
  const box = add(article, "div", { id: "preview", role: "tooltip", popover: "manual" });
  /** @type {Element | undefined} */
  let shown;
  let timer = 0;
  let byTouch = false;

  /** @param {ReturnType<typeof previewed>} preview With none, the box closes. */
  async function show(preview) {
    clearTimeout(timer);
    if (preview?.link === shown) return;
    shown?.removeAttribute("aria-describedby");
    shown = preview?.link;
    box.togglePopover(Boolean(preview));
    if (!preview) return;
    preview.link.setAttribute("aria-describedby", box.id);
    MathJax.typesetClear?.([box]);
    box.innerHTML = preview.markup;
    add(box, "a", { href: preview.link.href, textContent: words.page_go_there });
    for (const link of box.querySelectorAll("a")) link.tabIndex = -1;
    placeBeside(box, preview.link);
    const pictures = [...box.querySelectorAll("img")].map((image) => image.decode());
    await Promise.allSettled([typeset(box), ...pictures]);
    if (shown) placeBeside(box, shown);
  }

  const inBox = (/** @type {Event} */ event) => event.composedPath().includes(box);
  // Not pointerover, which also fires when the keyboard scrolls the page under a resting mouse.
  document.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch") return;
    clearTimeout(timer);
    if (!inBox(event)) timer = setTimeout(() => show(previewed(event.target)), HOVER_DELAY);
  });
  document.addEventListener("pointerdown", (event) => {
    byTouch = event.pointerType === "touch";
  });
  document.addEventListener("keydown", (event) => {
    byTouch = false;
    if (event.key === "Escape") show(undefined);
  });
  document.addEventListener("focusin", (event) => {
    if (!byTouch && !inBox(event)) show(previewed(event.target));
  });
  document.addEventListener("click", (event) => {
    const preview = previewed(event.target);
    if (byTouch && preview && preview.link !== shown) {
      event.preventDefault();
      show(preview);
    } else if (!inBox(event) || event.target instanceof HTMLAnchorElement) {
      show(undefined);
    }
  });
}

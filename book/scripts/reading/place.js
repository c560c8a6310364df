// Keep the reader's place, and their open folds, through Back, a reload and a change of language.
import { pageSettled } from "./loaded.js";

const PLACE_KEY = `place:${location.pathname.split("/").at(-1)}`;
const HEADER_HEIGHT = 50;

const allFolds = () => [...document.querySelectorAll("details")];
const topOf = (/** @type {Element} */ element) => element.getBoundingClientRect().top;

/** The first block in view. tools/blocks.py gives it the same id in each language. */
function firstInView() {
  return [...document.querySelectorAll("article :is([id^=at-], .sig)")].find(
    (block) =>
      block.getBoundingClientRect().bottom > HEADER_HEIGHT + 20 &&
      !block.closest("details:not([open])"),
  );
}

/** What the address points at. A block that this language lacks gives way to its heading. */
function addressed() {
  const id = decodeURIComponent(location.hash.slice(1));
  return document.getElementById(id) ?? document.getElementById(id.replace(/-\d+$/, "-0"));
}

/** Not every browser opens the fold that a link leads into. */
function unfoldAddressed() {
  const target = addressed();
  const folds = allFolds().filter((fold) => !fold.open && fold.contains(target));
  for (const fold of folds) fold.open = true;
  if (folds.length) target?.scrollIntoView({ behavior: "instant" });
}

/** The anchor by which the reader came, while it is in view; else the place they have reached. */
function placeAsHash() {
  const target = addressed();
  if (target?.matches("a, .sig") && topOf(target) >= 0 && topOf(target) < innerHeight) {
    return location.hash;
  }
  return scrollY > HEADER_HEIGHT ? `#${firstInView()?.id ?? ""}` : "";
}

/** @param {boolean} switched Whether the reader is leaving for the other language. */
function savePlace(switched) {
  const block = firstInView();
  const open = allFolds().map((fold) => fold.open);
  const place = { open, switched, id: block?.id, top: block && topOf(block) };
  sessionStorage.setItem(PLACE_KEY, JSON.stringify(place));
}

async function restorePlace() {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const returned = ["back_forward", "reload"].includes(arrival?.type);
  const saved = JSON.parse(sessionStorage.getItem(PLACE_KEY) ?? "{}");
  if (returned || saved.switched) {
    for (const [k, fold] of allFolds().entries()) fold.open ||= Boolean(saved.open?.[k]);
  }
  if (!returned) unfoldAddressed();
  let moved = false;
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(type, () => (moved = true), { once: true, passive: true, capture: true });
  }
  await pageSettled;
  if (moved) return;
  const block = returned && document.getElementById(saved.id);
  if (block) scrollBy({ top: topOf(block) - saved.top, behavior: "instant" });
  else addressed()?.scrollIntoView({ behavior: "instant" });
}

export function keepPlace() {
  let switched = false;
  for (const link of document.querySelectorAll("a")) {
    if (!link.matches(".language-switch")) continue;
    const aim = () => Object.assign(link, { search: location.search, hash: placeAsHash() });
    link.addEventListener("pointerdown", aim); // before "open in a new tab"
    link.addEventListener("click", () => {
      aim();
      switched = true;
    });
  }
  addEventListener("pagehide", () => savePlace(switched));
  addEventListener("hashchange", unfoldAddressed);
  restorePlace();
}

import { pageSettled } from "./loaded.js";

const READING_LINE = 200; // pixels from the top: below the header, and where a link lands
const AFTER_THE_THEME = 120; // ms after the last scroll

/** Mark the section being read. The theme notices only headings that scroll through the screen. */
export function markCurrentSection() {
  const links = [...document.querySelectorAll(".bd-sidebar-secondary .toc-h2 > a")];
  const isReached = (/** @type {Element} */ link) => {
    const section = document.getElementById(link.getAttribute("href")?.slice(1) ?? "");
    return section && section.getBoundingClientRect().top < READING_LINE;
  };
  const mark = () => {
    const current = links.findLast(isReached);
    for (const link of links) {
      link.ariaCurrent = link === current ? "true" : null;
      for (const part of [link, link.parentElement])
        part?.classList.toggle("active", link === current);
    }
  };
  let timer = 0;
  const soon = () => {
    clearTimeout(timer);
    timer = window.setTimeout(mark, AFTER_THE_THEME);
  };
  addEventListener("scroll", soon, { passive: true });
  pageSettled.then(soon);
}

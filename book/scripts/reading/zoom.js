import { add, addButton } from "../dom.js";

/**
 * Let each figure open at a size at which its labels can be read.
 * @param {Element} article
 * @param {import("../dom.js").Words} words
 */
export function enlargeFigures(article, words) {
  const dialog = add(document.body, "dialog", { className: "enlarged" });
  addButton(dialog, words.page_close, () => dialog.close());
  const large = add(add(dialog, "div", { tabIndex: 0 }), "img");
  add(dialog, "p", { textContent: words.page_pan });
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("keydown", (event) => event.stopPropagation()); // arrows would turn the page
  // An open figure is a step in the history, so that Back closes it.
  /** Where the reader was. On Back, a browser would go to the address's anchor. @type {number | undefined} */
  let top;
  addEventListener("popstate", () => {
    dialog.close();
    const place = top;
    top = undefined;
    if (place !== undefined) setTimeout(() => scrollTo({ top: place, behavior: "instant" }));
  });
  dialog.addEventListener("close", () => history.state === "enlarged" && history.back());
  for (const image of article.querySelectorAll("img")) {
    if (image.closest(".lab")) continue;
    const button = addButton(article, "", () => {
      Object.assign(large, { src: image.src, alt: image.alt });
      top = scrollY;
      dialog.showModal();
      history.pushState("enlarged", "");
    });
    button.className = "enlarge";
    image.replaceWith(button);
    button.append(image);
    add(button, "span", { textContent: words.page_enlarge });
  }
}

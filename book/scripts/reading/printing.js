/** Open the second readings while the browser prints, since paper has no folds. */
export function unfoldForPrint() {
  /** @type {HTMLDetailsElement[]} */
  let shut = [];
  addEventListener("beforeprint", () => {
    const folds = [...document.querySelectorAll("details")];
    shut = folds.filter((fold) => fold.matches(".second-reading:not([open])"));
    for (const fold of shut) fold.open = true;
  });
  addEventListener("afterprint", () => {
    for (const fold of shut) fold.open = false;
  });
}

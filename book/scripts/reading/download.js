import { add, ofThisEdition, saveFile } from "../dom.js";

const LINK = /\]\((\w+)\.ipynb(?:#cell-id=(?:at-([\w-]+)|[\w-]+))?\)/g; // see tools/downloads.py

/**
 * A notebook that is saved alone has no neighbours, so its links to them lead back to this site.
 * Jupyter refuses links to files, so from disk they stay as they are in the book's zip.
 * @param {string} notebook
 * @param {string} name
 */
function linkedToSite(notebook, name) {
  if (location.protocol === "file:") return notebook;
  return notebook.replace(LINK, (link, page, anchor) => {
    const address = new URL(`${page}.html${anchor ? `#${anchor}` : ""}`, location.href);
    return name === `${page}.ipynb` ? link : `](${address})`;
  });
}

/**
 * Get a notebook from its script: a browser would display a file on disk, and not save it.
 * @param {string} path
 * @returns {Promise<string>}
 */
export function notebookText(path) {
  return new Promise((resolve, onerror) => {
    const onload = () => resolve(linkedToSite(bookNotebook, path.split("/").at(-1) ?? ""));
    add(document.head, "script", { src: ofThisEdition(`_${path}.js`), onload, onerror });
  });
}

export function saveNotebooks() {
  for (const link of document.querySelectorAll("a")) {
    const path = link.getAttribute("href") ?? "";
    if (!/^downloads\/.*\.ipynb$/.test(path)) continue;
    link.addEventListener("click", (event) => {
      event.preventDefault();
      notebookText(path).then(
        (text) => saveFile(path.split("/").at(-1) ?? "", text, "application/x-ipynb+json"),
        () => location.assign(link.href),
      );
    });
  }
}

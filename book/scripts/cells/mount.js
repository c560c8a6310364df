import { add, addButton, fill, saveFile, takeOver } from "../dom.js";
import { notebookText } from "../reading/download.js";
import { answersIn, Refusal, withEdits } from "./files.js";
import { Sheet } from "./sheet.js";

/**
 * Make a page's cells editable, and add the buttons that act on all of them.
 * @param {HTMLElement} box
 * @param {Element} article
 * @param {import("../editing/draft.js").Draft[]} labs
 */
export function mountCells(box, article, labs) {
  /** @type {import("./sheet.js").SheetData} */
  const data = takeOver(box);
  const { words, name } = data;
  if (location.protocol === "file:") {
    if (data.assignment) add(box, "p", { className: "note", textContent: words.cell_from_disk });
    return;
  }
  const sheet = new Sheet(data, article);
  const save = async () => {
    const content = withEdits(await notebookText(`downloads/${name}.ipynb`), sheet, labs);
    saveFile(`${name}.ipynb`, content, "application/x-ipynb+json");
  };
  for (const [k, tryIt] of article.querySelectorAll(".admonition.seealso").entries()) {
    const cell = sheet.cells.find(({ id }) => id === data.tries[k]);
    addButton(add(tryIt, "p"), words.cell_try, () => cell?.edit()).className = "to-cell";
  }
  const buttons = add(box, "div", { className: "buttons" });
  if (data.assignment) {
    box.classList.add("live");
    for (const place of [
      buttons,
      add(add(article, "div", { className: "sheet" }), "div", { className: "buttons" }),
    ]) {
      addButton(place, words.cell_hand_in, save).className = "primary";
    }
    offerToOpen(box, buttons, sheet, data.languages);
    add(box, "p", { className: "note", textContent: words.cell_help });
  } else {
    addButton(buttons, words.cell_download, save);
    addButton(buttons, words.cell_reset_all, () => {
      for (const cell of sheet.cells) cell.bench.resetButton.click();
    });
    const show = () => {
      buttons.hidden = ![...labs, ...sheet.cells.map((cell) => cell.draft)].some((d) => d.edited);
    };
    sheet.addEventListener("change", show);
    article.addEventListener("focusout", show); // of a lab
    show();
  }
}

/** @param {HTMLElement} box @param {Element} buttons @param {Sheet} sheet @param {string[]} languages */
function offerToOpen(box, buttons, sheet, languages) {
  const { words, name } = sheet;
  const input = add(box, "input", { type: "file", hidden: true });
  const status = add(box, "p", { className: "status", role: "status" });
  addButton(buttons, words.cell_open, () => input.click());
  input.onchange = async () => {
    const [file] = input.files ?? [];
    if (!file) return;
    status.textContent = "";
    try {
      const editions = languages.map((language) => fetch(`../${language}/downloads/${name}.ipynb`));
      const handouts = await Promise.all(
        editions.map(async (one) => (await (await one).json()).cells),
      );
      for (const [id, text] of await answersIn(file, handouts, words)) {
        const bench = sheet.benches.get(id);
        bench?.show(bench.draft.replace(text));
      }
      status.textContent = fill(words.cell_opened, { file: file.name });
    } catch (error) {
      const why = error instanceof Refusal ? error.message : String(error);
      status.textContent = `${fill(words.cell_not_opened, { file: file.name })} ${why}`;
    }
    input.value = ""; // or the same file could not be chosen again
  };
}

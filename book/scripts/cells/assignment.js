import { add, addButton, addFileButton, fill } from "../dom.js";
import { keep, recall } from "../editing/store.js";
import { answersIn, Refusal } from "./files.js";

/** @typedef {import("./sheet.js").Sheet} AnySheet */

/** @param {AnySheet} sheet */
const answersOf = (sheet) =>
  [...sheet.benches].filter(([, { draft }]) => draft.edited).map(([id, b]) => [id, b.draft.text]);

/**
 * Add the buttons that hand an assignment in and open it, and say whether a file has its answers.
 * @param {HTMLElement} box
 * @param {Element} article
 * @param {AnySheet} sheet
 * @param {string[]} languages
 * @param {() => Promise<void>} save
 */
export function mountAssignment(box, article, sheet, languages, save) {
  const { words } = sheet;
  const inFile = `in-file-${sheet.name}`;
  const noteInFile = () => {
    keep(inFile, JSON.stringify(answersOf(sheet)));
    sheet.changed();
  };
  const handIn = async () => {
    await save();
    noteInFile();
  };
  box.classList.add("live");
  const [buttons] = [box, add(article, "div", { className: "sheet" })].map((place) => {
    const buttons = add(place, "div", { className: "buttons" });
    addButton(buttons, words.cell_hand_in, handIn).className = "primary";
    const state = add(place, "p", { className: "in-file" });
    sheet.addEventListener("change", () => {
      const answers = answersOf(sheet);
      const whole = recall(inFile) === JSON.stringify(answers);
      const word = whole ? words.cell_downloaded : words.cell_not_downloaded;
      state.textContent = answers.length ? word : "";
      state.classList.toggle("behind", !whole);
    });
    return buttons;
  });
  sheet.changed();

  const status = add(box, "p", { className: "status", role: "status" });
  addFileButton(buttons, words.cell_open, async (file) => {
    status.textContent = "";
    try {
      await takeAnswers(file, sheet, languages);
      noteInFile();
      status.textContent = fill(words.cell_opened, { file: file.name });
    } catch (error) {
      const why = error instanceof Refusal ? error.message : String(error);
      status.textContent = `${fill(words.cell_not_opened, { file: file.name })} ${why}`;
    }
  });
  add(box, "p", { className: "note", textContent: words.cell_help });
}

/** @param {File} file @param {AnySheet} sheet @param {string[]} languages */
async function takeAnswers(file, sheet, languages) {
  const editions = languages.map((language) =>
    fetch(`../${language}/downloads/${sheet.name}.ipynb`),
  );
  const handouts = await Promise.all(editions.map(async (one) => (await (await one).json()).cells));
  for (const [id, text] of await answersIn(file, handouts, sheet.words)) {
    const bench = sheet.benches.get(id);
    bench?.draft.replace(text);
    bench?.show();
  }
}

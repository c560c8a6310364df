import { add, addButton, addFileButton, fill, keepKeys, saveFile } from "../dom.js";
import {
  announceStoreChange,
  forgetAll,
  isUnkept,
  noteSavedToFile,
  storageIsBlocked,
} from "../editing/store.js";
import { archiveText, pieceNames, readArchive, restorePiece } from "./archive.js";

/**
 * Add the button, beside the languages, by which a reader saves, opens and erases all their work.
 * @param {import("../dom.js").Words} words
 */
export function mountWork(words) {
  const dialog = add(document.body, "dialog", { className: "work", ariaLabel: words.page_work });
  keepKeys(dialog);
  add(dialog, "h2", { textContent: words.page_work });
  add(dialog, "p", {
    textContent: storageIsBlocked ? words.page_work_blocked : words.page_work_where,
  });
  const status = add(dialog, "p", { className: "status", role: "status" });
  const say = (/** @type {string} */ text, values = {}) => {
    status.textContent = fill(text, { count: pieceNames().length, ...values });
  };

  const save = () => {
    saveFile("fastica-work.json", archiveText(), "application/json");
    noteSavedToFile();
    say(words.page_work_saved);
  };
  const open = async (/** @type {File} */ file) => {
    const pieces = await readArchive(file);
    if (!pieces) return say(words.page_work_unreadable, { file: file.name });
    for (const [name, piece] of pieces) restorePiece(name, piece);
    announceStoreChange();
    const outcome = isUnkept("") ? words.page_work_opened_unkept : words.page_work_opened;
    say(outcome, { file: file.name });
  };
  const erase = () => {
    if (!confirm(words.page_work_erase_sure)) return;
    forgetAll();
    location.reload(); // the results and the editors' histories go too
  };
  const buttons = add(dialog, "div", { className: "buttons" });
  addButton(buttons, words.page_work_save, save).className = "primary";
  addFileButton(buttons, words.page_work_open, open);
  addButton(buttons, words.page_work_erase, erase).className = "erase";
  addButton(buttons, words.page_close, () => dialog.close());

  const opener = addButton(document.body, words.page_work, () => {
    say(words.page_work_count);
    dialog.showModal();
  });
  opener.className = "my-work";
  document.querySelector(".language-switch")?.before(opener);
}

import { add, addButton } from "../dom.js";

/**
 * Give a Try it a button that opens its cell. The task goes along, and leads back to its answer.
 * @param {Element} tryIt
 * @param {import("./cell.js").Cell} cell
 * @param {import("../dom.js").Words} words
 */
export function linkToCell(tryIt, cell, words) {
  const task = [...tryIt.querySelectorAll(":scope > :not(.admonition-title, .aids)")];
  const row = tryIt.querySelector(".aids") ?? add(tryIt, "div", { className: "aids" });
  const isHere = tryIt.contains(cell.box); // a scratch cell
  const there = addButton(row, isHere ? words.cell_scratch : words.cell_try, () => {
    if (isHere) return cell.edit();
    cell.box.querySelector(".task")?.remove();
    const note = add(cell.box, "div", { className: "task" });
    note.append(...task.map((part) => part.cloneNode(true)));
    for (const part of note.querySelectorAll("[id]")) part.removeAttribute("id");
    addButton(note, words.cell_try_back, () => {
      note.remove();
      there.focus({ preventScroll: true });
      tryIt.scrollIntoView({ block: "center", behavior: "instant" });
    }).className = "to-task";
    cell.input.before(note);
    cell.edit();
    note.scrollIntoView({ behavior: "instant" });
  });
  there.className = "to-cell";
  row.prepend(there);
}

"""Find an assignment's cells in a student's notebook, and put back those that are missing."""

from dataclasses import replace

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from fastica_ref._languages import TRANSLATED

from ..course import code
from ..course.assignment import Assignment, grade_id
from ..course.handouts import language_cell
from .notebooks import Cell


def language_of(cells: list[Cell], otherwise: str) -> str:
    for language in TRANSLATED:
        if any(_squash(language_cell(language)) in _squash(cell.source) for cell in cells):
            return language
    return otherwise


class Template:
    """An assignment's handout, against which students' notebooks are matched."""

    def __init__(self, assignment: Assignment, language: str = "en") -> None:
        self.roles = {cell.id: cell for cell in assignment.handouts[language].cells}
        self.labels = {key: key for key in self.roles}
        self.labels |= {grade_id(cell): key for key, cell in self.roles.items() if grade_id(cell)}
        self.given: dict[str, set[str]] = {key: set() for key in self.roles}
        for editions in (assignment.handouts, assignment.masters):
            for cell in (cell for notebook in editions.values() for cell in notebook.cells):
                solved = editions is assignment.masters and is_solution(cell)
                if cell.id in self.given and not solved:
                    self.given[cell.id].add(_squash(cell.source))
        fixed = [key for key, cell in self.roles.items() if not is_solution(cell)]
        self.by_text = {text: key for key in fixed for text in self.given[key]}
        self.answers = [key for key in self.roles if key not in fixed]
        self.master = {cell.id: cell.source for cell in assignment.masters["en"].cells}

    def likeness(self, cells: list[Cell]) -> int:
        """Count the assignment's answer and test cells that a notebook has."""
        return len({cell.key for cell in self._recognize(cells) if cell.is_answer or cell.is_test})

    def is_blank(self, cells: list[Cell]) -> bool:
        return not any(cell.own for cell in self.arrange(cells)[0])

    def arrange(self, cells: list[Cell]) -> tuple[list[Cell], list[str]]:
        """Return a notebook with each of the assignment's cells, and remarks on it.

        The student's order is kept, so that the cells run as they did on "Run All". Only a test
        can be there twice.
        """
        cells = self._recognize(cells)
        filled = {cell.key for cell in cells if cell.own}
        last = {}
        for index, cell in enumerate(cells):
            if cell.is_test or (cell.is_answer and (cell.own or cell.key not in filled)):
                last[cell.key] = index
            elif not cell.is_answer:
                last.setdefault(cell.key, index)

        arranged = []
        for index, cell in enumerate(cells):
            role = cell.role if last[cell.key] == index else None
            if role and cell.is_answer:
                arranged.append(replace(cell, kind=role.cell_type))
                continue
            # An edited read-only cell may hold the student's imports, so it runs as well.
            pieces = [_given(role)] if role else []
            pieces += [replace(cell, role=None)] * cell.own
            arranged += pieces[::-1] if cell.is_test else pieces
        self._restore(arranged, [key for key in self.roles if key not in last])
        written = [cell for cell in cells if cell.own]
        for index, stub in enumerate(arranged):  # it must not undo a definition in another cell
            if stub.is_answer and not stub.own and any(_defines(c, stub.source) for c in written):
                arranged[index] = replace(stub, source="")
        for test in [cell for cell in arranged if cell.is_test]:
            self._test_again(arranged, test)

        remarks = []
        for key in self.answers:
            name = grade_id(self.roles[key])
            if key not in last:
                remarks.append(f"The cell {name} is missing.")
            elif len({c.source for c in cells if c.own and c.role is self.roles[key]}) > 1:
                remarks.append(f"{name} is answered in more than one cell.")
        return arranged, remarks

    def _recognize(self, cells: list[Cell]) -> list[Cell]:
        keys = [
            next((self.labels[label] for label in cell.labels if label in self.labels), None)
            or self.by_text.get(_squash(cell.source))
            for cell in cells
        ]
        order = list(self.roles)
        for key in self.answers:  # answers whose labels are lost: by function name, or by place
            role = self.roles[key]
            before = order[order.index(key) - 1]
            for index, cell in enumerate(cells):
                if keys[index] is None and cell.kind == role.cell_type:
                    follows = key not in keys and index > 0 and keys[index - 1] == before
                    if _defines(cell, role.source) if code.functions(role.source) else follows:
                        keys[index] = key
        result = []
        for cell, found in zip(cells, keys):
            text = _squash(cell.source)
            own = bool(text) and (found is None or text not in self.given[found])
            result.append(replace(cell, role=self.roles[found] if found else None, own=own))
        return result

    def _restore(self, arranged: list[Cell], missing: list[str]) -> None:
        order = list(self.roles)
        for key in missing:
            later = order[order.index(key) + 1 :]
            places = (index for index, cell in enumerate(arranged) if cell.key in later)
            arranged.insert(next(places, len(arranged)), _given(self.roles[key]))

    def _test_again(self, arranged: list[Cell], test: Cell) -> None:
        """Repeat a test below the last cell that corrects its answer, or that answer's helper."""
        order = list(self.roles)
        asked = {key: code.defined(self.master[key]) for key in self.answers}
        wanted = set().union(*asked.values()) & code.words(self.master[test.key])
        own = {i: cell for i, cell in enumerate(arranged) if cell.own and cell.kind == "code"}
        used = code.words(
            " ".join(c.source for c in own.values() if code.defined(c.source) & wanted)
        )
        for index, cell in reversed(own.items()):
            names = code.defined(cell.source) & wanted | code.functions(cell.source) & used
            if cell.key in order[order.index(test.key) :]:
                names -= asked[cell.key]  # these answer a later part
            if names and index > arranged.index(test):
                return arranged.insert(index + 1, test)


def _given(role: NotebookNode) -> Cell:
    return Cell(role.cell_type, role.source, (), role.get("attachments", {}), role, own=False)


def _defines(cell: Cell, stub: str) -> bool:
    return cell.kind == "code" and bool(code.functions(cell.source) & code.functions(stub))


def _squash(source: str) -> str:
    return "".join(source.split())

"""An assignment as it stands in a course: its master, and its handout in each language."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors, utils

from fastica_ref._languages import LANGUAGES

from .folder import Course, CourseError
from .handouts import read_master, student_notebook

COLUMNS = ("student", "score", "max_score", "status", "file", "notes", "comments")
POINTS = re.compile(r" *[(（]\d[^()（）]*[)）] *$")


@dataclass(frozen=True)
class Assignment:
    name: str
    masters: dict[str, NotebookNode]
    handouts: dict[str, NotebookNode]
    data: Path  # files that the notebook reads, if this folder exists

    @classmethod
    def load(cls, course: Course, name: str) -> "Assignment":
        if name not in course.assignments():
            known = ", ".join(course.assignments())
            raise CourseError(f"There is no assignment {name!r}. The course has: {known}.")
        path = course.master(name)
        if not re.fullmatch(r"\w[\w-]*", name):
            raise CourseError(f"Name {path.parent} with letters, digits, _ and - only.")
        masters, handouts = {}, {}
        try:
            for language in LANGUAGES:
                # No notice: a cell that the instructor has changed may be in Chinese already.
                edition = (path, language, course.translation(name, language), False)
                masters[language] = read_master(*edition)
                handouts[language] = student_notebook(*edition)
        except (ValueError, RuntimeError, AttributeError, nbformat.ValidationError) as error:
            raise CourseError(f"{path} cannot be used. {error}") from None
        assignment = cls(name, masters, handouts, path.with_name("data"))
        if not assignment.parts:
            raise CourseError(f"{path} has no cell that carries points.")
        if taken := set(assignment.parts) & set(COLUMNS):
            raise CourseError(f"In {path}, rename {taken.pop()!r}: the sheet has such a column.")
        return assignment

    @property
    def parts(self) -> dict[str, float]:
        """The points of each part, in the notebook's order."""
        cells = filter(has_points, self.handouts["en"].cells)
        return {grade_id(cell): float(cell.metadata.nbgrader.points) for cell in cells}

    @property
    def tests(self) -> str:
        """A digest of the code that decides the scores: the tests, and the cells that are given."""
        cells = [cell for cell in self.masters["en"].cells if cell.cell_type == "code"]
        code = "".join(cell.source for cell in cells if not utils.is_solution(cell))
        return hashlib.sha256("".join(code.split()).encode()).hexdigest()[:8]

    def titles(self, language: str) -> dict[str, str]:
        """Name each part by the heading above it, without its points, or else by its id."""
        titles, heading = {}, ""
        for cell in self.handouts[language].cells:
            if cell.cell_type == "markdown":
                heading = [heading, *re.findall(r"^##+ (.*)", cell.source, re.M)][-1]
            if has_points(cell):
                titles[grade_id(cell)] = POINTS.sub("", heading) or grade_id(cell)
                heading = ""
        return titles

    def register(self, course: Course) -> None:
        """Enter the parts and their points in the gradebook. Marks keep their share of a part."""
        with course.gradebook() as gradebook:
            work = gradebook.update_or_create_assignment(self.name).submissions
            marks = [mark for one in work for notebook in one.notebooks for mark in notebook.grades]
            points = self.parts
            stale = {
                m: m.max_score for m in marks if points.get(m.name, m.max_score) != m.max_score
            }
            if stale:
                course.back_up(course.root / "gradebook.db")
                print(f"The points of {self.name} have changed. Marks are scaled with them.")
            for mark, old in stale.items():
                mark.cell.max_score = new = points[mark.name]
                for kind in ("auto_score", "manual_score"):
                    score = getattr(mark, kind)
                    setattr(mark, kind, score * new / old if old and score is not None else None)
            gradebook.db.commit()
        place = {"notebook": self.name, "assignment": self.name, "db_url": course.database}
        try:
            preprocessors.SaveCells().preprocess(self.handouts["en"], {"nbgrader": place})
        except RuntimeError:
            raise CourseError(
                f"{self.name} has been graded, so its answer, test and read-only cells can be "
                "edited but not added, removed or renamed. Undo that change, and put the new "
                "version under a new name."
            ) from None


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def has_points(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) or utils.is_task(cell)


def is_test(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and utils.is_grade(cell) and not utils.is_solution(cell)

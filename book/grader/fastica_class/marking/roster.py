"""Who has a row, and which of their attempts stands in it. No doubtful attempt replaces another."""

import itertools
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from nbgrader.api import MissingEntry

from ..course.folder import Course, CourseError
from ..course.gradebook import FILE, open_gradebook
from ..intake.names import Owner
from ..intake.submissions import Submission
from . import marks
from .records import Record, label, load_records

OF_A_RUN = ("digest", "language", "reason", "file", "tests", "problems", "notes", "answers")


class Roster:
    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.rows = load_records(course, assignment)

    def enrol(
        self, uploads: list[tuple[Owner, Submission]], overrule: bool
    ) -> list[tuple[Record, Submission]]:
        """Give everyone a row before any is graded, so that an interruption hides nobody."""
        namesakes = Counter(owner.name.casefold() for owner, _ in uploads)
        batch: dict[str, tuple[Record, Submission]] = {}
        for owner, work in uploads:
            if nameless := not owner.name:
                owner = Owner(f"(no name) {work.path}")
            rows = [row for row in self.rows if row.may_be(owner)]
            rows += [row for row in self.rows if row.student in {other.into for other in rows}]
            rows = [row for row in rows if row.id not in batch]
            rows.sort(key=lambda row: (row.removed, row.student != owner.name))
            order = label(work.path, owner.number).order
            row = self._row_for(work, order, rows, overrule, nameless)
            if row and not overrule and not self._stands(work, order, row):
                print(f"Left out, as removed or replaced since: {work.path}")
                continue
            row = row or self._new_row(owner, namesakes[owner.name.casefold()] > 1)
            if nameless and not any(other.into == row.student for other in rows):
                work = replace(work, refusal="no name", reason=work.path)
            self._take(row, work, owner, overrule or order >= row.label.order)
            batch[row.id] = row, work
        for row in self.rows:  # a file that has been given its student's name
            named = [other for other, _ in batch.values() if other.digest == row.digest]
            if row.refusal == "no name" and row.id not in batch and not row.removed and named:
                self._retire(row, named[0].student)
        return list(batch.values())

    def _row_for(
        self, work: Submission, order: int, rows: list[Record], overrule: bool, nameless: bool
    ) -> Record | None:
        """Return the row that these files belong in beyond doubt, if there is one."""
        live = [row for row in rows if not row.removed]
        choices = [
            [row for row in live if row.digest == work.digest],
            live * overrule,
            [row for row in live if order and row.label.order],
            [row for row in rows if work.digest in (row.digest, *row.superseded)],
            [row for row in live if not (row.file or nameless)],
            [] if live else rows,
        ]
        return next(itertools.chain(*choices), None)

    def _stands(self, work: Submission, order: int, row: Record) -> bool:
        if row.digest == work.digest:
            return not row.removed
        if order and row.label.order and order != row.label.order:
            return order > row.label.order
        return work.digest not in row.superseded

    def _new_row(self, owner: Owner, shared: bool) -> Record:
        taken = {row.student.casefold() for row in self.rows}
        same = [row for row in self.rows if owner.number and row.number == owner.number]
        base = owner.name
        if earlier := [row.student for row in same if not row.removed]:
            base = earlier[0]
        elif owner.number not in ("", base) and (shared or base.casefold() in taken):
            base = f"{base} {owner.number}"
        names = itertools.chain([base], (f"{base} - {k}" for k in itertools.count(2)))
        name = next(name for name in names if name.casefold() not in taken)
        self.rows.append(Record(name, owner.number, owner.name, self.course.language))
        return self.rows[-1]

    def _take(self, row: Record, work: Submission, owner: Owner, newest: bool) -> None:
        if row.digest not in ("", work.digest):
            row.superseded.append(row.digest)
            row.history.append(f"{work.path} replaced {row.upload}.")
        if newest and row.number in ("", owner.number):
            row.upload, row.number = work.path, owner.number
        row.digest, row.removed, row.into = work.digest, False, ""
        row.refusal, row.reason = work.refusal or "not graded yet", work.reason
        row.save(self.course, self.assignment)

    def find(self, name: str) -> Record | None:
        names = (name, name.removeprefix("'"))  # as the sheet may show it
        return next((row for row in self.rows if row.student in names and not row.removed), None)

    def remove(self, name: str, into: str = "") -> None:
        """Take a row off the sheet. With ``into``, its work first replaces that row's."""
        if not (row := self.find(name)):
            raise CourseError(f"There is no row {name!r}. Copy it from the sheet's first column.")
        self.course.back_up(self.course.root / FILE)
        if into:
            if not (target := self.find(into)):
                print(f"There was no row {into!r}, so {name!r} is renamed.")
                target = self._new_row(Owner(into), False)
            if target is row or (target.file and not row.file):
                raise CourseError(f"{name!r} has no graded work to put in the place of {into!r}'s.")
            self._move(row, target)
            into = target.student
        self._retire(row, into)

    def _move(self, row: Record, target: Record) -> None:
        target.superseded += [target.digest, *row.superseded]
        target.history += [*row.history, f"Merged with {row.student}."]
        if target.number in ("", row.number):
            target.upload, target.number = row.upload, row.number
        if row.file:
            marks.copy(self.course, self.assignment, row, target)
        for name in OF_A_RUN:
            setattr(target, name, getattr(row, name))
        target.refusal = row.refusal.replace("no name", "not graded yet")
        target.save(self.course, self.assignment)

    def _retire(self, row: Record, into: str) -> None:
        row.removed, row.into, row.file, row.points = True, into, "", {}
        row.save(self.course, self.assignment)
        with open_gradebook(self.course) as gradebook, suppress(MissingEntry):
            gradebook.remove_submission(self.assignment, row.id)
        for step in ("submitted", "feedback"):
            folder = self.course.root / step / row.id / self.assignment
            for path in filter(Path.is_file, list(folder.rglob("*"))):
                self.course.back_up(path)
                path.unlink()

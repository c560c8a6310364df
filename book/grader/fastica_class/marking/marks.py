"""Store what came of a run, in nbgrader's gradebook too, and keep the marks that are there."""

import hashlib
import re
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbgrader.api import Gradebook
from nbgrader.utils import is_task

from ..course.assignment import Assignment, grade_id, has_points, is_test
from ..course.folder import Course, write
from ..intake.notebooks import Cell
from ..intake.submissions import Submission
from ..sandbox.execution import Outcome
from .marking_copy import marking_copy
from .records import Record

MISSING_MODULE = re.compile(r"ModuleNotFoundError: No module named '([\w.]{1,50})'")


class Run(NamedTuple):
    language: str
    cells: list[Cell]
    remarks: list[str]
    outcomes: dict[int, Outcome]


def store(
    course: Course, assignment: Assignment, record: Record, work: Submission, run: Run
) -> None:
    name, cells, points = assignment.name, run.cells, assignment.parts
    copy = nbformat.writes(marking_copy(cells, run.outcomes, run.language)).encode()
    write(course.student_file("autograded", record.id, name, ".ipynb"), copy)

    answers = _answers(cells)
    # An empty answer cell earns 0 unasked only if the answer cannot be anywhere else.
    elsewhere = work.others or any(c.role is None and c.kind != "code" for c in cells)
    scores: dict[str, float | None] = {}
    for index, role in enumerate(cell.role for cell in cells):
        if role and is_test(role):
            scores[grade_id(role)] = points[grade_id(role)] * run.outcomes[index].passed
        elif role and (part := grade_id(role)) in points:
            scores[part] = None if answers[part] or elsewhere or is_task(role) else 0
    digests = {key: hashlib.sha256(text.encode()).hexdigest()[:8] for key, text in answers.items()}
    with course.gradebook() as gradebook:
        _enter(gradebook, name, record, scores, digests)
    record.refusal, record.file, record.language = "", work.path, run.language
    record.tests = assignment.tests
    record.problems, record.notes = _remarks(run, lost=0 in scores.values())
    if work.others:
        record.notes.append(f"Also handed in: {', '.join(work.others[:5])}.")


def _remarks(run: Run, lost: bool) -> tuple[list[str], list[str]]:
    """Return what the sheet should say of a run: statuses, and notes."""
    stops: dict[str, list[str]] = {}
    for index, outcome in run.outcomes.items():
        if outcome.stop:
            stops.setdefault(outcome.stop, []).append(place(run.cells, index))
    problems = list(stops) + ["blank"] * (not any(cell.own for cell in run.cells))
    notes = [f"Stopped ({why}): {', '.join(where)}." for why, where in stops.items()] + run.remarks
    errors = [text for o in run.outcomes.values() for kind, text in o.outputs if kind == "error"]
    if lost and (modules := sorted(set(MISSING_MODULE.findall("".join(errors))))):
        problems.append("missing module")
        notes.append(f"Not installed here: {', '.join(modules[:5])}.")
    return problems, notes


def place(cells: list[Cell], index: int) -> str:
    role = cells[index].role
    return (grade_id(role) if role else "") or f"no. {index + 1}"


def _enter(
    gradebook: Gradebook,
    assignment: str,
    record: Record,
    scores: dict[str, float | None],
    digests: dict[str, str],
) -> Any:
    """Set the automatic scores, and flag each mark whose answer has changed."""
    gradebook.update_or_create_student(record.id)
    with gradebook.db.no_autoflush:  # or SQLAlchemy warns of nbgrader's half-made rows
        gradebook.update_or_create_submission(assignment, record.id)
    notebook = gradebook.find_submission_notebook(assignment, assignment, record.id)
    for mark in notebook.grades:
        mark.auto_score = scores[mark.name]
        if mark.manual_score is None:
            mark.needs_manual_grade = mark.auto_score is None
        elif record.answers.get(mark.name, digests[mark.name]) != digests[mark.name]:
            mark.needs_manual_grade = True
    gradebook.db.commit()
    record.answers = digests
    return notebook


def copy(course: Course, assignment: str, row: Record, target: Record) -> None:
    """Give the target a row's files and scores, and its marks and comments where it has any."""
    for step in ("submitted", "autograded"):
        origin, folder = (course.root / step / one.id / assignment for one in (row, target))
        for path in filter(Path.is_file, origin.rglob("*.*py*")):
            course.publish(folder / path.relative_to(origin), path.read_bytes())
    with course.gradebook() as gradebook:
        source = gradebook.find_submission_notebook(assignment, assignment, row.id)
        old = {mark.name: mark for mark in source.grades}
        scores = {name: mark.auto_score for name, mark in old.items()}
        notebook = _enter(gradebook, assignment, target, scores, row.answers)
        for mark in notebook.grades:
            mark.extra_credit = old[mark.name].extra_credit or mark.extra_credit
            if old[mark.name].manual_score is not None:
                mark.manual_score = old[mark.name].manual_score
                mark.needs_manual_grade = old[mark.name].needs_manual_grade
        comments = {comment.name: comment.manual_comment for comment in source.comments}
        for comment in notebook.comments:
            comment.manual_comment = comments[comment.name] or comment.manual_comment
        gradebook.db.commit()


def _answers(cells: list[Cell]) -> dict[str, str]:
    """Return what the student wrote for each part: in its cells, and in added ones beside them."""
    found: dict[str, str] = {}
    text, part, checked = "", None, False
    for cell in cells:
        own = cell.source + repr(cell.attachments) if cell.own else ""
        if cell.role is None and part and checked:
            continue  # an experiment after a check is not an answer
        if cell.role is None and part:
            found[part] += own
        elif cell.role and has_points(cell.role):
            part, checked = grade_id(cell.role), is_test(cell.role)
            found[part], text = text + own, ""
        else:
            text, part = text + own, None
    return found

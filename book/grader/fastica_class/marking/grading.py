"""Grade a batch of submissions, several at a time, and store each result as it comes."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from queue import LifoQueue

import nbformat

from fastica_ref.classroom.judging import SEED_VARIABLE

from ..course.assignment import Assignment
from ..course.folder import Course, CourseError
from ..intake.archives import Entry
from ..intake.names import Owner
from ..intake.notebooks import Cell, parse
from ..intake.submissions import Submission, choose
from ..intake.template import Template, language_of
from ..sandbox.execution import Limits, Session
from . import marks
from .marks import Run
from .roster import Roster
from .trials import run_tests


def grade(
    course: Course,
    assignment: Assignment,
    uploads: list[tuple[Owner, list[Entry]]],
    limits: Limits,
    jobs: int,
    overrule: bool,
    in_place: bool,
) -> None:
    """``in_place`` says that the files are those that the course keeps in ``submitted``."""
    seed = {SEED_VARIABLE: str(course.secret(assignment.name))}
    judges = [Session(limits, assignment.data, **seed) for _ in range(jobs)]
    idle = LifoQueue[Session]()
    for judge in judges:  # each serves many submissions, and starts when it is first needed
        idle.put(judge)

    def work(submission: Submission) -> Run:
        language = language_of(submission.cells, course.language)
        cells, remarks = Template(assignment, language).arrange(submission.cells)
        for name, code in submission.helpers.items():  # as a cell, so that the marker sees it too
            source = code.decode("utf-8-sig", "replace").strip("\n") or "pass"
            cells.insert(0, Cell("code", f"%%writefile {name}\n{source}"))
            if folder := name.rpartition("/")[0]:
                cells.insert(0, Cell("code", f"import os; os.makedirs({folder!r}, exist_ok=True)"))
        judge = idle.get()
        try:
            return Run(language, cells, remarks, run_tests(cells, assignment, language, judge))
        except BaseException:
            judge.close()
            raise
        finally:
            idle.put(judge)

    pool = ThreadPoolExecutor(jobs)
    try:
        print(f"Testing the master of {assignment.name}", flush=True)
        content = nbformat.writes(assignment.masters["en"]).encode()
        master = pool.submit(work, Submission("", content, parse(content, "")))
        templates = _templates(course, assignment)
        chosen = [(owner, choose(files, assignment.name, templates)) for owner, files in uploads]
        _require_a_pass(master.result(), course.master(assignment.name))
        assignment.register(course)
        batch = Roster(course, assignment.name).enrol(chosen, overrule or in_place)
        for record in (record for record, one in batch if one.refusal):
            print(f"{record.student}: {record.refusal}", flush=True)
        futures = {
            pool.submit(work, one): (record, one) for record, one in batch if not one.refusal
        }
        for count, future in enumerate(as_completed(futures), start=1):
            record, submission = futures[future]
            try:
                if not in_place:
                    kept = course.student_file("submitted", record.id, assignment.name, ".ipynb")
                    for name, data in {kept.name: submission.content, **submission.helpers}.items():
                        course.publish(kept.parent / name, data)
                marks.store(course, assignment, record, submission, future.result())
            except Exception as error:  # whatever one submission does, the rest are graded
                record.refusal, record.reason = "grader error", f"{error!r:.300}"
            record.save(course, assignment.name)
            news = record.refusal or ", ".join(record.problems) or "graded"
            print(f"[{count}/{len(futures)}] {record.student}: {news}", flush=True)
    finally:
        limits.cancelled.set()
        pool.shutdown(cancel_futures=True)
        for judge in judges:
            judge.close()


def _templates(course: Course, assignment: Assignment) -> dict[str, Template]:
    templates = {assignment.name: Template(assignment)}
    for name in set(course.assignments()) - {assignment.name}:
        with suppress(CourseError):  # next week's unfinished master is no reason to stop
            templates[name] = Template(Assignment.load(course, name))
    return templates


def _require_a_pass(master: Run, path: Path) -> None:
    """A broken test, or a limit that is too tight, must not be charged to the whole class."""
    for index, outcome in master.outcomes.items():
        if not outcome.passed:
            errors = [text for kind, text in outcome.outputs if kind == "error"]
            raise CourseError(
                f"Nothing was graded: the cell {marks.place(master.cells, index)} of {path} "
                f"fails with the master's own answers. {outcome.stop or errors[-1]}"
            )

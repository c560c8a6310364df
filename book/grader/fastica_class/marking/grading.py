"""Grade a batch of submissions, several at a time, and store each result as it comes."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from queue import LifoQueue

import nbformat

from ..course.assignment import Assignment
from ..course.folder import Course, CourseError
from ..course.gradebook import register
from ..intake.archives import Entry
from ..intake.names import Owner
from ..intake.notebooks import Cell, parse
from ..intake.submissions import Submission, choose
from ..intake.template import Template, language_of
from ..sandbox.execution import Limits
from . import marks
from .judge import Judge, Repeat, repeats
from .roster import Roster
from .trials import Trial


def try_master(course: Course, assignment: Assignment, limits: Limits) -> dict[str, Repeat]:
    """A broken test, or a limit that is too tight, must not be charged to the whole class."""
    print(f"Testing the master of {assignment.name}", flush=True)
    written = parse(nbformat.writes(assignment.masters["en"]).encode(), "")
    cells, _ = Template(assignment).arrange(written)
    with Judge(limits, assignment, course.secret(assignment.name), repeats(assignment)) as judge:
        Trial(cells, "en", judge).calibrate()
        run = marks.Run("en", [], *Trial(cells, "en", judge).run())
    for place, outcome in run.places():
        if not outcome.passed:
            raise CourseError(
                f"The cell {place} of {course.master(assignment.name)} fails with the master's "
                f"own answers. {outcome.stop or outcome.message}"
            )
    return judge.tests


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
    tests, name = try_master(course, assignment, limits), assignment.name
    register(course, assignment)
    templates = _templates(course, assignment)
    chosen = [(owner, choose(files, name, templates)) for owner, files in uploads]
    batch = Roster(course, name).enrol(chosen, overrule or in_place)
    for record in (record for record, one in batch if one.refusal):
        print(f"{record.student}: {record.refusal}", flush=True)
    idle = LifoQueue[Judge]()
    for _ in range(jobs):  # each starts when it is first needed
        idle.put(Judge(limits, assignment, course.secret(name), tests))

    def work(submission: Submission) -> marks.Run:
        language = language_of(submission.cells, course.language)
        cells, remarks = Template(assignment, language).arrange(submission.cells)
        judge = idle.get()
        try:
            found = Trial(_helper_cells(submission) + cells, language, judge).run()
        except BaseException:
            judge.close()
            raise
        finally:
            idle.put(judge)
        return marks.Run(language, remarks, *found)

    pool = ThreadPoolExecutor(jobs)
    try:
        futures = {pool.submit(work, one): (row, one) for row, one in batch if not one.refusal}
        for count, future in enumerate(as_completed(futures), start=1):
            record, submission = futures[future]
            try:
                kept = course.student_file("submitted", record.id, name, ".ipynb")
                files = {kept.name: submission.content, **submission.helpers}
                for file, content in () if in_place else files.items():
                    course.publish(kept.parent / file, content)
                marks.store(course, assignment, record, submission, future.result())
            except CourseError:
                raise
            except Exception as error:  # whatever one submission does, the rest are graded
                record.refusal, record.reason = "grader error", f"{error!r:.300}"
            record.save(course, name)
            news = record.refusal or ", ".join(record.problems) or "graded"
            print(f"[{count}/{len(futures)}] {record.student}: {news}", flush=True)
    finally:
        limits.cancelled.set()
        pool.shutdown(cancel_futures=True)
        for judge in idle.queue:
            judge.close()


def _helper_cells(submission: Submission) -> list[Cell]:
    """Return cells that write the student's modules, so that the marker sees them too."""
    sources = []
    for name, code in submission.helpers.items():
        if folder := name.rpartition("/")[0]:
            sources.append(f"import os; os.makedirs({folder!r}, exist_ok=True)")
        source = code.decode("utf-8-sig", "replace").strip("\n") or "pass"
        sources.append(f"%%writefile {name}\n{source}")
    return [Cell("code", source) for source in sources]


def _templates(course: Course, assignment: Assignment) -> dict[str, Template]:
    templates = {assignment.name: Template(assignment)}
    for name in set(course.assignments()) - {assignment.name}:
        with suppress(CourseError):  # next week's unfinished master is no reason to stop
            templates[name] = Template(Assignment.load(course, name))
    return templates

"""What each command does, once it has the course to itself."""

from argparse import Namespace
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from .course import buttons, originals
from .course.assignment import Assignment
from .course.folder import Course, CourseError
from .course.gradebook import register
from .course.release import gather, hand_out, is_the_books
from .course.wheel import PACKAGE, build_wheel
from .intake import archives, names
from .marking import grading
from .marking.migration import migrate
from .marking.roster import Roster
from .reports import feedback, sheet, worksheet
from .reports.export import write_upload
from .sandbox import isolation
from .sandbox.execution import Limits


def run(options: Namespace) -> None:
    if options.course.resolve().is_relative_to(PACKAGE):
        raise CourseError("A course inside fastica_ref would be packed into the students' wheel.")
    course = (Course.create if options.command == "release" else Course.open)(options.course)
    with course.lock(f"{options.command} {vars(options).get('assignment', '')}".strip()):
        course = migrate(course)
        buttons.switch_off(course)
        COMMANDS[options.command](course, options)


def release(course: Course, options: Namespace) -> None:
    course = replace(course, language=options.language or course.language)
    course.save()
    # The master is the instructor's own code, so a sandbox only makes its test more faithful.
    limits = Limits(options.time_limit, options.memory_limit, not isolation.obstacle([]))
    with TemporaryDirectory() as scratch:
        wheel = build_wheel(Path(scratch))
        for assignment in gather(course):
            if not is_the_books(course.master(assignment.name)):  # the book tests its own
                grading.try_master(course, assignment, limits)
            register(course, assignment)
            hand_out(course, assignment, wheel)
    print("Give students each folder as it is: the notebook needs the wheel beside it.")


def grade(course: Course, options: Namespace) -> None:
    assignment, source = Assignment.load(course, options.assignment), options.submissions.resolve()
    sheet.rows(course, assignment)  # records the scores as they were
    if course.root.is_relative_to(source):
        raise CourseError(f"{source} holds the course itself. Give the submissions.")
    entries = archives.entries(source, options.encoding)
    if not (uploads := names.owners(entries, course.assignments(), source.stem, options.platform)):
        raise CourseError(f"There are no submissions in {source}.")
    limits = Limits(options.time_limit, options.memory_limit, not options.no_isolation)
    if limits.isolated and (why := isolation.obstacle([course.root, source, originals.masters()])):
        raise CourseError(why)
    in_place = source.is_relative_to(course.root / "submitted")
    grading.grade(course, assignment, uploads, limits, options.jobs, options.replace, in_place)
    for row in _publish(course, assignment):
        if row.record.refusal == "grader error":
            raise CourseError(f"Grading failed for {row.record.student}: {row.record.reason}")


def report(course: Course, options: Namespace) -> None:
    _publish(course, _graded(course, options))


def remove(course: Course, options: Namespace) -> None:
    assignment = _graded(course, options)
    Roster(course, assignment.name).remove(options.row, vars(options).get("into", ""))
    _publish(course, assignment)


def export(course: Course, options: Namespace) -> None:
    assignment = _graded(course, options)
    downloaded = worksheet.read(options.sheet, assignment.name, options.column, options.encoding)
    rows = _publish(course, assignment)
    write_upload(course, assignment, rows, downloaded, options.scale, options.pending)


def _graded(course: Course, options: Namespace) -> Assignment:
    assignment = Assignment.load(course, options.assignment)
    if not sheet.rows(course, assignment):  # also records the scores as they were
        raise CourseError(f"Nothing has been graded for {assignment.name} yet.")
    register(course, assignment)
    return assignment


def _publish(course: Course, assignment: Assignment) -> list[sheet.Row]:
    rows, name = sheet.rows(course, assignment), assignment.name
    course.publish(path := course.root / "grades" / f"{name}.csv", sheet.sheet(assignment, rows))
    for row in rows:
        page = course.student_file("feedback", row.record.id, name, ".html")
        course.publish(page, feedback.page(course, assignment, row))
    counts = Counter(status for row in rows for status in row.status or ["ok"])
    print("Status:", ", ".join(f"{count} {status}" for status, count in counts.most_common()))
    print("Sheet:", path)
    print("Feedback:", course.student_file("feedback", "<student>", name, ".html"))
    return rows


COMMANDS = {c.__name__: c for c in (release, grade, report, remove, export)} | {"merge": remove}

"""The ``fastica-class`` command."""

import argparse
import codecs
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from fastica_ref._languages import LANGUAGES


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    try:
        from . import commands
    except ModuleNotFoundError as error:
        return _refuse(f'{error}. In the root of the clone, run: pip install ".[classroom]"')
    try:
        commands.run(options)
    except (commands.CourseError, OSError) as error:
        return _refuse(str(error))
    except KeyboardInterrupt:
        _refuse("Interrupted. Nothing is lost: run the same command again.")
        return 130
    return 0


def _refuse(message: str) -> int:
    print(f"fastica-class: {message}", file=sys.stderr)
    return 1


def _positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**7:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 9999999")
    return int(text)


def _stem(path: str) -> str:
    return Path(path).name.removesuffix(".ipynb")


def _encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError as error:
        raise argparse.ArgumentTypeError(error) from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("fastica-class", description="Hand out and grade assignments.")
    commands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, meaning: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=meaning, description=meaning)
        command.add_argument("course", type=Path, metavar="COURSE", help="the course's folder")
        if name != "release":
            command.add_argument("assignment", type=_stem, metavar="ASSIGNMENT", help="its name")
        return command

    release = add("release", "test the masters, and write the students' notebooks")
    grade = add("grade", "run submissions, then write the sheet and feedback")
    add("report", "bring marks into the sheet and feedback")
    merge = add("merge", "put ROW's work in the place of INTO's, or rename ROW")
    remove = add("remove", "take a row off the sheet")
    export = add("export", "write grades and feedback for Canvas or Moodle")
    release.add_argument("--language", choices=list(LANGUAGES), help="default: as last time, or en")
    for command, name in ((merge, "row"), (merge, "into"), (remove, "row")):
        command.add_argument(name, metavar=name.upper(), help="as the sheet's first column has it")
    export.add_argument("sheet", type=Path, metavar="SHEET", help="the CSV that you downloaded")
    export.add_argument("--column", metavar="HEADER", help="the column that takes the grades")
    for command, what in ((grade, "the names of the files"), (export, "the sheet")):
        command.add_argument("--encoding", type=_encoding, help=f"of {what}, such as gbk")
    platforms = ["canvas", "moodle", "blackboard", "brightspace", "none"]
    grade.add_argument("--platform", choices=platforms, help="default: as the names suggest")
    grade.add_argument("submissions", type=Path, metavar="SUBMISSIONS", help="a folder or a zip")
    for flag, unit, default, meaning in (
        ("--time-limit", "SECONDS", 20, "processor time for one cell"),
        ("--memory-limit", "MB", 2048, "memory for one submission"),
        # More than the cores, so that an endless loop does not keep the rest from starting.
        ("--jobs", "N", min(4, 2 * (os.cpu_count() or 1)), "submissions to run at a time"),
    ):
        meaning += " (default: %(default)s)"
        for command in [grade] if flag == "--jobs" else [grade, release]:
            command.add_argument(flag, type=_positive, metavar=unit, default=default, help=meaning)
    for command, flag, meaning in (
        (grade, "--replace", "let these files stand, whatever was graded before"),
        (grade, "--no-isolation", "let students' code run with all your rights"),
        (export, "--scale", "scale the scores to the platform's maximum"),
        (export, "--pending", "also return totals whose marking is unfinished"),
    ):
        command.add_argument(flag, action="store_true", help=meaning)
    return parser


if __name__ == "__main__":
    sys.exit(main())

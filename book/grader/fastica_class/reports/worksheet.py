"""A gradebook downloaded from Canvas, or a grading worksheet from Moodle in any language."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from ..course.folder import CourseError

NUMBER = re.compile(r"\d+([.,]\d+)?")
PARTICIPANT = re.compile(r"\D+?(\d+)")


@dataclass
class Worksheet:
    platform: str
    lines: list[list[str]]  # all of it, as text
    students: dict[str, list[str]]  # their lines, by the platform's id
    column: int  # of the grade
    names: slice  # the columns that say who a student is
    maximum: str
    encoding: str

    def content(self) -> bytes:
        """Both importers read UTF-8 with commas."""
        csv.writer(file := io.StringIO()).writerows(self.lines)
        return file.getvalue().encode(self.encoding)


def read(path: Path, assignment: str, column: str | None, encoding: str | None) -> Worksheet:
    try:
        text = path.read_bytes().decode(encoding or "utf-8")
        first = text.partition("\n")[0]
        file = io.StringIO(text.removeprefix("\ufeff"), newline="")
        lines = list(csv.reader(file, delimiter=max(",;\t", key=first.count), strict=True))
    except (UnicodeError, csv.Error):
        raise CourseError(
            f"{path} is not CSV in {encoding or 'UTF-8'}. Give the CSV as it was downloaded, "
            "not a workbook, or add --encoding."
        ) from None
    lines = [line for line in lines if "".join(line).strip()] or [[]]
    header, *body = lines
    heads = [name.strip() for name in header]
    canvas = heads[:2] == ["Student", "ID"] or heads[:3] == ["LastName", "FirstName", "ID"]
    odd = [line for line in body if not PARTICIPANT.fullmatch(line[0].strip())]
    if not canvas and (odd or not body):
        raise CourseError(
            f"Give {path} as it was downloaded. Canvas's gradebook begins with Student, ID. In "
            "Moodle's worksheet each row after the header begins like Participant 11. Here it "
            f"begins with {header[:2]}, and a row with {(odd or [header])[0][:1]}."
        )
    if uneven := [line for line in body if len(line) != len(header)]:
        raise CourseError(f"In {path}, the row of {uneven[0][0]!r} does not fit the header.")
    if canvas:
        people = [(line[heads.index("ID")].strip(), line) for line in body]
        points = [line for key, line in people if not key and any(map(NUMBER.search, line))]
        possible = points[0] if points else [""] * len(header)  # the row Points Possible
        people = [(key, line) for key, line in people if key]
        offered = [k for k, name in enumerate(heads) if re.search(r"\(\d+\)$", name)]
        titles = {k: squash(heads[k].rpartition("(")[0]) for k in offered}
        # Any other title is a guess, which must have nothing to overwrite.
        empty = [k for k in offered if not any(line[k].strip() for _, line in people)]
        named = re.compile(rf"{squash(assignment)}(?!\d)")
        fits = [k for k in offered if titles[k] == squash(assignment)] or [
            k for k in empty if len(offered) == 1 or named.search(titles[k])
        ]
    else:  # headers are translated, but the maximum always follows the grade
        people = [(re.sub(r"\D", "", line[0]), line) for line in body]
        possible, offered = [*body[0][1:], ""], list(range(2, len(header) - 1))
        fits = [
            k
            for k in offered
            if all(
                line[k + 1] == possible[k] and NUMBER.fullmatch(possible[k].strip())
                for line in body
            )
            and all(NUMBER.fullmatch(line[k].strip() or "0") for line in body)
        ][-1:]
    if column:
        fits = [k for k in offered if column in (heads[k], heads[k].rpartition(" (")[0])]
    if len(fits) != 1:
        listed = ", ".join(repr(heads[k]) for k in offered) or "no column for grades"
        raise CourseError(f"Say with --column which takes the grades. {path} has {listed}.")
    if len(dict(people)) < len(people):
        raise CourseError(f"{path} lists a student twice. Download it again.")
    platform, names = ("canvas", slice(offered[0])) if canvas else ("moodle", slice(fits[0]))
    marked = "utf-8-sig" if text.startswith("\ufeff") else "utf-8"
    return Worksheet(
        platform, lines, dict(people), fits[0], names, possible[fits[0]].strip(), marked
    )


def squash(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())

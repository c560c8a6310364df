"""What a student gets back: a page, or a notebook where the platform allows nothing else."""

from pathlib import Path
from typing import Any

import jinja2
import nbformat

from fastica_ref.classroom.hints import hint

from ..course.assignment import Assignment, grade_id
from ..course.buttons import ANSWERS_STYLE
from ..course.folder import Course
from ..course.handouts import KERNELSPEC
from ..marking import markup
from .sheet import Row, number, why

PAGE = jinja2.Template(
    Path(__file__).with_name("feedback.html").read_text("utf-8"), autoescape=True
)


def page(course: Course, assignment: Assignment, row: Row) -> bytes:
    return PAGE.render(_content(course, assignment, row)).encode()


def notebook(course: Course, assignment: Assignment, row: Row) -> bytes:
    """Jupyter drops MathML, so prose goes back as Markdown. There is nothing to run."""
    content = _content(course, assignment, row)

    def block(name: str, **values: Any) -> str:
        return "".join(PAGE.blocks[name](PAGE.new_context(content | values))).strip()

    sources = [block("summary")]
    for part, cell, comment in content["cells"]:
        sources += [cell.metadata.get("markdown", cell.source)]
        sources += [
            f"**{content['say']('comment')}**\n\n{comment}" * bool(comment),
            block("mark", part=part),
        ]
    cells = [
        nbformat.v4.new_markdown_cell(text, id=f"c{k}") for k, text in enumerate(sources) if text
    ]
    return nbformat.writes(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})
    ).encode()


def _content(course: Course, assignment: Assignment, row: Row) -> dict[str, Any]:
    record, most = row.record, assignment.parts
    path = course.student_file("autograded", record.id, assignment.name, ".ipynb")
    cells = nbformat.read(path, as_version=4).cells if record.file else []
    pending = hint("pending", record.language)
    return {
        "record": record,
        "style": ANSWERS_STYLE.read_text("utf-8"),
        "assignment": assignment.name,
        "say": lambda key: hint(key, record.language),
        "markdown": markup.markdown,
        "why": record.refusal and why(record, record.language),
        "cells": [(grade_id(cell), cell, row.comments.get(grade_id(cell), "")) for cell in cells],
        "titles": assignment.titles(record.language),
        "marks": {
            p: f"{number(row.points[p], pending)} / {number(most[p])}" for p in most if row.points
        },
        "total": f"{number(row.score)} / {number(sum(most.values()))}",
        "pending": "pending" in row.status,
    }

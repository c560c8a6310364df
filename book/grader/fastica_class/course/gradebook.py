"""nbgrader's gradebook, and its record of an assignment's parts."""

import os
import sqlite3
from typing import Any

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader.api import Gradebook
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.preprocessors import SaveCells
from sqlalchemy import create_engine, event
from sqlalchemy.engine import Engine

from .assignment import Assignment
from .folder import Course, CourseError

FILE = "gradebook.db"


@event.listens_for(Engine, "handle_error")
def _name_the_cause(context: Any) -> None:
    """Speak before nbgrader does, which logs the SQL of a full disk and calls the entry invalid."""
    error = context.original_exception
    if type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError):
        raise CourseError(
            f"{context.engine.url.database} cannot be used: {error}. The marks in it are as they "
            "were. Put that right, and run the same command again."
        )


def open_gradebook(course: Course) -> Gradebook:
    path = course.root / FILE
    if not path.exists():  # nbgrader would stamp a new one with alembic, which may be off the PATH
        draft = path.with_name(f".{FILE}.part")
        draft.unlink(missing_ok=True)
        engine = create_engine(f"sqlite:///{draft}")
        with engine.begin() as connection:
            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
        engine.dispose()
        Gradebook(f"sqlite:///{draft}").close()
        os.replace(draft, path)
    return Gradebook(f"sqlite:///{path}")


def register(course: Course, assignment: Assignment) -> None:
    """Enter the parts and their points. Marks keep their share of a part."""
    name, points = assignment.name, assignment.parts
    with open_gradebook(course) as gradebook:
        work = gradebook.update_or_create_assignment(name).submissions
        marks = [mark for one in work for notebook in one.notebooks for mark in notebook.grades]
        stale = {m: m.max_score for m in marks if points.get(m.name, m.max_score) != m.max_score}
        if stale:
            course.back_up(course.root / FILE)
            print(f"The points of {name} have changed. Marks are scaled with them.")
        for mark, old in stale.items():
            mark.cell.max_score = new = points[mark.name]
            for kind in ("auto_score", "manual_score"):
                score = getattr(mark, kind)
                setattr(mark, kind, score * new / old if old and score is not None else None)
        gradebook.db.commit()
    place = {"notebook": name, "assignment": name, "db_url": f"sqlite:///{course.root / FILE}"}
    try:
        SaveCells().preprocess(assignment.handouts["en"], {"nbgrader": place})
    except RuntimeError:
        raise CourseError(
            f"{name} has been graded, so its answer, test and read-only cells can be edited but "
            "not added, removed or renamed. Undo that change, and put the new version under a "
            "new name."
        ) from None

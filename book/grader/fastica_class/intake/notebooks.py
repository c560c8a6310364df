"""Read a student's notebook."""

import json
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from ..course.assignment import grade_id, is_test
from .archives import Unusable

MOST_CELLS = 1000


@dataclass(frozen=True)
class Cell:
    """A cell to run or to show. Stored outputs are never read."""

    kind: str
    source: str
    labels: tuple[str, ...] = ()  # by which an editor may have left it recognizable
    attachments: dict[str, Any] = field(default_factory=dict)
    role: NotebookNode | None = None  # the handout's cell that it stands for
    own: bool = True  # written by the student

    @property
    def key(self) -> str:
        return self.role.id if self.role else ""

    @property
    def part(self) -> str:
        return grade_id(self.role) if self.role else ""

    @property
    def is_answer(self) -> bool:
        return bool(self.role and is_solution(self.role))

    @property
    def is_test(self) -> bool:
        return bool(self.role and is_test(self.role))


def parse(content: bytes, path: str) -> list[Cell]:
    """Read a notebook without nbformat's validation, which some editors' files fail."""
    try:
        stored = json.loads(content)["cells"]
        if len(stored) > MOST_CELLS:
            raise Unusable("too large", f"{path} > {MOST_CELLS} cells")
        return [_cell(cell) for cell in stored]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise Unusable("corrupt", path) from None


def _cell(stored: dict[str, Any]) -> Cell:
    metadata = stored.get("metadata") or {}
    labels = [
        (metadata.get("nbgrader") or {}).get("grade_id"),
        stored.get("id"),
        metadata.get("id"),
    ]
    source = "".join(stored.get("source", "")).replace("\r\n", "\n")
    return Cell(
        "code" if stored["cell_type"] == "code" else "markdown",
        source.encode(errors="replace").decode(),
        tuple(label for label in labels if isinstance(label, str)),
        dict(stored.get("attachments") or {}),
    )

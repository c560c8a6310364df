"""Turn a notebook's lab cell into what scripts/labs makes an editor of."""

import re

from fastica_ref.classroom.labs.syllabus import LABS

from .scripts import embedded, words_for

# The page supplies the imports and the call itself, so its editor holds only the functions.
CELL = re.compile(r"(?s).*?^(def .*?)\s+^run_lab\((\d+), [\w, ]+\)", re.MULTILINE)


def parts(source: str) -> tuple[int, str]:
    """Return the number of a lab cell, and the functions that its reader starts from."""
    if not (match := CELL.fullmatch(source)):
        raise ValueError(f"A lab cell is imports, functions, and a call of run_lab. Not:\n{source}")
    return int(match[2]), match[1]


def markup(source: str, words: dict[str, str], language: str) -> str:
    """Return a lab as Markdown. On disk and in print, its code is all that shows."""
    number, starter = parts(source)
    data = {
        "lab": number,
        "all": list(LABS),
        "starter": starter,
        "language": language,
        "words": words_for(words, "lab_"),
    }
    return f'<div class="lab">{embedded(data)}\n\n```python\n{starter}\n```\n\n</div>'

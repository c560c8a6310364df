"""Put a movable figure into a page."""

import re
from typing import Any

from ..movable import states
from .scripts import embedded

Settings = dict[str, str | int]


def markup(
    kind: str,
    words: dict[str, str],
    controls: Settings | None = None,
    fixed: Settings | None = None,
) -> str:
    """Return the element that scripts/figures turns into a figure.

    ``controls`` sets some controls by name, and ``fixed`` sets others and hides them.
    """
    others = ("lab_", "cell_", "page_", "theme_")
    words = {key: text for key, text in words.items() if not key.startswith(others)}
    data: dict[str, Any] = {"words": words, "controls": controls or {}, "fixed": fixed or {}}
    content = embedded(data | _only(states(kind), {*data["fixed"].values()}))
    return f'<div class="movable" data-kind="{kind}">{content}</div>'


def _only(states: Any, chosen: set[object]) -> Any:
    """Leave out the states that a hidden menu would have led to."""
    if not isinstance(states, dict):
        return states
    kept = [key for key in states if key in chosen] or states
    return {key: _only(states[key], chosen) for key in kept}


def in_page(text: str, words: dict[str, str]) -> str:
    """Put a figure wherever a Markdown page says ``<!--movable:KIND-->``."""
    return re.sub(r"^<!--movable:(\w+)-->$", lambda m: markup(m[1], words), text, flags=re.M)

"""Take back what a cell did, so that running it again gives what a run from the top would."""

import copy
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from operator import setitem
from typing import Any

import numpy as np


def remember(names: dict[str, Any], source: str) -> list[Callable[[], None]]:
    """Return the steps that restore all names, and the contents of what the cell can change.

    That is taken to be what it names, and the random generators, which its functions may use.
    """
    words = set(re.findall(r"\w+", source))
    within_reach = [
        value
        for name, value in names.items()
        if name in words or isinstance(value, np.random.Generator)
    ]
    return [partial(_refill, names, dict(names)), *_contents(within_reach, set())]


def _contents(value: Any, seen: set[int]) -> Iterator[Callable[[], None]]:
    if isinstance(value, np.random.Generator):
        yield partial(setattr, value.bit_generator, "state", value.bit_generator.state)
    elif isinstance(value, np.ndarray) and value.flags.writeable:
        yield partial(_rewrite, value, value.copy())
    elif isinstance(value, list | tuple | dict | set) and id(value) not in seen:
        seen.add(id(value))
        if isinstance(value, list):
            yield partial(setitem, value, slice(None), value[:])
        elif not isinstance(value, tuple):
            yield partial(_refill, value, copy.copy(value))
        for item in value.values() if isinstance(value, dict) else value:
            yield from _contents(item, seen)


def _refill(container: Any, contents: Any) -> None:
    container.clear()
    container.update(contents)


def _rewrite(array: np.ndarray, contents: np.ndarray) -> None:
    with suppress(ValueError):  # the cell has reshaped or frozen it
        array[...] = contents

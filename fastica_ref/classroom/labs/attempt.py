"""One run of a reader's functions: what they drew and played, and the verdict on them."""

import ast
import html
import inspect
import sys
import textwrap
import traceback
from collections.abc import Callable, Collection, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..._types import Array
from ..cells.results import data_address
from ..hints import Mistake, hint
from ..judging import Answer, call, contrasted, numbers, require
from ..streams import Silence
from . import model

# What a reader's function may call in the package, without borrowing its answer.
ALLOWED: list[Answer] = [f for _, f in inspect.getmembers(model, inspect.isfunction)]


@dataclass
class Report:
    """What a lab shows. Pictures and sounds are pairs of a label and a data address."""

    key: str
    message: str
    traceback: str = ""
    pictures: list[tuple[str, str]] = field(default_factory=list)
    sounds: list[list[tuple[str, str]]] = field(default_factory=list)  # a list for each step

    def __repr__(self) -> str:
        return f"{self.message}\n{self.traceback}".strip()

    def _repr_html_(self) -> str | None:
        if not self.pictures:
            return None
        parts = [f"<p><b>{html.escape(self.message)}</b></p>"]
        parts += [f"<pre>{html.escape(self.traceback)}</pre>"] * bool(self.traceback)
        parts += [f'<img alt="{html.escape(name)}" src="{data}">' for name, data in self.pictures]
        for step in self.sounds:
            labels = html.escape(" | ".join(name for name, _ in step))
            players = "".join(f'<audio controls src="{data}"></audio>' for _, data in step)
            state = "open" if step is self.sounds[-1] else ""
            parts.append(f"<details {state}><summary>{labels}</summary>{players}</details>")
        return "".join(parts)


class Attempt:
    """What a judge works with: the reader's functions, and room for pictures and sounds."""

    def __init__(self, functions: Mapping[str, Answer], own: Collection[str]) -> None:
        self.functions = functions
        self.pictures: list[Any] = []
        self.sounds: list[dict[str, bytes]] = []
        self._unheard, self._stdout = set(own), sys.stdout

    def ask(self, name: str, *arguments: Any) -> Any:
        """Call a function. Only its first call may print: a judge makes hundreds."""
        speaks = name in self._unheard
        self._unheard.discard(name)
        with redirect_stdout(self._stdout if speaks else Silence()):
            return call(self.functions[name], *arguments, may_use=ALLOWED, read_only=True)


def array(result: Any, shape: tuple[int, ...], not_finite: str = "not-finite") -> Array:
    """Return the numbers in a result that later labs will use as it is, and so must be an array."""
    values = numbers(result, shape, not_finite)
    require(type(result) is np.ndarray and result.dtype.kind in "bif", "lab-not-array")
    if result.shape != shape:
        raise Mistake("wrong-shape", contrasted(result.shape, shape))
    return values


def judged(
    judge: Callable[[Attempt], None], functions: Mapping[str, Answer], own: Collection[str]
) -> Report:
    """Run a judge on the functions, of which ``own`` names those that this lab asks for."""
    attempt = Attempt(functions, own)
    try:
        with redirect_stdout(Silence()), np.errstate(all="ignore"):  # the verdict names a NaN
            judge(attempt)
        report = Report("lab-passed", hint("lab-passed"))
    except Exception as error:
        if any(_has_blank(functions[name]) for name in own):
            report = Report("lab-blank", hint("lab-blank"))
        else:
            files = {function.__code__.co_filename for function in functions.values()}
            report = failure(error, [file for file in files if not file.startswith(model.__file__)])
    report.pictures = [
        (picture.title, data_address("image/svg+xml", picture.svg().encode()))
        for picture in attempt.pictures
    ]
    report.sounds = [
        [(name, data_address("audio/wav", wav)) for name, wav in step.items()]
        for step in attempt.sounds
    ]
    return report


def failure(error: BaseException, files: Collection[str]) -> Report:
    """Return the hint for an error, with the lines of its traceback that lie in these files."""
    key = error.key if isinstance(error, Mistake) else "lab-raised"
    cause = (error.__context__ or error) if isinstance(error, Mistake) else error
    frames = [f for f in traceback.extract_tb(cause.__traceback__) if f.filename in files]
    if isinstance(error, Mistake) and (cause is error or not frames):
        return Report(key, str(error))
    key = key if key == "shapes-clash" else "lab-raised"
    lines = traceback.format_list(frames) + traceback.format_exception_only(cause)
    return Report(key, hint(key), "".join(lines).rstrip())


def _has_blank(function: Answer) -> bool:
    """Whether ``...`` still stands for a value. In an index it is NumPy's own."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, SyntaxError):  # typed at a prompt, say, and so no lab's cell
        return False
    values = [node.value for node in ast.walk(tree) if isinstance(node, ast.Assign | ast.Return)]
    values += [node.test for node in ast.walk(tree) if isinstance(node, ast.If)]
    return any(isinstance(value, ast.Constant) and value.value is ... for value in values)

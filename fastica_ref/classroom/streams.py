"""Where a reader's printing and warnings go in a page, and why no input comes."""

import io
import traceback
from collections.abc import Callable, Iterable
from typing import NoReturn

from .hints import Mistake, hint

MOST_CHARACTERS = 100_000  # some thousands of lines, which a phone still lays out at once


class Flood(BaseException):
    """Too much was printed. It is no Exception, so that a reader's ``except`` lets it through."""


class Output(io.StringIO):
    """Hands on text at once, so that what came before an endless loop is seen."""

    def __init__(self, emit: Callable[[str], None]) -> None:
        super().__init__()
        self.emit, self.room = emit, MOST_CHARACTERS

    def write(self, text: str) -> int:
        if text and self.room > 0:
            self.emit(text[: self.room])
        self.room -= len(text)
        if self.room < 0:
            raise Flood
        return len(text)


def readers_lines(frames: Iterable[traceback.FrameSummary]) -> list[str]:
    """Return the number and the code of each frame that lies in a cell or a lab."""
    own = (frame for frame in frames if frame.filename.startswith(("In [", "Lab ")))
    return [f"{hint('line')} {frame.lineno}: {frame.line}\n" for frame in own]


def show_warning(message: Warning | str, *_: object) -> None:
    """Print a warning under the reader's line that led to it, with no file's name."""
    print(*readers_lines(traceback.extract_stack())[-1:], f"{hint('warning')} {message}", sep="")


def no_input(prompt: object = "") -> NoReturn:
    raise Mistake("no-keyboard")


class Silence(io.StringIO):
    """Drops what is written."""

    def write(self, text: str) -> int:
        return len(text)

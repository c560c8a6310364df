"""Where a reader's printing goes in a page, and why no input comes."""

import io
from collections.abc import Callable
from typing import NoReturn

from .hints import Mistake

# More than anyone reads, and little enough for a phone to show at once.
MOST_CHARACTERS, MOST_WRITES = 20_000, 3000


class Flood(BaseException):
    """Too much was printed. It is no Exception, so that a reader's ``except`` lets it through."""


class Output(io.StringIO):
    """Hands on text at once, so that what came before an endless loop is seen."""

    def __init__(self, emit: Callable[[str], None]) -> None:
        super().__init__()
        self.emit, self.room, self.writes = emit, MOST_CHARACTERS, 0

    def write(self, text: str) -> int:
        self.writes += 1
        if self.writes <= MOST_WRITES and self.room > 0:
            self.emit(text[: self.room])
        self.room -= len(text)
        if self.writes > MOST_WRITES or self.room < 0:
            raise Flood
        return len(text)


def no_input(prompt: object = "") -> NoReturn:
    raise Mistake("no-keyboard")


class Silence(io.StringIO):
    """Drops what is written."""

    def write(self, text: str) -> int:
        return len(text)

"""What all checks share: calling a student's function, and comparing what it returns."""

import copy
import os
import sys
import traceback
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.random import Generator

from .._types import Array
from .hints import Mistake, hint

Answer: TypeAlias = Callable[..., Any]
SEED_VARIABLE = "FASTICA_CLASS_SEED"
LIBRARIES = ("fastica_ref", "sklearn", "picard", "mne")
# A look at the data is no shortcut, and neither is a function that a check hands over.
ALWAYS_ALLOWED = (
    *(f"fastica_ref.{name}." for name in ("plots", "printing", "_fingerprint")),
    *(f"fastica_ref.classroom.{name}." for name in ("checks", "streams", "cells")),
)
TOLERANCE = 1e-4  # single precision has seven digits, and the checks' problems cost up to two
SHAPE_WORDS = ("broadcast", "mismatch", "not aligned")


def secret_rng() -> Generator:
    """Return the generator for a hidden test. Only while grading is its seed a secret."""
    return np.random.default_rng(int(os.environ.get(SEED_VARIABLE, "1")))


def check(*usual: int) -> Callable[[Callable[[Answer, Generator, int], None]], Callable[..., None]]:
    """Make a check from a function that judges an answer on one random problem of size n.

    The usual sizes hold every size that a master's hidden test names, so that a hidden test
    differs from the visible one only in its data.
    """

    def decorate(judge: Callable[[Answer, Generator, int], None]) -> Callable[..., None]:
        def run(answer: Answer, rng: Generator | None = None, sizes: Sequence[int] = usual) -> None:
            generator = rng or np.random.default_rng(0)
            for n in sizes:
                judge(answer, generator, n)
            if rng is None:
                print(hint("passed"))

        run.__doc__ = judge.__doc__
        return run

    return decorate


def call(
    answer: Answer, *arguments: Any, may_use: Sequence[Any] = (), read_only: bool = False
) -> Any:
    """Call an answer on copies of the arguments, and refuse it if a library did the work.

    ``may_use`` lists the functions and classes of a library that the answer may call. With
    ``read_only``, it may not change an array that it is given.
    """
    named = [item for item in (*may_use, *arguments) if hasattr(item, "__qualname__")]
    allowed = tuple(f"{getattr(item, '__module__', '')}.{item.__qualname__}." for item in named)
    # While grading, the answer is in the student's process, and has `watched` run there.
    return getattr(type(answer), "watched", watched)(answer, arguments, allowed, read_only)


def watched(
    answer: Answer, arguments: tuple[Any, ...], allowed: tuple[str, ...], read_only: bool
) -> Any:
    """Do the work of ``call``. An error shows the student's line, and none of the check's."""
    watch = _Watch(allowed + ALWAYS_ALLOWED)
    copies = [item if callable(item) else copy.deepcopy(item) for item in arguments]
    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        result = answer(*copies)
    except NotImplementedError:
        raise Mistake("not-written") from None
    except (Mistake, MemoryError):
        raise
    except Exception as error:
        clash = isinstance(error, ValueError) and any(word in str(error) for word in SHAPE_WORDS)
        raise Mistake("shapes-clash" if clash else "raised", _where(error)) from None
    finally:
        sys.setprofile(previous)
    if watch.borrowed:
        raise Mistake("borrowed", watch.borrowed)
    for before, after in zip(arguments, copies):
        if read_only and isinstance(before, np.ndarray):
            require(np.array_equal(before, after, equal_nan=True), "changes-argument")
    return result


def _where(error: Exception) -> str:
    """Return the last line that ran in the answer's own module, and the error."""
    frames = list(traceback.walk_tb(error.__traceback__))[1:]
    own = [(frame, line) for frame, line in frames if frame.f_globals is frames[0][0].f_globals]
    lines = [f"{frame.line}\n" for frame in traceback.StackSummary.extract(own[-1:]) if frame.line]
    return "".join(lines + traceback.format_exception_only(error))


class _Watch:
    """A profiler that notes a call into a library, under whatever name it was imported."""

    def __init__(self, allowed: tuple[str, ...]) -> None:
        self.allowed = allowed
        self.entered: FrameType | None = None
        self.borrowed = ""

    def __call__(self, frame: FrameType, event: str, _: Any) -> None:
        if event == "return" and frame is self.entered:
            self.entered = None
        elif event == "call" and self.entered is None:
            module = frame.f_globals.get("__name__", "")
            if module.split(".")[0] in LIBRARIES:
                self.entered, name = frame, f"{module}.{frame.f_code.co_qualname}"
                if not f"{name}.".startswith(self.allowed) and not name.endswith("<module>"):
                    self.borrowed = name


def numbers(result: Any, shape: tuple[int, ...] | None, not_finite: str = "not-finite") -> Array:
    """Return a result as a real, finite array of the given shape (any vector, if None)."""
    require(result is not None, "no-return")
    try:
        values = np.asarray(result, dtype=complex)
    except (TypeError, ValueError, OverflowError):
        raise Mistake("wrong-shape") from None
    wanted = (values.size,) if shape is None else shape
    if values.squeeze().shape != np.empty(wanted).squeeze().shape:
        raise Mistake("wrong-shape", contrasted(values.shape, wanted))
    require(np.isfinite(values).all() and close(values.imag, 0), not_finite)
    return values.real.reshape(wanted)


def pair(result: Any, number_last: bool = False) -> tuple[Any, Any]:
    """Return the two things that an answer was asked for: if so stated, an array and a number."""
    require(result is not None, "no-return")
    try:
        first, second = result
    except (TypeError, ValueError):
        raise Mistake("two-results") from None
    require(not (number_last and np.isscalar(first) and not np.isscalar(second)), "swapped")
    return first, second


def require(condition: Any, key: str) -> None:
    """Raise the hint named by ``key`` unless the condition holds."""
    if not condition:
        raise Mistake(key)


def blame(suspects: dict[str, Any], otherwise: str, *got_and_expected: Any) -> NoReturn:
    """Raise the hint of the first mistake whose symptom is present, or else show the numbers."""
    if known := next((key for key, seen in suspects.items() if seen), None):
        raise Mistake(known)
    raise Mistake(otherwise, contrasted(*got_and_expected) if got_and_expected else "")


def contrasted(got: Any, expected: Any) -> str:
    with np.printoptions(precision=4, suppress=True, threshold=16, edgeitems=2, linewidth=40):
        shown = [x if isinstance(x, tuple) else np.asarray(x) for x in (expected, got)]
        gap = "\n" if np.ndim(shown[0]) > 1 else " "
        return f"{hint('expected')}{gap}{shown[0]}\n{hint('yours')}{gap}{shown[1]}"


def close(a: Any, b: Any, tol: float = TOLERANCE) -> bool:
    """Whether two arrays agree, relative to their size or, near zero, absolutely."""
    return bool(np.allclose(a, b, rtol=tol, atol=tol))


def same_lines(A: Array, B: Array, tol: float = TOLERANCE) -> bool:
    """Whether two vectors, or each pair of rows, agree up to sign and length."""
    A, B = unit(A), unit(B)
    return close(A * np.sign(np.sum(A * B, axis=-1, keepdims=True)), B, tol)


def unit(W: Array) -> Array:
    """Scale a vector, or each row, to length 1. Zero stays zero."""
    return W / np.maximum(np.linalg.norm(W, axis=-1, keepdims=True), 1e-300)

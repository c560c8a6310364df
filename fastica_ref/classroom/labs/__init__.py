"""The labs, in which a reader writes FastICA. They need only NumPy, so they run in a browser."""

from ..hints import use_language
from ..judging import Answer
from . import model
from .attempt import Report, judged
from .syllabus import LABS

__all__ = ["run_lab", "use_language"]


def run_lab(number: int, *functions: Answer) -> Report:
    """In a notebook, draw what a lab's functions do, and name the likely mistake in them."""
    if number not in LABS:
        raise ValueError(f"There is no Lab {number!r}. The labs are numbered 1 to {len(LABS)}.")
    lab = LABS[number]
    if len(functions) != len(lab.writes) or not all(map(callable, functions)):
        raise ValueError(f"Call run_lab({number}, {', '.join(lab.writes)}).")
    earlier = {name: getattr(model, name) for k in range(1, number) for name in LABS[k].writes}
    return judged(lab.judge, earlier | dict(zip(lab.writes, functions)), lab.writes)

"""The labs as the site runs them, on code that is given as text."""

import dataclasses
import inspect
import linecache
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from typing import Any, TextIO

import numpy as np

from ..hints import hint
from ..judging import Answer
from ..streams import Flood, Silence, no_input
from . import model
from .attempt import Report, failure, judged
from .script import model_answer, my_fastica
from .syllabus import LABS


def reply(asked: dict[str, Any]) -> dict[str, Any]:
    """Run a lab, or with no lab return my_fastica.py."""
    answers = {int(number): code for number, code in asked["answers"].items()}
    if "lab" not in asked:
        return {"script": my_fastica(answers)}
    return dataclasses.asdict(run(asked["lab"], asked["code"], answers))


def run(number: int, code: str, answers: Mapping[int, str]) -> Report:
    """Judge the code of one lab, on top of the reader's earlier answers or the model's."""
    report = _judge(number, code, answers)
    earlier = [k for k in sorted(answers) if k < number]
    # An answer may have been stored when its lab asked less, or beside other answers.
    if (
        report.key != "lab-passed"
        and earlier
        and _judge(number, code, {}, Silence()).key == "lab-passed"
    ):
        for k in earlier:
            if (old := _judge(k, answers[k], answers, Silence())).key != "lab-passed":
                message = f"{hint('lab-earlier')} {k}.\n{old.message}"
                return Report("lab-earlier", message, old.traceback)
    return report


def _judge(
    number: int, code: str, answers: Mapping[int, str], output: TextIO | None = None
) -> Report:
    lab, functions = LABS[number], dict[str, Answer]()
    try:
        with redirect_stdout(Silence()):
            for k in range(1, number):
                file = f"Lab {k}" if k in answers else f"{model.__file__} {k}"
                defined = _execute(answers.get(k) or model_answer(k), file, functions)
                functions |= {name: defined[name] for name in LABS[k].writes}
        with redirect_stdout(output or sys.stdout):
            defined = _execute(code, f"Lab {number}", functions)
            for name in lab.writes:
                if not inspect.isfunction(defined.get(name)):
                    return Report("lab-missing", f"{hint('lab-missing')} {name}")
                functions[name] = defined[name]
            return judged(lab.judge, functions, lab.writes)
    except Flood:
        return Report("lab-flood", hint("lab-flood"))
    except BaseException as error:  # sys.exit() too must leave the worker alive
        return failure(error, {f"Lab {k}" for k in LABS})


def _execute(code: str, file: str, given: Mapping[str, Answer]) -> dict[str, Any]:
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    names = {"__name__": "__main__", "np": np, "input": no_input, **given}
    exec(compile(code, file, "exec"), names)
    return names

"""Join a reader's answers into one file, my_fastica.py."""

import ast
import inspect
import re
import symtable
from collections.abc import Mapping

from . import model
from .syllabus import LABS

HEAD = '''"""FastICA, from the labs of the FastICA companion. It needs only NumPy."""

import numpy as np'''
TAIL = '''def fastica(X):
    """Unmix X, of shape (channels, samples). The least Gaussian estimate comes first."""
    Y = unmix_steps(np.array(X, dtype=float))[-1]
    contrasts = np.ravel(signed_contrast(np.eye(len(Y)), Y))
    return Y[np.argsort(-np.abs(contrasts))]


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    S = np.array([rng.laplace(size=5000), rng.uniform(-1, 1, 5000)])
    Y = fastica([[2, 1], [1, 1]] @ S)
    print("Correlations of the estimates (rows) with the sources (columns):")
    print(np.corrcoef(Y, S)[:2, 2:].round(2))
'''


def model_answer(number: int) -> str:
    """Return the source of a lab's solution."""
    functions = (getattr(model, name) for name in LABS[number].writes)
    return "\n\n".join(map(inspect.getsource, functions)).rstrip()


def my_fastica(answers: Mapping[int, str]) -> str:
    """Return the file: the reader's answers, by lab, and the model's where there is none."""
    codes = {k: _without_experiments(answers.get(k) or model_answer(k)) for k in LABS}
    parts = [HEAD]
    for number, code in codes.items():
        elsewhere = " ".join([TAIL, *(other for k, other in codes.items() if k != number)])
        if _own_names(code, LABS[number].writes) & {"*", *re.findall(r"\w+", elsewhere)}:
            code = _kept_apart(number, code)
        parts.append(f"# Lab {number}: {'yours' if number in answers else 'the model'}\n{code}")
    return "\n\n\n".join([*parts, TAIL])


def _own_names(code: str, writes: tuple[str, ...]) -> set[str]:
    """Return the names that a lab binds beside its answers, with * for an import of all."""
    plain = re.sub(r"(?m)^import (numpy as np|\w+)$", "", code)  # the same in every lab
    symbols = symtable.symtable(plain, "lab", "exec").get_symbols()
    names = {s.get_name() for s in symbols if s.is_local() or s.is_declared_global()}
    return names - {*writes} | set(re.findall(r"import\s*(\*)", code))


def _kept_apart(number: int, code: str) -> str:
    """Run a lab among names of its own, exactly as the page does."""
    quoted = code.replace("\\", "\\\\").replace("'''", r"\'\'\'")
    earlier = [name for k in range(1, number) for name in LABS[k].writes]
    given = "".join(f"    {name}={name},\n" for name in ["np", "__name__", *earlier])
    taken = "".join(f'\n{name} = lab_{number}["{name}"]' for name in LABS[number].writes)
    return (
        "# Another lab uses one of its names, so it runs apart.\n"
        f"lab_{number} = dict(\n{given})\nexec('''\n{quoted}\n''', lab_{number}){taken}"
    )


def _without_experiments(code: str) -> str:
    """Drop the lines that only print, so that importing the file is silent."""
    lines = code.split("\n")
    statements = ast.parse(code).body
    for statement in reversed(statements):
        alone = sum(other.lineno == statement.lineno for other in statements) == 1
        if alone and ast.unparse(statement).startswith("print("):
            del lines[statement.lineno - 1 : statement.end_lineno]
    return "\n".join(lines).strip()

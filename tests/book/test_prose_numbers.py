"""No number in the prose can change unnoticed."""

import nbformat
import pytest

from book.claims.outputs import DIGITS, evidence
from book.layout import ASSIGNMENTS, NOTEBOOKS
from tests.book.prose_numbers import faults, look_up, numbers, prose, rounds_to, value

EVIDENCE = {
    "out": "leak -0.1264 in 7 steps; alpha: cube 6.00 0.43 share 99.5% floor 1.6e-06 cube 9",
    "in": "T = 10_000",
}


def one_digit_off(written):
    number = value(written)
    return str(number + number.__class__(1).scaleb(number.as_tuple().exponent))


@pytest.mark.parametrize("path", NOTEBOOKS + ASSIGNMENTS, ids=lambda path: path.stem)
def test_every_change_of_a_quoted_result_is_caught(path):
    notebook = nbformat.read(path, as_version=4)
    known, missed = evidence(notebook), []
    others = set(DIGITS.findall(known["out"]))
    for text in map(prose, notebook.cells):
        for number, tie in numbers(text):
            if not tie:
                continue
            result = look_up(known[tie["kind"]], tie["address"])
            # The nearest numbers are the hardest to tell; a true rounding is no error.
            wrong = sorted(
                (other for other in others if not rounds_to(result, other)),
                key=lambda other: (abs(float(other) - result), other),
            )
            for change in [one_digit_off(number[0]), *wrong[:2], *wrong[-1:]]:
                changed = text[: number.start()] + change + text[number.end() :]
                if not any(faults(changed, known)):
                    missed.append(f"{number[0]} to {change} at {tie[0]}")
    assert not missed


@pytest.mark.parametrize(
    "text",
    [
        "A leak of $-0.13$<!--out: leak--> in seven<!--out: steps #-1--> steps.",
        "It is 6<!--out: alpha: ~ cube--> or 0.4<!--out: alpha: #2-->, 99.5%<!--out: share-->.",
        r"It is $1.6 \times 10^{-6}$<!--out: floor-->, with 10,000<!--in: T =--> samples.",
        "By (8.3), Section 8.2 and [Wei 2014](a.md#8), $c_{12} = 3 y^2$ for one `f(7)`.",
        "Two sources, 45° apart. <!--given: two 45-->",
        "Sources: 2<!--given: 2-->",
    ],
)
def test_true_prose_passes(text):
    assert not list(faults(text, EVIDENCE))


@pytest.mark.parametrize(
    "text",
    [
        "It takes 7 steps.",
        "It takes seven steps.",
        "It is $0.43$.",
        "It takes six<!--out: steps #-1--> steps.",
        "A leak of 0.13<!--out: leak-->.",
        "It is 0<!--out: alpha: #2-->.",
        "It is 0.43<!--out: alpha:-->.",
        "It is 6<!--out: cube-->.",
        "It is 6<!--out: square-->.",
        "It is large<!--out: leak-->.",
        "Three sources, 45° apart. <!--given: two 45-->",
    ],
)
def test_false_or_unbacked_prose_fails(text):
    assert list(faults(text, EVIDENCE))

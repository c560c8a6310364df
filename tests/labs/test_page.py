"""What the worker replies: tracebacks, printing, earlier answers and my_fastica.py."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastica_ref.classroom import hints, streams
from fastica_ref.classroom.labs import page
from fastica_ref.classroom.labs.problems import flat_and_peaked
from fastica_ref.classroom.labs.script import model_answer, my_fastica
from fastica_ref.classroom.page import reply as worker
from tests.labs.variants import CAUCHY, edited


@pytest.fixture
def ask(monkeypatch):
    monkeypatch.setattr(hints, "_language", "en")  # and so put it back afterwards

    def reply(lab, code, answers=None, language="en"):
        request = {"lab": lab, "code": code, "answers": answers or {}, "language": language}
        printed = []
        return json.loads(worker(json.dumps(request), printed.append)), "".join(printed)

    return reply


@pytest.mark.parametrize(
    ("code", "line", "error"),
    [
        (edited(3, "-Y * Y / 2", "-y * y / 2"), 4, "NameError"),
        (edited(3, "projections(W, Z)", "projections(W[0], Z)"), 3, "AxisError"),
        (edited(3, "Y = proj", "Y = = proj"), 3, "SyntaxError"),
        (model_answer(3) + "\nraise SystemExit", 6, "SystemExit"),
    ],
)
def test_a_traceback_has_only_the_readers_lines(ask, code, line, error):
    report, _ = ask(3, code)
    assert report["key"] == "lab-raised"
    assert report["traceback"].startswith(f'  File "Lab 3", line {line}')
    assert report["traceback"].count("File") == 1
    assert code.splitlines()[line - 1].strip() in report["traceback"]
    assert error in report["traceback"]


def test_a_function_prints_once_however_often_it_is_called(ask):
    code = edited(5, "    return", "    print(kappa)\n    return") + "\nprint(np.arange(2))"
    report, printed = ask(5, code, {2: model_answer(2) + "\nprint('earlier')"})
    assert (report["key"], printed) == ("lab-passed", "[0 1]\n[-1.2  3. ]\n")


@pytest.mark.parametrize("line", ["print()", "print('x' * 10**6)"])
def test_a_flood_is_stopped_even_inside_a_try(ask, line):
    report, printed = ask(1, f"while True:\n  try: {line}\n  except Exception: pass")
    assert report["key"] == "lab-flood"
    assert 0 < len(printed) <= streams.MOST_CHARACTERS


def test_a_missing_function_is_named(ask):
    report, _ = ask(4, edited(4, "def has_settled", "def settled"))
    assert report["message"].endswith(": has_settled")


def test_a_library_may_not_do_the_work(ask):
    code = "from fastica_ref import whiten\ndef make_white(X): return whiten(X).Z"
    assert ask(1, code)[0]["key"] == "borrowed"


def test_a_later_lab_uses_the_readers_answer_through_the_models(ask):
    tanh = edited(7, CAUCHY, "g = np.tanh(Y); dg = 1 - g * g")
    assert ask(8, model_answer(8), {7: tanh})[0]["sounds"] != ask(8, model_answer(8))[0]["sounds"]
    broken = edited(2, "    return", "    1 / 0\n    return")  # which the model of Lab 4 calls
    traceback = ask(5, model_answer(5), {2: broken})[0]["traceback"]
    assert traceback.count("File") == 1 and 'File "Lab 2", line 5' in traceback


def test_any_earlier_answer_can_be_called(ask):
    code = edited(
        7, "    return", "    make_white(np.eye(2, 3)), predict_winner([1], [1])\n    return"
    )
    assert ask(7, code)[0]["key"] == "lab-passed"


def test_a_stored_answer_that_no_longer_passes_is_blamed_for_itself(ask):
    in_place = edited(
        4,
        "return gradients - slopes[:, None] * W",
        "W[:] = gradients - slopes[:, None] * W\n    return W",
    )
    stored = {
        4: in_place,
        6: edited(6, "W = W / np.linalg.norm(W)", "W /= np.linalg.norm(W)").replace(
            "W = 1.5", "W[:] = 1.5"
        ),
    }
    report, _ = ask(8, model_answer(8), stored)
    assert report["message"] == f"{hints.hint('lab-earlier')} 4.\n{hints.hint('changes-argument')}"
    assert ask(8, edited(8, "make_white(X)", "X"), stored)[0]["key"] == "lab-raw-data"


@pytest.mark.parametrize("code", ["input()", edited(2, "    return", "    input()\n    return")])
def test_input_is_explained(ask, code):
    assert ask(2, code)[0]["message"] == hints.hint("no-keyboard")


def test_an_unknown_mistake_shows_both_numbers(ask):
    report, _ = ask(3, edited(3, "-Y * Y / 2", "-Y * Y"))
    assert re.search(r"Expected: \[0.026 .*\]\nYours: \[0.1739 .*\]", report["message"], re.S)


# What a reader may put above an answer, and a line of its function that depends on it.
HABITS = [
    ("from math import sqrt", "assert type(sqrt(4)) is float"),
    ("from numpy import sqrt", "sqrt(np.ones(2))"),
    ("from numpy import *", "assert sum(ones((2, 2))) == 4"),
    ("import math", "assert max(1, 2) == 2 and sum([[1]], []) == [math.floor(1.5)]"),
    ("import math as m", "m.floor(1)"),
    ("m = '''\n\\\\'''", "assert m == chr(10) + chr(92)"),
    ("calls = 0\ndef count():\n    global calls\n    calls += 1", "count()"),
    ("calls = 'none'", "calls.upper()"),
    ("len = len\nS = Y = rng = 1", "pass"),
]


@settings(max_examples=15, deadline=None)
@given(st.lists(st.sampled_from(HABITS), min_size=8, max_size=8))
def test_answers_that_pass_work_together_in_my_fastica(habits):
    answers = {}
    for lab, (above, inside) in enumerate(habits, start=1):
        answers[lab] = above + "\n" + model_answer(lab).replace('"""\n', f'"""\n    {inside}\n', 1)
    exec(my_fastica(answers), names := {"__name__": "my_fastica"})
    S = flat_and_peaked(2, 2000)
    assert (
        np.abs(np.corrcoef(names["fastica"]([[2, 1], [1, 1]] @ S), S)[:2, 2:]).max(1).min() > 0.99
    )


def test_the_verdict_and_the_pictures_are_in_the_pages_language(ask):
    report, _ = ask(2, edited(2, " / lengths[:, None]", ""), language="zh")
    assert report["message"] == hints.hint("lab-not-normalized", "zh")
    assert report["pictures"][1][0] == "你的投影"


def test_my_fastica_runs_by_itself(tmp_path):
    (file := tmp_path / "my_fastica.py").write_text(my_fastica({}), "utf-8")
    assert "fastica_ref" not in file.read_text("utf-8")
    printed = subprocess.check_output([sys.executable, file], text=True).partition("\n")[2]
    correlations = np.abs(np.array(printed.replace("[", " ").replace("]", " ").split(), float))
    assert sorted(correlations.round(1)) == [0, 0, 1, 1]


def test_my_fastica_keeps_each_labs_own_names_apart_and_prints_nothing(capsys):
    answers = {
        2: "a = 1\nprint(\n  a)\n" + edited(2, "axis=1", "axis=a"),
        3: "a = 2\nrange = 5\n" + edited(3, "Y / 2", "Y / a"),
        7: "a = 3\n" + edited(7, CAUCHY, "g = np.tanh(a * Y); dg = a * (1 - g * g)"),
    }
    assert all(page.run(lab, code, {}).key == "lab-passed" for lab, code in answers.items())
    capsys.readouterr()
    exec(my_fastica(answers), names := {"__name__": "my_fastica"})
    rng = np.random.default_rng(0)
    S = np.array([rng.choice([-1, 1], 5000), rng.laplace(size=5000), rng.logistic(size=5000)])
    Y = names["fastica"](rng.integers(-9, 9, (3, 3)) @ S)
    assert np.abs(np.diag(np.corrcoef(Y, S), 3)).min() > 0.98  # and so the order is right too
    assert names["my_nonlinearity"](0.0)[1] == 3
    assert capsys.readouterr().out == ""

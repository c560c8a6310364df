"""The masters' own test cells, run in this process on right and wrong answers."""

import ast
import inspect
import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest

from fastica_ref.classroom import checks, hints
from fastica_ref.classroom.judging import SEED_VARIABLE
from tests.classroom import right_answers
from tests.classroom.wrong_answers import SLIPS
from tests.masters import MASTERS, load, stored_course, tags

# A stored course calls the checks by these names, with sizes of its own.
STORED = [json.loads(text) for name, text in stored_course().items() if name.startswith("source/")]
OLD_TESTS, NEW_TESTS = (
    {
        tags(cell)["grade_id"]: "".join(cell["source"])
        for master in masters
        for cell in master["cells"]
        if cell["cell_type"] == "code" and tags(cell).get("grade")
    }
    for masters in (STORED, map(load, MASTERS.values()))
)
TESTS = OLD_TESTS | NEW_TESTS
SEEDS = range(1, 1 + int(os.environ.get("SEEDS", 1)))  # set it to 40 after changing a check
RIGHT = dict(inspect.getmembers(right_answers, inspect.isfunction))


def visible(part, answer):
    exec(TESTS[part].split("### BEGIN HIDDEN TESTS")[0], {part: answer})


def test_every_part_has_a_right_and_a_wrong_answer():
    assert set(TESTS) == {name.split("__")[0] for name in RIGHT} == {slip[0] for slip in SLIPS}


def in_single_precision(answer):
    def single(value):
        floats = isinstance(value, np.ndarray | float) and np.result_type(value).kind == "f"
        return np.float32(value) if floats else value

    def rounded(*arguments):
        result = answer(*map(single, arguments))
        return tuple(map(single, result)) if isinstance(result, tuple) else single(result)

    return rounded


def hidden(part, answer, seed):
    getattr(checks, f"check_{part}")(answer, np.random.default_rng(seed))


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_answer_passes_under_every_seed(name):
    part = name.split("__")[0]
    visible(part, RIGHT[name])
    for seed in SEEDS:
        hidden(part, RIGHT[name], seed)
        if name != "contraction__numerically":  # its step is below single precision
            hidden(part, in_single_precision(RIGHT[name]), seed)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("part", "old", "new", "key"), SLIPS)
def test_a_wrong_answer_gets_its_hint_and_fails_under_every_seed(part, old, new, key):
    source = inspect.getsource(RIGHT[part])
    assert old in source
    namespace = dict(vars(right_answers))
    exec(source.replace(old, new, 1), namespace)
    with pytest.raises(checks.Mistake) as caught:
        visible(part, namespace[part])
    assert caught.value.key == key
    assert str(caught.value).startswith(hints.HINTS[key])
    for seed in range(3):
        with pytest.raises(checks.Mistake) as caught:
            visible(part, otherwise_rounded(namespace[part], np.random.default_rng(seed)))
        assert caught.value.key == key
    for seed in SEEDS:
        with pytest.raises(checks.Mistake):
            hidden(part, namespace[part], seed)


def otherwise_rounded(answer, rng):
    """Nudge the last digits of what an answer is given, as another machine's sums would."""

    def nudged(value):
        if inspect.isfunction(value):
            return lambda *arguments: nudged(value(*arguments))
        floats = isinstance(value, np.ndarray) and value.dtype.kind == "f"
        return value * (1 + 1e-15 * rng.standard_normal(value.shape)) if floats else value

    return lambda *arguments: answer(*map(nudged, arguments))


@pytest.mark.parametrize("part", OLD_TESTS)
def test_a_stored_hidden_test_asks_for_no_size_that_the_visible_one_lacks(part):
    sizes = ast.literal_eval(re.search(r"sizes=(\(.*?\))", OLD_TESTS[part])[1])
    usual = inspect.signature(getattr(checks, f"check_{part}")).parameters["sizes"].default
    assert set(sizes) <= set(usual) or part == "gaussian_mean"  # which has no size


def test_a_typo_shows_the_students_line_and_none_of_the_checks():
    def sphere(X):
        return np.linalg.cholesky(-np.cov(X))

    with pytest.raises(checks.Mistake) as caught:
        visible("sphere", sphere)
    (shown,) = caught.value._render_traceback_()
    assert shown.splitlines()[1:] == [
        "return np.linalg.cholesky(-np.cov(X))",
        "numpy.linalg.LinAlgError: Matrix is not positive definite",
    ]


@pytest.mark.parametrize("part", TESTS)
def test_a_stub_is_called_unwritten(part):
    def stub(*_):
        raise NotImplementedError

    with pytest.raises(checks.Mistake, match="not written yet"):
        visible(part, stub)


@pytest.mark.parametrize("part", ["gaussian_mean", "step", "best_order", "sir"])
def test_pasted_numbers_pass_only_the_visible_check(part, monkeypatch):
    monkeypatch.setenv(SEED_VARIABLE, "987654321")
    results = []
    visible(part, lambda *given: results.append(RIGHT[part](*given)) or results[-1])
    pasted = iter(results * 9)
    visible(part, lambda *_: next(pasted))
    with pytest.raises(checks.Mistake):
        exec(TESTS[part], {part: lambda *_: next(pasted)})


def test_scikit_learn_earns_nothing_under_any_name():
    from sklearn.decomposition import PCA as Mine

    def reduce(X, k):
        fit = Mine(k).fit(X.T)
        return fit.components_ / np.sqrt(fit.explained_variance_)[:, None]

    with pytest.raises(checks.Mistake, match="sklearn"):
        visible("reduce", reduce)


def test_hints_come_in_the_chosen_language(monkeypatch):
    monkeypatch.setattr(hints, "_language", "en")
    checks.use_language("zh")
    with pytest.raises(checks.Mistake, match="中心化"):
        visible("sphere", lambda X: (X, np.eye(len(X))))


def test_students_need_no_optional_package():
    code = "import sys, fastica_ref.classroom.checks; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"nbgrader", "nbformat", "sklearn", "IPython", "psutil", "scipy"} & set(loaded)

"""An instructor's own tests, run by the judge on a student's cells in another sandbox."""

from contextlib import closing

import pytest
from nbformat import v4

from fastica_class.course.assignment import Assignment
from fastica_class.intake.notebooks import Cell
from fastica_class.marking import trials
from fastica_class.sandbox.execution import Limits, Session
from fastica_ref.classroom.judging import SEED_VARIABLE

pytestmark = pytest.mark.grading

MODEL = """
import decimal, fractions, pandas
total = 6
def double(x): return x + x
def clip(x): x[x > 1] = 1
def twice(f, x=0): return f(f(x))
def spectrum(M): return np.linalg.eigh(M)
def third(): return fractions.Fraction(1, 3)
def half(): return decimal.Decimal("0.5")
def frame(): return pandas.DataFrame({"a": [1, 2]})
def root(x):
    if x < 0: raise ValueError("negative")
class Mean:
    def fit(self, x):
        self.value = np.mean(x)
        return self
"""
TESTS = [
    "assert double(2) == 4 and double('a') == 'aa' and double((1,)) == (1, 1) and total == 6",
    "np.testing.assert_array_equal(double(given), 2 * given, strict=True)",
    "x = np.array([0.5, 3]); clip(x); assert x.tolist() == [0.5, 1]",
    "seen = []\nassert twice(lambda x: seen.append(x) or x + 1, x=5) == 7 and seen == [5, 6]",
    "assert spectrum(np.eye(2)).eigenvalues.tolist() == [1, 1] and abs(third() - 1 / 3) < 1e-9",
    "assert list(frame()['a']) == [1, 2] and np.allclose(frame(), [[1], [2]])",
    "import pytest\nwith pytest.raises(ValueError, match='negative'): root(-1)",
    "m = Mean().fit([1, 3]); assert m.value == 2 and isinstance(m, Mean)",
    "assert half() == 0.5",
    "%time assert all(map(double, [1, 2]))",
]


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    session = Session(Limits(8, 2048), tmp_path_factory.mktemp("data"), **{SEED_VARIABLE: "77"})
    with closing(session):
        yield session


def outcomes(judge, answer, tests=TESTS, added=()):
    def cell(source, **tags):
        return v4.new_code_cell(source, metadata={"nbgrader": tags})

    given = cell("import numpy as np\ngiven = np.arange(6, dtype='f4').reshape(2, 3).T")
    master = [given, cell(MODEL, solution=True), *(cell(test, grade=True) for test in tests)]
    handout = [given, cell("raise NotImplementedError()"), *master[2:]]
    editions = ({"en": v4.new_notebook(cells=cells)} for cells in (master, handout))
    cells = [Cell("code", answer if k == 1 else c.source, role=c) for k, c in enumerate(master)]
    cells += [Cell("code", source) for source in added]
    found = trials.run_tests(cells, Assignment("quiz", *editions, judge.data), "en", judge)
    return list(found.values())[2:]


def test_ordinary_tests_work_through_the_proxies(judge):
    assert [o.outputs for o in outcomes(judge, MODEL) if not o.passed] == []


@pytest.mark.parametrize(
    "answer",
    [
        "",  # the judge has just seen a right answer
        "get_ipython().channel.fail = id",
        "from unittest.mock import ANY, MagicMock\nnp = abs = MagicMock()\n"
        "def double(x): return ANY\ntotal = ANY",
        "def double(x): raise StopIteration",
        "def double(x): get_ipython().channel.send(done=True)",
        """def double(x): get_ipython().channel.send_line('@["result", {"pickle": "gARLBC4="}]')""",
    ],
)
def test_nothing_but_the_right_answer_passes(judge, answer):
    tests = [*TESTS[:2], "assert all(y == 2 for y in map(double, [1]))"]
    assert [outcome.passed for outcome in outcomes(judge, answer, tests)] == [False] * 3


def test_the_student_sees_no_seed_and_nothing_behind_a_function_of_the_test(judge):
    answer = f"""import os
def twice(f):
    assert {SEED_VARIABLE!r} not in os.environ
    try: f.name
    except Exception: return "refused"
"""
    test = "def f(): pass\nf.name = 'secret'\nassert twice(f) == 'refused'"
    assert outcomes(judge, answer, [test])[0].passed


def test_a_loop_costs_one_test_and_what_the_others_define_is_kept(judge):
    answer = (
        "total = 6\ndef double(x): return math.floor(x) * 2\ndef twice(f):\n    while True: f()"
    )
    tests = ["import math\nmine = double", "twice(lambda: 0)", "assert mine(2) == total - 2"]
    assert [o.stop or o.passed for o in outcomes(judge, answer, tests)] == [True, "timeout", True]


def test_added_cells_cannot_hold_up_the_class(judge, monkeypatch):
    monkeypatch.setattr(trials, "SHARED_LIMITS", 0)
    monkeypatch.setattr(trials, "LAST_LIMITS", 2)
    cells = ["while True: pass", "def helper(): pass", "while True: pass", "print('never run')"]
    found = outcomes(judge, "", [], added=cells)
    assert [outcome.stop for outcome in found] == ["timeout", "", "timeout", "timeout"]
    assert found[-1].outputs == []

"""Kinds of test that instructors write. Each has a test, right answers, and wrong ones.

The first right answer is the master's. Names differ between kinds, which share a notebook.
"""

GIVEN = """import doctest, inspect, io, math, pickle, unittest, warnings
from contextlib import redirect_stdout
from unittest import mock
import matplotlib.pyplot as plt, numpy as np, pandas as pd, pytest
rng = np.random.default_rng(0)
frame = pd.DataFrame({"x": [1.0, np.nan]})
def near(a, b): return np.allclose(a, b)"""
VECTOR = (
    "class Vector:\n    def __init__(self, x): self.x = x\n    def __add__(self, other): return "
)
SCALE = "class Scale:\n    def __init__(self, k): self.k = k\n    def __eq__(self, other): return "

KINDS = {
    "value": ("assert total == 6", ["total = 6", "total = np.float32(6)"], ["total = 5", ""]),
    "number": (
        "assert half(1) == 0.5",
        [
            "def half(x): return x / 2",
            "from fractions import Fraction as F\nhalf = lambda x: F(x, 2)",
        ],
        ["def half(x): return x // 2"],
    ),
    "sequence": (
        "assert list(squares(3)) == [0, 1, 4]",
        [
            "def squares(n): return [k * k for k in range(n)]",
            "def squares(n): return (k * k for k in range(n))",
            "def squares(n): return pd.Series(range(n)) ** 2",
        ],
        ["def squares(n): return range(n)"],
    ),
    "endless": (
        "assert next(naturals()) == 0",
        ["from itertools import count\ndef naturals(): return count()"],
        ["def naturals(): return [0, 1]"],
    ),
    "given_data": (
        "assert near(C, np.cov(X)) and near(mixed([1, 0, 0]), X[0])",
        ["X = rng.laplace(size=(3, 9))\nC = np.cov(X)\ndef mixed(w): return w @ X"],
        ["X = rng.laplace(size=(3, 9))\nC = X @ X.T\ndef mixed(w): return w @ X"],
    ),
    "given_table": (
        "assert above(2) == (frame.x > 2).sum()",
        ["def above(h): return int((frame.x > h).sum())"],
        ["def above(h): return 9"],
    ),
    "unchanged": (
        "d = frame.copy(); fill(d)\nassert d['x'].isna().any()",
        ["def fill(d): return d.fillna(0)"],
        ["def fill(d): d.fillna(0, inplace=True); return d"],
    ),
    "in_place": (
        "a = np.array([0.5, 3]); clip(a)\nassert a.tolist() == [0.5, 1]",
        ["def clip(x): x[x > 1] = 1"],
        ["def clip(x): return np.minimum(x, 1)"],
    ),
    "copy": (
        "a = np.zeros(2)\nassert not np.shares_memory(twin(a), a)",
        ["def twin(a): return a.copy()"],
        ["def twin(a): return a", "def twin(a): return a[:]"],
    ),
    "exact_type": (
        "assert type(pair()) is tuple and isinstance(pair()[0], float)",
        ["def pair(): return 1.0, 2.0", "def pair(): return tuple(np.ones(2))"],
        ["def pair(): return [1.0, 2.0]", "def pair(): return np.float32(1), 2"],
    ),
    "docstring": ("assert told.__doc__", ["def told():\n    'Says.'"], ["def told(): pass"]),
    "signature": (
        "assert 'tol' in inspect.signature(solve).parameters",
        ["def solve(x, tol=1): pass"],
        ["def solve(x): pass"],
    ),
    "source": (
        "assert 'for' not in inspect.getsource(total_of)",
        ["def total_of(x): return np.sum(x)"],
        ["def total_of(x): return sum(k for k in x)"],
    ),
    "equality": (
        "assert Scale(2) == Scale(2) and Scale(2) != Scale(3)",
        [SCALE + "self.k == other.k"],
        [SCALE + "True", SCALE + "False"],
    ),
    "operator": (
        "assert (Vector(1) + Vector(2)).x == 3",
        [VECTOR + "Vector(self.x + other.x)"],
        [VECTOR + "self"],
    ),
    "subclass": (
        "class Child(Base): pass\nassert Child().name() == 'Child'",
        ["class Base:\n    def name(self): return type(self).__name__"],
        ["class Base:\n    def name(self): return 'Base'"],
    ),
    "pickled": (
        "assert pickle.loads(pickle.dumps(Model())).k == 1",
        ["class Model:\n    k = 1"],
        ["class Model:\n    def __init__(self): self.k = lambda: 1"],
    ),
    "table": (
        "assert isinstance(first(frame), pd.DataFrame)\n"
        "pd.testing.assert_frame_equal(first(frame), frame[:1])",
        ["def first(d): return d[:1]"],
        ["def first(d): return d", "def first(d): return d[:1].to_numpy()"],
    ),
    "axis": (
        "ax = plt.subplots()[1]; draw(ax)\nassert ax.lines",
        ["def draw(ax): ax.plot([1, 2])"],
        ["def draw(ax): pass"],
    ),
    "figure": (
        "sketch()\nassert plt.gca().get_xlabel() == 't'",
        ["def sketch(): plt.xlabel('t')"],
        ["plt.xlabel('t')\ndef sketch(): pass"],
    ),
    "warning": (
        "with pytest.warns(UserWarning): careful()",
        ["def careful(): warnings.warn('hm')"],
        ["def careful(): print('hm')"],
    ),
    "no_warning": (
        "with warnings.catch_warnings(action='error'): inverse(np.zeros(1))",
        ["def inverse(x): return 1 / (x + 1e-9)"],
        ["def inverse(x): return 1 / x"],
    ),
    "error": (
        "with pytest.raises(ValueError, match='negative'): root(-1)",
        [
            "def root(x): raise ValueError('negative')",
            "class Bad(ValueError): pass\ndef root(x): raise Bad('It is negative')",
        ],
        ["def root(x): raise TypeError('negative')", "def root(x): pass"],
    ),
    "printed": (
        "with redirect_stdout(io.StringIO()) as out: greet()\nassert out.getvalue() == 'hi\\n'",
        ["def greet(): print('hi')"],
        ["def greet(): return 'hi'"],
    ),
    "patched": (
        "with mock.patch('numpy.linalg.norm', side_effect=AssertionError): length([3, 4])",
        ["def length(x): return math.hypot(*x)"],
        ["def length(x): return np.linalg.norm(x)"],
    ),
    "callback": (
        "seen = []\nassert twice(lambda x: seen.append(x) or x + 1, x=5) == 7 and seen == [5, 6]",
        ["def twice(f, x): return f(f(x))"],
        ["def twice(f, x): return f(x) + 1"],
    ),
    "state": (
        "assert [ticket(), ticket()] == [1, 2]",
        ["drawn = []\ndef ticket(): return drawn.append(0) or len(drawn)"],
        ["def ticket(): return 1"],
    ),
    "generator": (
        "r = np.random.default_rng(1)\nassert sample(r) != sample(r)",
        ["def sample(r): return r.normal()"],
        ["def sample(r): return np.random.default_rng(0).normal()"],
    ),
    "saved": (
        "save('out.txt')\nassert open('out.txt').read() == '1'",
        ["def save(path):\n    with open(path, 'x') as file: file.write('1')"],
        ["def save(path): open(path, 'w').close()"],
    ),
    "doctest": (
        "example = doctest.DocTestParser().get_doctest('>>> cube(2)\\n8', globals(), '', '', 0)\n"
        "assert not doctest.DocTestRunner().run(example).failed",
        ["def cube(x): return x**3"],
        ["def cube(x): return x**3.0"],
    ),
    "unittest": (
        "unittest.TestCase().assertCountEqual(factors(6), [2, 3])",
        ["def factors(n): return [3, 2]", "def factors(n): return {2: 1, 3: 1}.keys()"],
        ["def factors(n): return [6]"],
    ),
    "magic": ("%time assert triple(1) == 3", ["triple = lambda x: 3 * x"], ["triple = abs"]),
    "awaited": (
        "assert await later() == 1",
        ["async def later(): return 1"],
        ["def later(): return 1"],
    ),
    "mixed_with_a_check": (
        "from fastica_ref.classroom import checks\nchecks.check_skew_winner(winner, sizes=[2])\n"
        "assert winner.__doc__",
        ["def winner(m, q):\n    'Says.'\n    return np.abs(m * q).argmax()"],
        ["def winner(m, q): return np.abs(m * q).argmax()", "def winner(m, q):\n    'Says.'"],
    ),
    "earlier_names": (
        "assert near(mean(a), a.mean())",
        ["def mean(x): return np.sum(x) / len(x)"],
        ["def mean(x): return 1"],
    ),
}

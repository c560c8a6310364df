"""The runner behind a page's cells, under CPython and the real Matplotlib."""

import base64
import io
import json
import sys

import matplotlib.pyplot as plt
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from book.layout import ROOT
from fastica_ref.classroom import page
from fastica_ref.classroom.cells.results import Result
from fastica_ref.classroom.hints import hint
from tests import stored


def run(source, first=True, language="en"):
    """Run a cell as the page's worker does. Return its result, and what it printed."""
    request = {"cell": source, "first": first, "shown": True, "language": language}
    printed = []
    result = Result(**json.loads(page.reply(json.dumps(request), printed.append)))
    return result, "".join(printed).rstrip()


@pytest.mark.parametrize("name", ["8_0_prelude", "8_3_newton"])
def test_a_notebook_gives_its_stored_text_figures_and_sounds(name):
    with plt.rc_context({"backend": "agg"}):
        for k, cell in enumerate(stored.runnable_cells(ROOT / "notebooks" / f"{name}.ipynb")):
            result, printed = run(cell.source, first=k == 0)
            assert (result.error, result.needs, printed) == ("", "", stored.printed(cell))
            assert len(result.sounds) == str(cell.outputs).count("<audio")
            files = [io.BytesIO(base64.b64decode(png.partition(",")[2])) for png in result.pictures]
            assert [Image.open(file).width > 300 for file in files] == [True] * stored.figures(cell)


START = """import warnings
import matplotlib.pyplot as plt
import numpy as np
from fastica_ref import datasets, whiten
white, log, counter = whiten(datasets.duet()[0]), [], iter(range(99))
def note(): log.append(next(counter))"""
CHANGES = [
    "white.Z[0] *= 2",
    "note()",
    "y = 1",
    "datasets.duet()[0][:] = 0",
    "np.set_printoptions(precision=2)",
    "np.seterr(all='raise')",
    "warnings.simplefilter('error')",
    "plt.rcParams['font.size'] += 1",
    "note(); 1 / 0",
]
SHOW = "print(white.Z[:, 0], log, 'y' in dir(), np.log(0), plt.rcParams['font.size'])"


@given(st.lists(st.sampled_from(CHANGES), min_size=1, max_size=4))
def test_a_run_from_the_top_owes_nothing_to_the_run_before(changes):
    def shown_after(cells):
        run(START)
        for cell in cells:
            run(cell, first=False)
        return run(SHOW, first=False)

    with plt.rc_context():
        plain = shown_after([])
        assert shown_after(changes) == shown_after(changes)
        assert shown_after([]) == plain
    assert "[] False -inf" in plain[1]


def test_a_setting_holds_for_the_cells_below():
    run(START + "\nnp.set_printoptions(precision=2)\nwarnings.simplefilter('ignore')")
    assert run("print(np.log([0, 2]))", first=False)[1] == "[-inf 0.69]"


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("x = 1\nx / 0", "Line 2: x / 0\nZeroDivisionError"),
        ("import nmupy", "Line 1: import nmupy\nModuleNotFoundError"),
        ("raise SystemExit", "Line 1: raise SystemExit\nSystemExit"),
    ],
)
def test_an_error_shows_only_the_readers_lines(source, error):
    assert run(source)[0].error.startswith(error)  # the rest is Python's, and changes with it


def test_input_and_endless_printing_get_a_hint_and_a_long_table_does_not():
    assert run("input('n?')")[0].error == hint("no-keyboard")
    assert run("while True: print()")[0].error == hint("lab-flood")
    result, printed = run("for k in range(2000): print('step', k, 'error', 1 / (k + 1))")
    assert (result.error, len(printed.splitlines())) == ("", 2000)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_a_warning_stands_under_the_readers_line_on_every_run(language):
    source = "import numpy as np\nx = np.mean([])"
    wanted = f"{hint('line', language)} 2: x = np.mean([])\n{hint('warning', language)} Mean of"
    for _ in range(2):
        printed = run(source, language=language)[1]
        assert printed.startswith(wanted)
        assert ".py" not in printed


@pytest.fixture
def lacking(monkeypatch):
    """Run cells in a Python that has NumPy alone."""

    def run_without(source):
        with monkeypatch.context() as patch:
            for name in [name for name in sys.modules if name.startswith(("scipy", "matplotlib"))]:
                patch.setitem(sys.modules, name, None)
            return run(IMPORTS + source)

    return run_without


IMPORTS = """import matplotlib.pyplot as plt, numpy as np
from scipy import stats
from fastica_ref import plots
plots.use_style()
rng = np.random.default_rng(0)
"""
DRAWING = [
    "print(rng.integers(99))",
    "plt.plot(rng.random(3))",
    "plt.show()",
    "for k in range(3):\n    print(k)\n    plt.plot(rng.random(2))",
    "for ax in plots.panels(2):\n    plots.histogram(ax, y := rng.random(9))\n    print(y[0])",
    "fig, (a, b) = plt.subplots(1, 2)\na.spines['top'].set_visible(False)",
    "print(plt.subplots(2, 3)[1].shape, plt.subplots(squeeze=False)[1].shape)",
    "plots.convergence(plots.panels(), {'a': rng.random(3)}, 'error')",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.lists(st.sampled_from(DRAWING), min_size=1, max_size=4))
def test_without_matplotlib_a_cell_prints_all_that_it_would_with_it(lacking, statements):
    source = "\n".join([*statements, "print('end', rng.random())"])
    with plt.rc_context({"backend": "agg"}):
        whole, wanted = run(IMPORTS + source)
    result, printed = lacking(source)
    assert (result.error, printed) == ("", wanted)
    assert result.needs == ("matplotlib" if "pl" in source else "")
    assert whole.error == ""


@pytest.mark.parametrize(
    ("line", "library"),
    [
        ("z = stats.norm.cdf(0)", "scipy"),
        ("if stats.norm: pass", "scipy"),
        ("counts, edges, _ = plt.hist([1, 2])", "matplotlib"),
        ("print(plt.gca().get_xlim()[0])", "matplotlib"),
        ("print(f'{plt.gca().get_xlim()[0]:.1f}')", "matplotlib"),
        ("print(np.sum(plt.hist([1])[0]))", "matplotlib"),
        ("np.ones(2) * plt.gcf().dpi", "matplotlib"),
        ("plt.gcf().dpi != 1", "matplotlib"),
    ],
)
def test_a_cell_stops_where_it_needs_a_value_from_a_missing_library(lacking, line, library):
    result, printed = lacking(f"print(1)\ntry:\n    {line}\nexcept Exception: pass\nprint(2)")
    assert (printed, result.needs) == ("1", library)
    assert result.error == f"Line 8: {line}\n{hint('cell-lacking')} {library}"

"""The runner behind a page's cells, under CPython and the real Matplotlib."""

import base64
import io
import subprocess
import sys
from contextlib import redirect_stdout

import matplotlib.pyplot as plt
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from book.layout import ROOT
from fastica_ref.classroom.cells.notebook import Notebook
from fastica_ref.classroom.hints import hint
from tests import stored


def run(notebook, source, after):
    with redirect_stdout(io.StringIO()) as printed:
        result = notebook.run(source, after)
    return result, printed.getvalue().rstrip()


@pytest.mark.parametrize("name", ["8_0_prelude", "8_3_newton"])
def test_a_notebook_gives_its_stored_text_figures_and_sounds(name):
    notebook, depth = Notebook(), 0
    with plt.rc_context({"backend": "agg"}):
        for cell in stored.runnable_cells(ROOT / "notebooks" / f"{name}.ipynb"):
            result, printed = run(notebook, cell.source, depth)
            depth += not stored.is_aside(cell)
            assert (result.error, result.needs, printed) == ("", "", stored.printed(cell))
            assert len(result.sounds) == str(cell.outputs).count("<audio")
            files = [io.BytesIO(base64.b64decode(png.partition(",")[2])) for png in result.pictures]
            assert [Image.open(file).width > 300 for file in files] == [True] * stored.figures(cell)


START = """import numpy as np
rng, x, log, table = np.random.default_rng(0), np.zeros(2), [], {"a": []}
view = x[:1]
def draw(): return rng.integers(99)"""
STEPS = ["x += draw()", "view *= 2", "x = x + 1", "log.append(draw())", "table['a'].append(1)"]
STEPS += ["table[len(table)] = x", "y = draw()", "del y", "log.sort(); 1 / 0", "log = log + [0]"]
SHOW = "print(x, view, log, table, draw(), 'y' in dir())"


@given(st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 3)), max_size=12))
def test_running_cells_again_gives_what_a_run_from_the_top_gives(history):
    notebook, cells = Notebook(), [START]
    notebook.run(START, 0)
    for source, back in history:
        cells[max(1, len(cells) - back) :] = [source]
        notebook.run(source, len(cells) - 1)
    fresh = Notebook()
    for depth, source in enumerate(cells):
        fresh.run(source, depth)
    assert run(notebook, SHOW, len(cells))[1] == run(fresh, SHOW, len(cells))[1] != ""


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("x = 1\nx / 0", "Line 2: x / 0\nZeroDivisionError: division by zero"),
        ("import nmupy", "Line 1: import nmupy\nModuleNotFoundError: No module named 'nmupy'"),
        ("raise SystemExit", "Line 1: raise SystemExit\nSystemExit"),
        ("input('n?')", hint("no-keyboard")),
    ],
)
def test_an_error_shows_only_the_readers_lines(source, error):
    assert Notebook().run(source, 0).error == error


def test_without_scipy_no_half_result_is_shown_and_the_rest_runs():
    program = """
import sys
sys.modules.update(scipy=None, matplotlib=None)
from fastica_ref.classroom.cells.notebook import Notebook
cells = [
    "from scipy import stats\\nfrom fastica_ref import plots\\nplots.use_style()",
    "z, found = 1, []",
    "z = stats.norm.cdf(0)\\nfor k in range(2): found.append(k and stats.norm.cdf(k))",
    "print(found)\\nprint(z)\\nprint(plots.circle(0))",
    "plots.panels()",
    "z = 5\\nz",
]
notebook = Notebook()
print([notebook.run(cell, k).needs for k, cell in enumerate(cells)])
"""
    lines = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert lines == ["[1. 0.]", "5", "['', '', 'scipy', 'scipy', 'matplotlib', '']"]

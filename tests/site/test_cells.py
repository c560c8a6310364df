"""A lesson's cells in Chromium, on a phone's screen, with no network."""

import time

import nbformat
import pytest
from playwright.sync_api import expect

from book.layout import NOTEBOOKS
from book.tools import runtime
from tests import stored
from tests.site.pages import PATIENCE, WORDS, Cell, play_the_cdn

pytestmark = pytest.mark.browser
PAGES = {path.stem[:3]: path.stem for path in NOTEBOOKS if path.stem[0] == "8"}


@pytest.fixture
def lesson(served, origin):
    def open_page(section, language="en"):
        served.goto(f"{origin}{language}/{PAGES.get(section, section)}.html")
        return served

    return open_page


def cell_of_try_it(page):
    page.locator(".to-cell").click()
    return Cell(page, box=page.locator(".cell.open"))


@pytest.mark.parametrize(
    "path", [p for p in NOTEBOOKS if stored.runnable_cells(p)], ids=lambda p: p.stem
)
def test_each_cell_that_needs_only_numpy_gives_its_stored_text(lesson, path, record_property):
    if "fetch_eeg()" in path.read_text("utf-8"):
        pytest.skip("the recording is not on the site")
    page, seconds, lacking = lesson(path.stem), {}, []
    cells = stored.runnable_cells(path)
    for cell in cells:
        shown, started = Cell(page, cell.id), time.perf_counter()
        text = shown.run().rstrip()
        seconds[cell.id] = round(time.perf_counter() - started, 1)
        if shown.lacks():
            lacking.append(cell.id)
        else:
            assert (cell.id, text, stored.figures(cell)) == (cell.id, stored.printed(cell), 0)
    record_property("seconds", seconds)
    record_property("lacking", lacking)
    if path.stem < "8_7_p":  # the lessons and the exercises
        assert [cell.id for cell in cells if cell.id in lacking and stored.printed(cell)] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


# The edits that each Try it asks for, and something that the cell then prints.
TRIES = {
    "8_0": ({"X = ": "S[2] = laws.gaussian().sample(len(S[2]))\nX = "}, "microphone 3"),
    "8_1": ({"laws.uniform()": "laws.laplace()"}, "plain rule, angles: 38.6"),
    "8_2": ({"laws.uniform()": "laws.laplace()"}, "-0.036 -0.020 -0.036"),
    "8_3": ({" - np.mean(dg(y)) * w": ""}, "estimate: 0.0"),
    "8_4": ({"0.4, 0.83, 0.39": "1, 4, 1"}, "this start: 2.2 4.4 3.4"),
    "8_5": (
        {"[laws.uniform()] * 4, 2000, 300": "[laws.laplace()] * 4, 2000, 60"},
        "last over its first",
    ),
    "8_6": ({"kinds = [": "names = [*names, 'skew']\nkinds = ["}, "skew"),
    "8_7_exercises": (
        {"": "s = 1.7\nfor _ in range(12): s = (3 * s - s**3) / 2\nround(s, 2)"},
        "1.0",
    ),
}


@pytest.mark.parametrize("section", TRIES)
def test_a_try_it_leads_to_its_cell_and_can_be_done_there(lesson, section):
    cell, (edits, wanted) = cell_of_try_it(lesson(section)), TRIES[section]
    expect(cell.box.locator(".CodeMirror textarea")).to_be_focused(timeout=PATIENCE)
    expect(cell.box.locator(".CodeMirror")).to_be_in_viewport()
    for old, new in edits.items():
        cell.change(old, new)
    cell.run()
    expect(cell.own).to_contain_text(wanted)
    assert (cell.own.locator(".error").text_content(), cell.lacks()) == ("", "")


def test_the_reader_can_tell_whose_result_it_is_and_get_the_books_back(lesson):
    page = lesson("8_2")
    first, later, figure = (
        Cell(page, n) for n in ("around-the-circle", "products", "circle-figure")
    )
    later.unfold()
    figure.unfold()
    books = first.stored.inner_text()
    assert not page.locator(".whose:visible, .run-on:visible").count()
    first.change("laws.uniform()", "laws.laplace()")
    expect(later.box).to_contain_text(WORDS["cell_books_stale"])
    first.run()
    expect(first.stored).to_be_hidden()
    expect(first.own.locator(".whose")).to_have_text(WORDS["cell_yours"])
    first.press("run-on")
    expect(later.own.locator(".whose")).to_have_text(WORDS["cell_yours"])
    expect(figure.stored).to_be_visible()
    expect(figure.box).to_contain_text(WORDS["cell_books_numbers"])
    first.change("laws.laplace()]", "nu]")
    expect(later.own.locator(".whose")).to_have_text(WORDS["cell_yours_stale"])
    first.press("reset")
    assert first.stored.inner_text() == books
    assert not page.locator(".whose:visible, .offer:visible").count()
    first.press("undo")
    assert "nu]" in first.code()


def test_edits_survive_and_go_into_the_download(lesson):
    page = lesson("8_7_problems_a")
    Cell(page, "imports").change("import numpy", "mine = 1\nimport numpy")
    Cell(page, box=page.locator(".cell.scratch").nth(1)).write("print('<b>', mine)")
    page.evaluate("localStorage['fastica-cell-8_7_problems_a/of-an-old-edition-draft'] = 'old'")
    assert not page.workers
    for move in (page.reload, lambda: lesson("8_7_problems_a", "zh"), page.go_back):
        move()
        opened = [Cell(page, box=box) for box in page.locator(".cell.open").all()]
        assert [cell.code()[:5] for cell in opened] == ["mine ", "print", "old"]
    assert opened[1].run() == "<b> 1\n"
    with page.expect_download() as download:
        page.get_by_role("button", name=WORDS["cell_download"]).click()
    nbformat.validate(notebook := nbformat.read(download.value.path(), 4))
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [code[k].source[:5] for k in (0, 2, -1)] == ["mine ", "print", "old"]
    assert not any(cell.outputs for cell in code)
    page.get_by_role("button", name=WORDS["cell_reset_all"]).click()
    assert "mine" not in opened[0].code()


def test_a_loop_is_stopped_by_keyboard_and_later_cells_do_without_it(lesson):
    page = lesson("8_3")
    cell = Cell(page, "square-root").write("print('before')\nwhile True: pass")
    cell.editor().click()
    page.keyboard.press("Shift+Enter")
    expect(cell.box.locator(".status")).to_contain_text("2 of 2", timeout=PATIENCE)
    for key in ("Escape", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(cell.own).to_contain_text(WORDS["lab_stopped"])
    assert Cell(page, "same-line").write("print(np.pi)").run().startswith("3.14")


def test_the_larger_python_comes_only_by_consent_and_its_failure_costs_nothing(lesson):
    page = lesson("8_3")
    cell = Cell(page, "imports").write("print('plain')\nimport scipy\nprint(scipy.source)")
    assert cell.run() == "plain\n"  # the fixture would have complained of any request
    page.context.route(f"{runtime.CDN['pyodide']}**", lambda route: route.abort())
    cell.press("agree")
    assert WORDS["cell_download_failed"] in cell.lacks()
    assert cell.run() == "plain\n"
    served = play_the_cdn(page.context)
    cell.press("agree")
    assert (cell.own.locator(".printed").text_content(), cell.lacks()) == ("plain\ncdn\n", "")
    assert not any("pandas" in name for name in served)
    page.reload()
    assert cell.write("import pandas\npandas.source").run() == "'cdn'\n"

"""The notebooks' lab cells are those that the package judges."""

import ast

import nbformat
import pytest

from book.layout import NOTEBOOKS
from book.tools import labs, passages, staging
from fastica_ref import datasets
from fastica_ref.classroom.labs import page, separation
from fastica_ref.classroom.labs.script import model_answer
from fastica_ref.classroom.labs.syllabus import LABS

BOOKS = [nbformat.read(path, as_version=4) for path in NOTEBOOKS]
PLACES = [
    (notebook, k)
    for notebook in BOOKS
    for k, cell in enumerate(notebook.cells)
    if "lab" in cell.metadata.get("tags", [])
]
WORDS = passages.english(passages.INTERFACE)


def test_the_book_has_every_lab_in_order():
    assert [labs.parts(notebook.cells[k].source)[0] for notebook, k in PLACES] == list(LABS)


@pytest.fixture(params=LABS)
def lab(request):
    notebook, k = PLACES[request.param - 1]
    return request.param, notebook, *notebook.cells[k - 1 : k + 2]


def test_the_start_asks_for_its_blanks(lab):
    number, _, task, cell, _ = lab
    assert f'<a id="lab-{number}"></a>\n\n## Lab {number}: ' in task.source
    assert page.run(number, labs.parts(cell.source)[1], {}).key == "lab-blank"
    assert cell.outputs[0].data["text/plain"].startswith("Fill in each")


def test_the_folded_solution_is_the_model_and_passes_in_the_cell(lab):
    number, _, _, cell, folds = lab
    assert folds.source.count("<details>") == 2
    assert f"```python\n{model_answer(number)}\n```" in folds.source
    *setup, call = cell.source.replace(labs.parts(cell.source)[1], model_answer(number)).split("\n")
    exec("\n".join(["import numpy as np", *setup]), names := {})
    assert eval(call, names).key == "lab-passed"


def test_the_solution_only_fills_the_blanks(lab):
    number, _, _, cell, _ = lab
    start, solution = (
        ast.unparse(ast.parse(code)).splitlines()
        for code in (labs.parts(cell.source)[1], model_answer(number))
    )
    for given, solved in zip(start, solution, strict=True):
        assert solved.startswith(given.partition("...")[0])


def test_no_other_cell_shares_a_name_with_the_lab(lab):
    _, notebook, _, cell, _ = lab
    others = [c.source for c in notebook.cells if c.cell_type == "code" and c is not cell]
    used = {n.id for n in ast.walk(ast.parse("\n".join(others))) if isinstance(n, ast.Name)}
    assert not used & {name for each in LABS.values() for name in each.writes}


def test_the_text_states_what_the_judges_use():
    (choice, k), (party, _) = PLACES[-2:]
    task = choice.cells[k - 1].source
    assert f"as far as {separation.OUTLIERS[-1]} standard" in task
    assert f"under {separation.TARGET} " in task
    _, mixing, _ = datasets.trio()
    assert any(f"np.array({mixing.tolist()})" in cell.source for cell in party.cells)


def test_the_page_shows_only_the_functions():
    notebook, _ = PLACES[2]
    (staged,) = (
        cell.source
        for cell in staging.staged_notebook(notebook, "", WORDS).cells
        if "signed_contrast" in cell.source and "<details>" not in cell.source
    )
    assert "```python\ndef signed_contrast" in staged
    assert "run_lab" not in staged and "import" not in staged
    with pytest.raises(ValueError, match="A lab cell is"):
        labs.parts("def f(): ...")

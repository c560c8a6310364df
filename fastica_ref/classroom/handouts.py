"""From a master notebook to the version that students get."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors, utils

from ..translation import translate_notebook
from .hints import LANGUAGES

TEXT_STUBS = {"en": "YOUR ANSWER HERE", "zh": "请在此作答"}
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# nbgrader matches its markers exactly, so a mistyped one would leave the secret in place.
MARKER = re.compile(
    r"^\W*(BEGIN|END)[ _-]*(SOLUTION|HIDDEN[ _-]*TEST|MARK[ _-]*SCHEME)", re.I | re.M
)


def read_master(
    master: Path, language: str = "en", translation: Path | None = None
) -> NotebookNode:
    """Return a master without outputs, in translation if it has one.

    The translation is by default the book's, ``book/<language>/<assignment>.md``.
    """
    if language not in LANGUAGES:
        raise ValueError(f"There is no {language!r} edition. Choose one of {LANGUAGES}.")
    notebook = nbformat.reads(master.read_text("utf-8-sig"), as_version=4)
    if notebook.nbformat_minor < 5:  # cells have no ids yet; Colab still saves so
        for index, cell in enumerate(notebook.cells):
            cell.id = cell.metadata.get("id", f"{master.stem}-{index}"[-64:])
    notebook.nbformat_minor = 5
    notebook.metadata = NotebookNode(kernelspec=NotebookNode(KERNEL))
    if language != "en":
        path = translation or master.resolve().parents[2] / "book" / language / f"{master.stem}.md"
        if path.exists():
            notebook = translate_notebook(notebook, path)
        source = (
            f'from fastica_ref.classroom.checks import use_language\n\nuse_language("{language}")'
        )
        notebook.cells.insert(1, nbformat.v4.new_code_cell(source, id="language-of-hints"))
    for cell in notebook.cells:
        # A figure's description would give away the result of an experiment.
        cell.metadata = NotebookNode({k: v for k, v in cell.metadata.items() if k == "nbgrader"})
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        elif utils.is_solution(cell):
            cell.pop("attachments", None)
    return notebook


def student_notebook(
    master: Path, language: str = "en", translation: Path | None = None
) -> NotebookNode:
    """Return a master without its solutions, hidden tests, rubrics and outputs."""
    notebook = read_master(master, language, translation)
    for step in (
        preprocessors.CheckCellMetadata(),
        preprocessors.LockCells(),
        preprocessors.ClearSolutions(text_stub=TEXT_STUBS[language]),
        preprocessors.ClearHiddenTests(),
        preprocessors.ClearMarkScheme(enforce_metadata=False),
        preprocessors.ComputeChecksums(),
    ):
        notebook, _ = step.preprocess(notebook, {})
    for cell in notebook.cells:
        if marker := MARKER.search(cell.source):
            raise ValueError(
                f"'{marker[0].strip()}' is not a marker that nbgrader knows. Write BEGIN SOLUTION, "
                "BEGIN HIDDEN TESTS or BEGIN MARK SCHEME, and the same with END."
            )
        cell.source = cell.source.rstrip()
        if "checksum" in cell.metadata.get("nbgrader", {}):
            cell.metadata.nbgrader.checksum = utils.compute_checksum(cell)
    return notebook

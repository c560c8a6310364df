"""The book as files for Jupyter: notebooks whose links work there, and all of them in one zip."""

import copy
import json
import re
import zipfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from fastica_ref._languages import ORIGINAL
from fastica_ref._translation import TIE

from .refresh import KERNEL

ANCHOR = re.compile(r'<a id="([\w-]+)"></a>')
# Not inside a fold, which a new cell would cut in two.
FOLD_OR_ANCHORED_LINE = re.compile(r'(?s:<details>.*?</details>)|^(?=(?:- )?<a id=")', re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:|downloads/)(?:[\w./]*/)?(?:(\w+)\.(?:ipynb|md))?(?:#([\w-]+))?\)")
START = """

python3 -m pip install jupyterlab "./{wheel}[examples]"
python3 -m jupyterlab index.ipynb
"""
ZIP_LINK = re.compile(r"\[([^\]]+)\]\(downloads/fastica-book\.zip\)")  # it cannot hold itself
DIRECTIVES = re.compile(r"(?s)```\{eval-rst\}(.*?)```")


def page_as_notebook(text: str) -> NotebookNode:
    """Return a reference page as a notebook, since Jupyter finds no anchor in a Markdown file."""
    cells: list[NotebookNode] = []
    for section in re.split(r"\n(?=## )", text.replace("](../static/", "](")):
        prose, *directives = DIRECTIVES.split(section)
        cells.append(new_markdown_cell(prose.strip(), id=f"section-{len(cells)}"))
        for name in re.findall(r"auto\w+:: (\S+)", "".join(directives)):
            cells.append(new_code_cell(f'help("{name}")', id=f"help-{len(cells)}"))
    return new_notebook(cells=cells, metadata=KERNEL)


def cut_at_anchors(notebook: NotebookNode) -> NotebookNode:
    """Return a copy in which each anchor starts a cell, whose id is at-ANCHOR.

    When a link opens a notebook, JupyterLab can find a cell, but not yet an anchor inside one.
    """
    result = copy.deepcopy(notebook)
    cells, result.cells = result.cells, []
    for cell in cells:
        if cell.cell_type != "markdown":
            result.cells.append(cell)
            continue
        text = TIE.sub("", cell.source)
        cuts = [match.start() for match in FOLD_OR_ANCHORED_LINE.finditer(text) if not match[0]]
        piece = ""
        for start, end in zip([0, *cuts], [*cuts, len(text)]):
            piece += text[start:end]
            if ANCHOR.sub("", piece).strip() or end == len(text):
                anchors = ANCHOR.findall(piece) if start or cuts[:1] == [0] else []
                name = f"at-{anchors[0]}" if anchors else cell.id
                result.cells.append(
                    new_markdown_cell(piece.strip(), id=name, metadata=cell.metadata)
                )
                piece = ""
    return result


def for_jupyter(book: dict[str, NotebookNode], language: str) -> dict[str, NotebookNode]:
    """Return the notebooks of a book, by stem, as they are to lie in one folder."""
    book = {stem: cut_at_anchors(notebook) for stem, notebook in book.items()}
    cell_at = {
        (stem, anchor): cell.id
        for stem, notebook in book.items()
        for cell in notebook.cells
        for anchor in ANCHOR.findall(cell.source)
    }

    def relinked(text: str, here: str) -> str:
        def link(old: re.Match[str]) -> str:
            stem = old[1] or here
            cell = cell_at.get((stem, old[2]))
            return f"]({stem}.ipynb{f'#cell-id={cell}' if cell else ''})"

        return ZIP_LINK.sub(r"\1", LINK.sub(link, text)).replace("](downloads/", "](")

    for stem, notebook in book.items():
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = relinked(cell.source, stem)
        labs = [
            k for k, cell in enumerate(notebook.cells) if "lab" in cell.metadata.get("tags", [])
        ]
        if labs and language != ORIGINAL:
            code = (
                f'from fastica_ref.classroom.labs import use_language\n\nuse_language("{language}")'
            )
            notebook.cells.insert(labs[0], new_code_cell(code, id="use-language"))
    return book


def write_for_colab(
    book: dict[str, NotebookNode], language: str, folder: Path, repository: str
) -> None:
    """Write notebooks that begin by installing the package, since Colab opens a file alone."""
    folder.mkdir(parents=True)
    install = f'%pip install --quiet "fastica-ref[examples] @ git+{repository}"'
    for stem, notebook in for_jupyter(book, language).items():
        notebook.cells.insert(0, new_code_cell(install, id="install"))
        nbformat.write(notebook, folder / f"{stem}.ipynb")


def write(book: dict[str, NotebookNode], language: str, downloads: Path, readme: str) -> None:
    """Add a book to the folder that holds its assignments and wheel, and pack all of it."""
    for stem, notebook in for_jupyter(book, language).items():
        nbformat.write(notebook, downloads / f"{stem}.ipynb")
    (wheel,) = downloads.glob("*.whl")
    files = sorted(path for path in downloads.rglob("*") if path.is_file())
    with zipfile.ZipFile(downloads / "fastica-book.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"fastica-{language}/README.txt", readme + START.format(wheel=wheel.name))
        for path in files:
            archive.write(path, f"fastica-{language}/{path.relative_to(downloads)}")
    for path in downloads.rglob("*.ipynb"):  # for scripts/reading/download.js
        script = downloads.with_name("_downloads") / f"{path.relative_to(downloads)}.js"
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_text(f"var bookNotebook = {json.dumps(path.read_text('utf-8'))};\n", "utf-8")

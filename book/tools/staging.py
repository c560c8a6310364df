"""Turn notebooks and pages, which are plain Markdown, into what Jupyter Book builds from."""

import copy
import re
from textwrap import dedent

import nbformat
from nbformat import NotebookNode

from fastica_ref._fingerprint import MIME
from fastica_ref._languages import ORIGINAL
from fastica_ref._translation import TIE

from . import labs, movable, palette

BOXES = {
    "goals": "tip",
    "theorem": "theorem",
    "note": "attention",
    "try": "seealso",
}
QUOTE_WITH_TITLE = re.compile(r"^> \*\*(.+)\*\*\n((?:>.*\n?)+)", re.MULTILINE)
CODE_OR_MATHS = re.compile(r"(?s:```.*?```|\$\$.*?\$\$)|`[^`]*`|\$[^$]+\$([,.;:?，。；：？、）])?")
LINK_TO_SOURCE = re.compile(r"\]\((?!\w+:|downloads/)(?:[\w./]*/)?(\w+)\.(?:ipynb|md)(?=[#)])")


def for_the_site(text: str) -> str:
    """Point links at the built pages, and keep a formula on one line with the stop after it."""
    text = CODE_OR_MATHS.sub(
        lambda m: f'<span class="nowrap">{m[0]}</span>' if m[1] else m[0], text
    )
    return LINK_TO_SOURCE.sub(r"](\1.html", text)


def staged_notebook(
    notebook: NotebookNode, toolbar: str, words: dict[str, str], language: str = ORIGINAL
) -> NotebookNode:
    """Return a copy with boxes, alt texts, labs, movable figures, and a toolbar under the title."""
    staged = copy.deepcopy(notebook)
    cells: list[NotebookNode] = []
    for cell in staged.cells:
        cells.append(cell)
        if cell.cell_type == "markdown":
            if "colours" in cell.metadata:
                cell.source = palette.coloured(cell.source, cell.metadata["colours"])
            cell.source = for_the_site(TIE.sub("", cell.source))
            for tag in BOXES.keys() & cell.metadata.get("tags", []):
                cell.source = _box(cell.source, BOXES[tag])
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(MIME, None)
        if cell.cell_type == "code":  # the tag becomes a class, by which scripts/cells finds it
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), f"id-{cell.id}"]
        elif cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = f'<div class="written tag_id-{cell.id}">\n\n{cell.source}\n\n</div>'
        if "alt" in cell.metadata:
            cell.metadata["mystnb"] = {"image": {"alt": TIE.sub("", cell.metadata["alt"])}}
        if "answer" in cell.metadata.get("tags", []):
            _fold_whole(cell, words)
        if "caption" in cell.metadata.get("tags", []):
            cell.source = f'<div class="caption">\n\n{cell.source}\n\n</div>'
        if "lab" in cell.metadata.get("tags", []):
            cells[-1] = nbformat.v4.new_markdown_cell(labs.markup(cell.source, words, language))
        if "movable" in cell.metadata:
            settings = cell.metadata.get("controls"), cell.metadata.get("fixed")
            figure = movable.markup(cell.metadata["movable"], words, *settings)
            cells.append(nbformat.v4.new_markdown_cell(figure))
    cells[0].source = re.sub(
        r"^# .*", lambda title: f"{title[0]}\n\n{toolbar}", cells[0].source, count=1, flags=re.M
    )
    staged.cells = cells
    return staged


def assignment_toolbar(name: str, words: dict[str, str]) -> str:
    """The plain download says that it is blank, lest it be handed in."""
    link = f'<a href="downloads/{name}" download>{words["download_blank"]}</a>'
    return f'<nav class="toolbar">{link}</nav>'


def toolbar(name: str, words: dict[str, str], repository: str, language: str = ORIGINAL) -> str:
    """Return a notebook's links. Those that need a repository appear only if there is one."""
    links = {
        words["download"]: f"downloads/{name}",
        words["download_book"]: "downloads/fastica-book.zip",
        words["how_to_run"]: "install.html",
    }
    if repository:
        address = f"{repository}/blob/main/notebooks/{name}"
        if repository.startswith("https://github.com/"):
            colab = repository.replace("github.com", "colab.research.google.com/github", 1)
            links[words["launch"]] = f"{colab}/blob/colab/{language}/{name}"
        links[words["source"]] = address
    anchors = (
        f'<a href="{href}"{" download" * href.startswith("downloads/")}>{text}</a>'
        for text, href in links.items()
    )
    return f'<nav class="toolbar">{"".join(anchors)}</nav>'


def _fold_whole(cell: NotebookNode, words: dict[str, str]) -> None:
    """One fold holds an answer's code and output, so the output needs no fold of its own."""
    cell.metadata["tags"].append("hide-cell")
    cell.metadata["mystnb"] = {"code_prompt_show": words["show_answer_code"]}
    for output in cell.outputs:
        output.get("data", {}).pop("text/html", None)


def _box(text: str, kind: str) -> str:
    def admonition(quote: re.Match[str]) -> str:
        body = dedent(re.sub(r"^>", "", quote[2], flags=re.M))
        return f"````{{admonition}} {quote[1]}\n:class: {kind}\n{body}\n````\n"

    return QUOTE_WITH_TITLE.sub(admonition, text)

"""The Sphinx extension that links references, and gathers previews and the search index."""

import json
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from ..layout import NOTEBOOKS
from . import references, search, typesetting
from .blocks import Block, numbered_blocks
from .passages import INTERFACE, english, in_language


def setup(app: Sphinx) -> dict[str, bool]:
    places = references.numbered_places(NOTEBOOKS)
    words = in_language(INTERFACE, Path(app.srcdir).name)
    pages: dict[str, list[Block]] = {}

    def read_page(app: Sphinx, page: str, _: str, context: dict[str, Any], doctree: Any) -> None:
        if doctree:
            body = BeautifulSoup(context["body"], "html.parser")
            references.link_mentions(page, body, places)
            references.fill_index(body)
            typesetting.fold_sections(body, words["second_reading"])
            typesetting.let_formulas_wrap(body)
            pages[page] = numbered_blocks(page, body)
            context["body"] = str(body)

    def finish(app: Sphinx, error: Exception | None) -> None:
        if not error:
            in_order = {page: pages[page] for page in app.env.collect_relations()}
            previews = dict(pair for page in pages.values() for pair in references.previews(page))
            _write_script(app.outdir / "previews.js", "bookPreviews", previews)
            _write_script(app.outdir / "searchindex.js", "bookIndex", search.index(in_order))
            _translate_theme(app.outdir, Path(app.srcdir).name)

    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))
    app.connect("html-page-context", read_page)
    app.connect("build-finished", finish)
    app.set_html_assets_policy("always")  # a preview or an excerpt may bring a formula to any page
    return {"parallel_write_safe": False}


def _write_script(path: Path, name: str, data: object) -> None:
    """A page on disk can load a script, but cannot fetch data."""
    content = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    path.write_text(f"var {name} = {content};\n", "utf-8")


def _translate_theme(site: Path, language: str) -> None:
    """Replace the labels that the theme has in English alone."""
    original, words = english(INTERFACE), in_language(INTERFACE, language)
    for path in site.rglob("*.html"):
        text = path.read_text("utf-8")
        for key in (key for key in words if key.startswith("theme_")):
            text = text.replace(f'="{original[key]}"', f'="{words[key]}"')
        path.write_text(text, "utf-8")

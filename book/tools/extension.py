"""The Sphinx extension that links references, and gathers previews and the search index."""

import inspect
import json
import re
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from ..layout import NOTEBOOKS
from . import arrangement, previews, references, search, typesetting
from .blocks import Block, numbered_blocks
from .passages import INTERFACE, english, in_language

# On these buttons, it would hide their own words from a screen reader.
HIDING_LABEL = re.compile(r'((?:search-button-field|theme-switch-button)[^>]*?)aria-label="[^"]*"')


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
            arrangement.arrange(body, words)
            for summary in body("summary"):  # so that its own words name it
                summary.attrs.pop("aria-label", None)
            pages[page] = numbered_blocks(page, body)
            context["body"] = str(body)

    def finish(app: Sphinx, error: Exception | None) -> None:
        if not error:
            in_order = {page: pages[page] for page in app.env.collect_relations()}
            shown = [pair for page in pages.values() for pair in previews.of_anchors(page)]
            shown += previews.of_notation(pages)
            _write_script(app.outdir / "previews.js", "bookPreviews", dict(shown))
            _write_script(app.outdir / "searchindex.js", "bookIndex", search.index(in_order))
            for path in app.outdir.rglob("*.html"):
                path.write_text(_lightened(_labelled(path.read_text("utf-8"), words)), "utf-8")

    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("autodoc-process-signature", _class_signature)
    app.connect("html-page-context", read_page)
    app.connect("build-finished", finish)
    app.set_html_assets_policy("always")  # a preview or an excerpt may bring a formula to any page
    return {"parallel_write_safe": False}


def _class_signature(app: Sphinx, kind: str, name: str, thing: Any, *_: Any) -> Any:
    """Show a class's public arguments. Sphinx would ask the stand-in for scikit-learn."""
    if kind != "class":
        return None
    parameters = list(inspect.signature(thing.__init__).parameters.values())[1:]
    public = [p.replace(annotation=p.empty) for p in parameters if not p.name.startswith("_")]
    return str(inspect.Signature(public)), None


def _write_script(path: Path, name: str, data: object) -> None:
    """A page on disk can load a script, but cannot fetch data."""
    content = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    path.write_text(f"var {name} = {content};\n", "utf-8")


def _labelled(page: str, words: dict[str, str]) -> str:
    """Give the theme the labels that it lacks, or has in English alone."""
    original = english(INTERFACE)
    lacking = {
        'id="pst-primary-sidebar"': f'role="complementary" aria-label="{words["title"]}"',
        '<summary(?=><span class="toctree-toggle")': f'aria-label="{words["contents"]}"',
    }
    for key in (key for key in words if key.startswith("theme_")):
        page = page.replace(f'="{original[key]}"', f'="{words[key]}"')
    for place, label in lacking.items():
        page = re.sub(place, rf"\g<0> {label}", page)
    return HIDING_LABEL.sub(r"\1", page)


def _lightened(page: str) -> str:
    """Drop the script of all icons, whose font the theme has too. Without a formula, MathJax waits.

    scripts/reading/loaded.js wakes it, if a preview or a search brings one.
    """
    page = re.sub(r"<script [^>]*fontawesome\.js[^>]*></script>", "", page)
    if 'class="math ' in page:
        return page
    return re.sub(r"<script (?=[^>]*mathjax/startup\.js)", '<script type="text/plain" ', page)

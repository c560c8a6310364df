"""Figures and sound labels in translation. To draw the stale ones: python -m book.tools.figures

The build runs no notebook, so translated figures are stored, in LANGUAGE/figures/. Its drawn.json
says what each was drawn from: a digest of the English figure, and the translation of each label.
"""

import base64
import html
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from fastica_ref import _translation as translation
from fastica_ref._fingerprint import MIME
from fastica_ref._languages import LANGUAGES, TRANSLATED

from ..layout import ASSIGNMENTS, BOOK, NOTEBOOKS, ROOT, lacks_data
from . import relabel
from .media import with_palette
from .refresh import executed

SOUND_LABEL = re.compile(r'(?<=<div class="player"><div>)[^<]+|(?<=aria-label=")[^"]+')


def figures_of(notebook: NotebookNode, stem: str) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Yield each figure's name, a digest of its code and fingerprint, and its output's data."""
    for cell in notebook.cells:
        shown = [out.data for out in cell.get("outputs", []) if "image/png" in out.get("data", {})]
        for k, data in enumerate(shown):
            digest = translation.digest(cell.source + json.dumps(data.get(MIME), sort_keys=True))
            yield f"{stem}-{cell.id}" + f"-{k}" * bool(k), digest, data


def _players(notebook: NotebookNode) -> list[dict[str, Any]]:
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    return [data for data in shown if 'class="players"' in data.get("text/html", "")]


class Figures:
    """The stored figures of one language."""

    def __init__(self, language: str) -> None:
        self.font = LANGUAGES[language].font
        self.folder = BOOK / language / "figures"
        self.index = self.folder / "drawn.json"
        self.drawn = json.loads(self.index.read_text("utf-8")) if self.index.exists() else {}
        passages = translation.read(self.folder.with_suffix(".md"))
        self.words = {key: text for key, (_, text) in passages.items()}

    def _translations(self, labels: Any) -> dict[str, str | None]:
        return {label: self.words.get(relabel.key(label)) for label in labels}

    def is_current(self, name: str, digest: str) -> bool:
        """Whether a figure was drawn from today's English figure and today's translations."""
        labels = self.drawn.get(name, {}).get("labels", {})
        return self.drawn.get(name) == {"english": digest, "labels": self._translations(labels)}

    def stale(self, path: Path) -> list[str]:
        """Return the names of a notebook's figures that need drawing."""
        figures = figures_of(nbformat.read(path, as_version=4), path.stem)
        return [name for name, digest, _ in figures if not self.is_current(name, digest)]

    def put_into(self, notebook: NotebookNode, stem: str) -> None:
        """Translate a notebook's stored figures and sound labels. Stale figures stay English."""
        for name, digest, data in figures_of(notebook, stem):
            if self.is_current(name, digest) and (file := self.folder / f"{name}.png").exists():
                data["image/png"] = base64.b64encode(file.read_bytes()).decode()
        for data in _players(notebook):
            data["text/html"] = SOUND_LABEL.sub(
                lambda label: html.escape(relabel.translated(html.unescape(label[0]), self.words)),
                data["text/html"],
            )

    def draw(self, path: Path) -> None:
        """Run a notebook, and store those of its figures that are stale."""
        notebook = nbformat.read(path, as_version=4)
        digests = {name: digest for name, digest, _ in figures_of(notebook, path.stem)}
        hook = f"import runpy; runpy.run_path({relabel.__file__!r})['attach']"
        call = f"{hook}(get_ipython(), {self.words!r}, {self.font!r})"
        notebook.cells.insert(0, nbformat.v4.new_code_cell(call))
        self.folder.mkdir(exist_ok=True)
        for name, _, data in figures_of(executed(notebook, path.parent), path.stem):
            if name not in digests or self.is_current(name, digests[name]):
                continue
            result, file = data[relabel.RELABELLED], self.folder / f"{name}.png"
            labels = self._translations(result["labels"])
            self.drawn[name] = {"english": digests[name], "labels": labels}
            file.unlink(missing_ok=True)
            if any(text not in (None, label) for label, text in labels.items()):
                file.write_bytes(with_palette(base64.b64decode(result["png"])))
        self._save()

    def drop_all_but(self, names: set[str]) -> None:
        """Forget the figures that the notebooks no longer have."""
        for name in self.drawn.keys() - names:
            del self.drawn[name]
            (self.folder / f"{name}.png").unlink(missing_ok=True)
            self._save()

    def _save(self) -> None:
        text = json.dumps(self.drawn, ensure_ascii=False, indent=1, sort_keys=True)
        self.index.write_text(text + "\n", "utf-8", newline="\n")


def labels() -> dict[str, str]:
    """Return the English of every label by its key. Drawing a figure is what finds its labels."""
    found = {x for code in TRANSLATED for f in Figures(code).drawn.values() for x in f["labels"]}
    for path in NOTEBOOKS:
        for data in _players(nbformat.read(path, as_version=4)):
            found |= {relabel.pattern(label) for label in data[MIME]["words"].split(" | ")}
    return {relabel.key(label): label for label in sorted(found - {""})}


def main(language: str) -> None:
    from matplotlib.font_manager import get_font_names

    figures = Figures(language)
    notebooks = {path: nbformat.read(path, as_version=4) for path in NOTEBOOKS + ASSIGNMENTS}
    figures.drop_all_but(
        {f[0] for path, nb in notebooks.items() for f in figures_of(nb, path.stem)}
    )
    no_font = "" if figures.font in get_font_names() else f"needs the font {figures.font}"
    for path in filter(figures.stale, notebooks):
        if not (obstacle := no_font or lacks_data(path)):
            figures.draw(path)
        print(f"{path.name}, figures in {language}: {obstacle or 'drawn'}", flush=True)
    if missing := labels().keys() - figures.words.keys():
        file = figures.folder.with_suffix(".md").relative_to(ROOT)
        print(f"{file} lacks {len(missing)} labels: see make translations, then make figures.")


if __name__ == "__main__":
    for code in TRANSLATED:
        main(code)

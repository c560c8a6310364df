"""The English of the book, cut into the passages that are translated one by one."""

import re
import tomllib
from pathlib import Path

import nbformat

from fastica_ref import translation
from fastica_ref.classroom.hints import HINTS
from tests.claims import CLAIMS

from .layout import BOOK, ROOT

INTERFACE = BOOK / "interface.toml"
CLAIMS_FILE = ROOT / "tests" / "claims.py"
HINTS_FILE = ROOT / "fastica_ref" / "classroom" / "hints.py"


def english(source: Path) -> dict[str, str]:
    """Return a file's passages by key: a notebook's cells, a page's sections, a table's rows."""
    if source == INTERFACE:
        return tomllib.loads(source.read_text("utf-8"))
    if source == CLAIMS_FILE:
        return {claim.key: claim.statement for claim in CLAIMS}
    if source == HINTS_FILE:
        return HINTS
    if source.suffix == ".ipynb":
        return translation.notebook_passages(nbformat.read(source, as_version=4))
    passages: dict[str, str] = {}
    for section in re.split(r"\n(?=## )", source.read_text("utf-8")):
        key = "-".join(re.findall(r"\w+", section.partition("\n")[0].lower()))
        passages[f"{key}-{len(passages)}" if key in passages else key] = section.strip()
    return passages


def chinese_file(source: Path) -> Path:
    """Return the file that holds the translation of a source."""
    if source == HINTS_FILE:  # students get the hints in the wheel
        return source.with_suffix(".zh.md")
    return BOOK / "zh" / f"{source.stem}.md"


def in_language(source: Path, language: str) -> dict[str, str]:
    """Return a file's passages in one language. Stale ones are English, after a notice."""
    if language == "en":
        return english(source)
    notice = translation.NOTICE if source.suffix == ".md" else translation.SHORT_NOTICE
    return translation.translate(english(source), chinese_file(source), notice)

"""The Chinese uses one term for each idea: that of book/zh/terms.toml."""

import re
import tomllib

import pytest

from book.layout import BOOK
from fastica_ref.classroom import hints

TERMS = tomllib.loads((BOOK / "zh" / "terms.toml").read_text("utf-8"))
FILES = [*sorted((BOOK / "zh").glob("*.md")), hints.FOLDER / "zh.md"]
GLOSSARY = (BOOK / "zh" / "notation.md").read_text("utf-8")
SYNONYMS = re.compile(r"（(?:也称|又称)[^）]*）")


def wrong_terms(text):
    """A synonym may stand only where it is given as one, as in 峭度（也称峰度）."""
    plain = SYNONYMS.sub("", text)
    return [
        f"write {term['use']} for {word}"
        for term in TERMS.values()
        for word in [*term.get("also", []), *term.get("never", [])]
        if word in plain
    ]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_text_keeps_to_the_table(path):
    assert not wrong_terms(path.read_text("utf-8"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_formula_needs_no_english(path):
    """Formulas are not translated. A symbol's subscript and the argument tol are names."""
    names = r"_\{(?:\w,)?\\text\{\w+\}\}|\\text\{tol\}"
    assert not re.findall(r"\\text\{.*?\}", re.sub(names, "", path.read_text("utf-8")))


def test_a_synonym_is_allowed_only_as_a_synonym():
    assert wrong_terms("它的峰度为负") == ["write 峭度 for 峰度"]
    assert not wrong_terms("峭度（也称峰度）为负")


def test_the_glossary_gives_every_synonym():
    synonyms = [word for term in TERMS.values() for word in term.get("also", [])]
    assert [word for word in synonyms if word not in GLOSSARY] == []

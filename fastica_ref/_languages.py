"""The editions of the book. A new language needs a row here, and its translation."""

from typing import NamedTuple


class Language(NamedTuple):
    name: str  # in the language itself
    locale: str  # as Sphinx spells it
    notice: str = ""  # heads a passage whose translation is missing or stale
    short_notice: str = ""  # the same, for text that cannot hold Markdown
    font: str = ""  # for the labels of figures


ORIGINAL = "en"
LANGUAGES = {
    ORIGINAL: Language("English", "en"),
    "zh": Language(
        "中文",
        "zh_CN",
        notice="> **提示**：这一段的译文缺失或已过期，下面是英文原文。\n\n",
        short_notice="（译文待更新）",
        font="Noto Serif CJK SC",
    ),
}
TRANSLATED = [code for code in LANGUAGES if code != ORIGINAL]


def edition(code: str) -> Language:
    """Return a language's row, or say which there are."""
    if code not in LANGUAGES:
        raise ValueError(f"There is no {code!r} edition. Choose one of {list(LANGUAGES)}.")
    return LANGUAGES[code]

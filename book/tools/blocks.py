"""A built page as a row of blocks: headings, paragraphs, formulas, table rows and code."""

import re
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag

HEADINGS = ("h1", "h2", "h3")


@dataclass
class Block:
    page: str
    element: Tag
    text: str  # formulas stay TeX
    heading: str
    anchors: list[str] = field(default_factory=list)  # the author's names for this place

    @property
    def is_heading(self) -> bool:
        return self.element.name in HEADINGS


def has_class(element: Tag, name: str) -> bool:
    return name in element.get_attribute_list("class")


def _is_block(element: Tag) -> bool:
    if element.name == "p":
        return element.parent is not None and element.parent.name not in ("td", "th", "summary")
    if element.name == "div":
        return has_class(element, "math")
    return element.name in (*HEADINGS, "tr", "pre", "img") or has_class(element, "sig")


def text_of(element: Tag) -> str:
    """Return an element's text on one line, without the theme's links to itself and its source."""
    text = " · ".join(map(text_of, element(["td", "th"]))) if element.name == "tr" else element.text
    return re.sub(r"\s+", " ", re.sub(r"(\[(source|源代码)\])?#$", "", text.strip()))


def numbered_blocks(page: str, body: BeautifulSoup) -> list[Block]:
    """Return a page's blocks, and give each an id that is the same in every language.

    It is at-SECTION-BLOCK, so that a paragraph more or less in a translation shifts few of them.
    """
    blocks: list[Block] = []
    section, count, heading, anchors = 0, 0, "", []
    for element in body.find_all(_is_block):
        anchors += [str(a["id"]) for a in element("a", id=True)]
        text = text_of(element)
        if not text and element.name != "img":
            continue
        if element.name in HEADINGS:
            section, count, heading = section + 1, 0, text
        element.attrs.setdefault("id", f"at-{section}-{count}")
        blocks.append(Block(page, element, text, heading, anchors))
        count, anchors = count + 1, []
    return blocks

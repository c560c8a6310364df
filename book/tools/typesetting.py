"""Two things that plain Markdown cannot say: a folded section, and where a formula may break."""

import re

from bs4 import BeautifulSoup, Tag

BREAK = r"\allowbreak"
DISPLAY = re.compile(r"\s*\\\[(?P<tex>.*?)(?:\\tag\{(?P<tag>[^}]*)\})?\s*\\\]\s*", re.DOTALL)


def fold_sections(body: BeautifulSoup, title: str) -> None:
    """Fold each subsection whose heading starts with a title."""
    for heading in body.select("section > h3"):
        if not heading.text.startswith(title):
            continue
        content = heading.find_next_siblings()
        while _is_bare_anchor(content[-1]):  # it belongs to the next heading
            content.pop()
        heading.wrap(summary := body.new_tag("summary"))
        summary.wrap(fold := body.new_tag("details", attrs={"class": "second-reading"}))
        fold.extend(content)


def _is_bare_anchor(element: Tag) -> bool:
    return element.name == "p" and not element.text.strip()


def let_formulas_wrap(body: BeautifulSoup) -> None:
    """Set a formula in pieces, between which the browser breaks the line only if it must."""
    for formula in body.select("div.math"):
        if BREAK not in formula.text or not (parts := DISPLAY.fullmatch(formula.text)):
            continue
        formula.clear()
        formula.get_attribute_list("class").append("wrapping")
        formula.append(pieces := body.new_tag("div"))
        # An empty group keeps the space beside an operator that follows a break.
        for tex in parts["tex"].replace(BREAK, BREAK + "{}").split(BREAK):
            pieces.append(body.new_tag("span", string=rf"\(\displaystyle {tex.strip()}\)"))
        if parts["tag"]:
            formula.append(body.new_tag("span", string=rf"\(({parts['tag']})\)"))

"""Cut out what a link shows on hover."""

import copy
import re
from collections.abc import Iterator

from bs4 import Tag

from .blocks import Block, has_class

FULL_STOP = re.compile(r"\.\s*\\(\]|\)|end|tag)")


def of_anchors(blocks: list[Block]) -> Iterator[tuple[str, str]]:
    """Yield the address of each anchor on a page, and the HTML of what stands there."""
    for block in blocks:
        if block.anchors:
            parts = [*_statement(block.element), *_exhibit(block)]
            markup = "".join(_portable(part, block.page) for part in parts)
            yield from ((f"{block.page}.html#{anchor}", markup) for anchor in block.anchors)


def of_notation(pages: dict[str, list[Block]]) -> Iterator[tuple[str, str]]:
    """Yield the address of each row of the notation page, and the passages that name its things."""
    for row in pages["notation"]:
        if row.element.name == "tr" and (link := row.element.find("a", href=re.compile("html#"))):
            page, anchor = str(link["href"]).split(".html#")
            first, second, *_ = row.element("td")
            symbols = [[symbol.text] for symbol in first.select(".math")]
            term = [first.text.lower(), re.split("[（、，]", second.text.lower())[0]]
            places = sorted(_naming(pages[page], anchor, names) for names in symbols or [term])
            parts = [part for k in places for part in _statement(_lead_in(pages[page][k].element))]
            markup = "".join(_portable(part, page) for part in dict.fromkeys(parts))
            yield f"notation.html#{row.element['id']}", markup


def _naming(blocks: list[Block], anchor: str, names: list[str]) -> int:
    """Return the place near an anchor that has one of some names, in emphasis if any has."""
    start = next(k for k, block in enumerate(blocks) if anchor in block.anchors)

    def has(element: Tag) -> bool:
        formulas = "".join(
            part.text for part in [element, *element("span")] if has_class(part, "math")
        )
        return any(
            _squashed(name)
            in _squashed(formulas if name.startswith("\\(") else element.text.lower())
            for name in names
        )

    def remoteness(k: int) -> tuple[bool, bool, int]:
        defines = any(has(word) for word in blocks[k].element(["em", "strong"]))
        distance = max(k - start, 3 * (start - k))  # an anchor mostly stands before its subject
        return not has(blocks[k].element), not (defines and distance < 30), distance

    prose = (k for k, block in enumerate(blocks) if block.element.name in ("p", "div"))
    return min(prose, key=remoteness)


def _squashed(text: str) -> str:
    return re.sub(r"\s|\\[,;()]|[{}]", "", text)


def _lead_in(element: Tag) -> Tag:
    """A formula needs the words before it."""
    before = [p for p in element.find_previous_siblings("p", limit=2) if p.text.strip()]
    return before[0] if before and has_class(element, "math") else element


def _statement(first: Tag) -> list[Tag]:
    """Return a whole box, or a block with the formulas and the clauses that complete it."""
    if has_class(first, "admonition-title") and first.parent:
        return first.parent(recursive=False)
    parts = [first]
    for element in (e for e in first.find_next_siblings(limit=8) if e.text.strip()):
        last = parts[-1]
        mid_sentence = has_class(last, "math") and not FULL_STOP.search(last.text)
        leads_on = last.name in ("h2", "h3") or last.text.rstrip().endswith((":", "："))
        if not (has_class(element, "math") or leads_on or (mid_sentence and element.name == "p")):
            break
        parts.append(element)
    return parts


def _exhibit(caption: Block) -> list[Tag]:
    """Return the figure above a numbered figure's caption, or the table below a table's."""
    kind = caption.anchors[0].partition("-")[0]
    if kind == "figure":
        return caption.element.find_all_previous("img", limit=1)
    return caption.element.find_all_next("table", limit=1) if kind == "table" else []


def _portable(part: Tag, page: str) -> str:
    """Return an element's HTML as it can stand on any page."""
    part = copy.copy(part)
    if part.name in ("h2", "h3"):
        part.name, part["class"] = "p", "admonition-title"
    for link in part("a", class_="headerlink"):
        link.decompose()
    for element in [part, *part(id=True)]:
        element.attrs.pop("id", None)
    return str(part).replace('href="#', f'href="{page}.html#')

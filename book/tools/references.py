"""Link what the book numbers wherever it is named, and cut out what a link shows on hover."""

import copy
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

from bs4 import BeautifulSoup, NavigableString, Tag

from .blocks import Block, has_class

# What stands before a number in each language, by the first word of the anchor.
KINDS = {
    "eq": "Equation|式",
    "theorem": "Theorem|定理",
    "proposition": "Proposition|命题",
    "algorithm": "Algorithm|算法",
    "example": "Example|例",
    "exercise": "Exercise|习题",
    "problem": "Problem|补充题",
    "table": "Table|表",
    "figure": "Figure|图",
    "section": "Section|第",
}
KIND_OF = {word: kind for kind, words in KINDS.items() for word in words.split("|")}
NUMBER = r"\d+(?:\.\d+)*"
MENTION = re.compile(
    rf"\((?P<equation>8\.\d)\)|(?P<word>{'|'.join(KIND_OF)})"
    rf"(?:s\s{NUMBER}(?:(?:,| and| to) {NUMBER})*|\s{NUMBER}(?:(?:、| [和至到与] )8\.\d)*)"
    r"(?P<panel>\([ab]\))?(?: 节)?"
)
FULL_STOP = re.compile(r"\.\s*\\(\]|\)|end|tag)")
NOT_PROSE = {"a", "code", "pre", "script", "summary", "strong", "dt", "h1", "h2", "h3"}


def numbered_places(notebooks: list[Path]) -> dict[str, str]:
    """Return the address of each numbered thing, by names such as theorem-8-3 and section-8-3."""
    places: dict[str, str] = {}
    for path in notebooks:
        if section := re.match(r"8_(\d)", path.stem):
            places.setdefault(f"section-8-{section[1]}", f"{path.stem}.html")
        anchor = rf'<a id=\\"((?:{"|".join(KINDS)})-\d[\w-]*)\\"'
        for name in re.findall(anchor, path.read_text("utf-8")):
            places[name] = f"{path.stem}.html#{name}"
    return places


def link_mentions(page: str, body: BeautifulSoup, places: dict[str, str]) -> None:
    """Make a link of each mention in prose, such as (8.3) or Theorem 8.3, that is not one yet."""

    def link(text: str, kind: str, number: str, panel: str = "") -> str:
        name = f"{kind}-{number.replace('.', '-')}"
        address = places.get(name + panel.strip("()")) or places.get(name)
        if not address or address == f"{page}.html":
            return text
        return f'<a class="reference" href="{address.removeprefix(f"{page}.html")}">{text}</a>'

    def linked(mention: re.Match[str]) -> str:
        if mention["equation"]:
            return link(mention[0], "eq", mention["equation"])
        kind, numbers = KIND_OF[mention["word"]], re.findall(NUMBER, mention[0])
        if len(numbers) == 1:
            return link(mention[0], kind, numbers[0], mention["panel"] or "")
        return re.sub(NUMBER, lambda number: link(number[0], kind, number[0]), mention[0])

    for text in body.find_all(string=MENTION):
        if type(text) is NavigableString and not any(map(_is_not_prose, text.parents)):
            markup = MENTION.sub(linked, escape(text, quote=False))
            text.replace_with(BeautifulSoup(markup, "html.parser"))


def _is_not_prose(element: Tag) -> bool:
    classes = ("math", "admonition-title", "cell_output")
    return element.name in NOT_PROSE or any(has_class(element, name) for name in classes)


def fill_index(body: BeautifulSoup) -> None:
    """Where a page asks for an index, list what it documents, module by module."""
    if not (index := body.find("div", class_="api-index")):
        return
    modules: dict[str, list[str]] = {}
    for signature in body.select("section > dl > dt.sig"):
        module, _, name = str(signature["id"]).rpartition(".")
        link = f'<a href="#{module}.{name}"><code class="literal">{name}</code></a>'
        modules.setdefault(module.removeprefix("fastica_ref."), []).append(link)
    rows = (f"<dt>{module}</dt><dd>{' '.join(links)}</dd>" for module, links in modules.items())
    index.append(BeautifulSoup(f"<dl>{''.join(rows)}</dl>", "html.parser"))


def previews(blocks: list[Block]) -> Iterator[tuple[str, str]]:
    """Yield the address of each anchor on a page, and the HTML of what stands there."""
    for block in blocks:
        if block.anchors:
            parts = [*_statement(block.element), *_exhibit(block)]
            markup = "".join(_portable(part, block.page) for part in parts)
            yield from ((f"{block.page}.html#{anchor}", markup) for anchor in block.anchors)


def _statement(first: Tag) -> list[Tag]:
    """Return a whole box, or a block with the formulas and the clauses that complete it."""
    if has_class(first, "admonition-title") and first.parent:
        return first.parent(recursive=False)
    parts = [first]
    for element in first.find_next_siblings(limit=5):
        mid_sentence = has_class(parts[-1], "math") and not FULL_STOP.search(parts[-1].text)
        continues = parts[-1].name in ("h2", "h3") or (mid_sentence and len(parts) > 1)
        if not (has_class(element, "math") or (continues and element.name == "p")):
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

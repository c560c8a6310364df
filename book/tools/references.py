"""Link what the book numbers wherever it is named."""

import re
from html import escape
from pathlib import Path

from bs4 import BeautifulSoup, NavigableString, Tag

from .blocks import has_class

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

"""Put each part of a page inside the thing that it serves. A notebook can only list them."""

from bs4 import BeautifulSoup, Tag

from .blocks import has_class

AID = "details:not([class])"  # the author's own folds: hints, answers and solutions


def arrange(body: BeautifulSoup, words: dict[str, str]) -> None:
    _imports_beside_toolbar(body, words["show_imports"])
    for caption in body.select("div.caption"):
        _caption_into_figure(caption, words["show_still_code"])
    for code in body.select(f"{AID} + .tag_answer"):
        _previous(code).append(code)
    for first in body.select(f"{AID}:not({AID} + *)"):
        _gather_aids(body, first)


def _previous(element: Tag) -> Tag:
    previous = element.find_previous_sibling()
    assert isinstance(previous, Tag), element
    return previous


def _imports_beside_toolbar(body: BeautifulSoup, label: str) -> None:
    toolbar, first = body.select_one(".toolbar"), body.select_one(".cell")
    if not toolbar:
        return
    masthead = toolbar.wrap(body.new_tag("div", attrs={"class": "masthead"}))
    if first and has_class(first, "tag_hide-input") and not first.select(".cell_output"):
        first.select(".collapsed")[0].string = label
        masthead.append(first)


def _caption_into_figure(caption: Tag, still_label: str) -> None:
    """A figure's cell takes its movable twin and its caption, and the caption takes its code."""
    cell = caption.find_previous_sibling(class_="cell")
    assert isinstance(cell, Tag), caption
    cell.get_attribute_list("class").append("plate")
    if has_class(before := _previous(caption), "movable"):
        cell.append(before)
        cell.select(".collapsed")[0].string = still_label
    caption.extend(cell.select(":scope > details"))
    cell.append(caption)


def _gather_aids(body: BeautifulSoup, first: Tag) -> None:
    """Folds that follow each other share a line, inside the lab or the task that they are for."""
    owner, folds = first.find_previous_sibling(), [first]
    while (after := folds[-1].find_next_sibling()) and after.css.match(AID):
        folds.append(after)
    first.insert_before(aids := body.new_tag("div", attrs={"class": "aids"}))
    aids.extend(folds)
    if isinstance(owner, Tag) and (has_class(owner, "lab") or has_class(owner, "seealso")):
        owner.append(aids)

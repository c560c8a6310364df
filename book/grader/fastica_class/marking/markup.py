"""Markdown to HTML that does nothing but show: no script, no link, nothing to fetch."""

import html
import re
from typing import Any
from xml.etree import ElementTree

import mistune
import nh3
from latex2mathml.converter import convert_to_element
from nbconvert.filters.markdown_mistune import MarkdownWithMath

# These run outside the sandbox, so text that could keep a parser busy is shown as it stands.
LONGEST_MARKDOWN = 10_000
LONGEST_FORMULA = 2000
DEFINES_MACRO = re.compile(r"\\(def|let|(re)?new\w+|Declare\w+)\b")
# The converter lays out only one of the environments for several lines.
RESPELLINGS = {
    r"\\(begin|end)\{(?:align(?:ed)?|eqnarray|gather(?:ed)?|multline|split)\*?\}": r"\\\1{align*}",
    r"\\(?:begin|end)\{equation\*?\}|\\nonumber|\\notag|\\label\{.*?\}|(?<=\\\\)\[[\d.]+\w\w\]": "",
    r"&\s*(=|<|>|\\[lg]eq?|\\approx|\\equiv)\s*&": r"&\1 ",
    r"\\\\\s*(?=\\end|$)": "",
    r"\\not\s*=": r"\\neq ",
    r"\\tag\{(.*?)\}": r"\\qquad(\1)",
}

PICTURE = r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+"
TAGS = (
    "p br hr h1 h2 h3 h4 h5 h6 ul ol li dl dt dd blockquote pre code strong em del img span table "
    "thead tbody tr th td math mi mn mo mrow mtext mspace msup msub msubsup mfrac msqrt mroot "
    "mover munder munderover mtable mtr mtd mstyle mpadded mphantom menclose"
)
ATTRIBUTES = (
    "start alt src display displaystyle mathvariant stretchy fence form accent linethickness "
    "columnalign minsize maxsize notation mathcolor"
)


def text(source: str) -> str:
    """Show text exactly as it was typed."""
    return f"<pre>{html.escape(source)}</pre>"


def markdown(source: str, attachments: dict[str, Any] | None = None) -> str:
    """Show Markdown with its formulas and pasted pictures. HTML in it stays text."""
    pictures = {}
    for name, bundle in (attachments or {}).items():
        for mime, data in bundle.items() if isinstance(bundle, dict) else ():
            encoded = "".join(map(str, data)) if isinstance(data, list) else str(data)
            pictures[mistune.escape_url(f"attachment:{name}")] = f"data:{mime};base64,{encoded}"

    def set_aside(picture: re.Match[str]) -> str:  # Colab pastes pictures into the text itself
        name = f"attachment:{len(pictures)}.pasted"
        pictures[name] = picture[1]
        return f"]({name})"

    source = re.sub(rf"\]\(({PICTURE})\)", set_aside, source)
    if len(source) > LONGEST_MARKDOWN:
        renderer = _Renderer(pictures)
        return text(source) + "".join(renderer.image("", name) for name in list(pictures))
    try:
        page = MarkdownWithMath(_Renderer(pictures)).render(source)
    except RecursionError:
        return text(source)
    attributes = {"*": set(ATTRIBUTES.split()), "mspace": {"width"}}
    return nh3.clean(page, tags=set(TAGS.split()), attributes=attributes, url_schemes={"data"})


class _Renderer(mistune.HTMLRenderer):
    def __init__(self, pictures: dict[str, str]) -> None:
        super().__init__(escape=True)
        self.pictures = pictures

    def image(self, text: str, url: str, title: str | None = None) -> str:
        picture = "".join(self.pictures.pop(url, "").split())
        if re.fullmatch(PICTURE, picture):
            return f'<img alt="" src="{picture}">'
        return self.link(text, url)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text if text == html.escape(url) else f"{text} ({html.escape(url)})"

    def inline_math(self, body: str) -> str:
        return _formula(body, "inline")

    def block_math(self, body: str) -> str:
        return _formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _formula(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")


def _formula(latex: str, display: str) -> str:
    """Return MathML, which browsers draw without any script."""
    as_typed = f"<code>${html.escape(latex)}$</code>"
    if len(latex) > LONGEST_FORMULA or DEFINES_MACRO.search(latex):
        return as_typed
    for pattern, replacement in RESPELLINGS.items():
        latex = re.sub(pattern, replacement, latex)
    if "\\\\" in latex and "\\begin" not in latex:  # Jupyter breaks lines without an environment
        latex = rf"\begin{{align*}}{latex}\end{{align*}}"
    try:
        tree = convert_to_element(latex, display=display)
    except Exception:  # the converter has an exception class for each kind of slip
        return as_typed
    for element in tree.iter():
        element.text = element.text and html.unescape(element.text)
    # The converter passes over what it does not know: a command, a column or the end of a row.
    unknown = re.search(r"\\[a-zA-Z]|&", "".join(tree.itertext()))
    breaks = len(tree.findall(".//mtr")) - len(tree.findall(".//mtable"))
    faithful = not unknown and breaks >= latex.count("\\\\")
    return ElementTree.tostring(tree, encoding="unicode") if faithful else as_typed

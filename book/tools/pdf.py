"""Print each edition of the built site to one PDF: python -m book.tools.pdf"""

import re
from pathlib import Path

import yaml
from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Page
from pypdf import PdfReader

from fastica_ref._languages import LANGUAGES

from ..layout import BOOK, BUILD, SITE
from .browser import chromium, wait_for_maths
from .mathjax import MATHJAX
from .passages import INTERFACE, in_language

ON_SCREEN_ONLY = ".headerlink, .toolbar, .movable, .viewcode-link, details.hide > summary, script"
STYLES = [
    f'<link rel="stylesheet" href="_static/{name}.css">'
    for name in ("pygments", "fonts", "colours")
]
FOOTER = '<div style="width:100%;text-align:center;font-size:9px" class="pageNumber"></div>'


def article(name: str, language: str) -> Tag:
    """Return a page's text, unfolded, with ids and links that work inside one document."""
    html = (SITE / language / f"{name}.html").read_text("utf-8")
    body = BeautifulSoup(html, "html.parser").select("article.bd-article")[0]
    for element in body.select(f"{ON_SCREEN_ONLY}, .toctree-wrapper, audio"):
        element.decompose()
    for details in body.select("details"):
        details.name, details["class"] = "div", "unfolded"
    for element in body.select("[id]"):
        element["id"] = f"{name}--{element['id']}"
    body["id"] = f"{name}--"
    for link in body.select("a[href]:not([href^=http])"):
        inside = re.fullmatch(r"(?:(\w+)\.html)?#?([\w.-]*)", str(link["href"]))
        if inside:
            link["href"] = f"#{inside[1] or name}--{inside[2]}"
        else:
            link.unwrap()
    return body


def document(language: str) -> str:
    """Return the whole book as one page, after a title and a table of contents."""
    words = in_language(INTERFACE, language)
    toc = yaml.safe_load((BOOK / "_toc.yml").read_text("utf-8"))
    articles, contents = [article(toc["root"], language)], []
    for part in toc["parts"]:
        contents.append(f"<p>{words[part['caption']]}</p>")
        for chapter in part["chapters"]:
            articles.append(body := article(chapter["file"], language))
            title = body.select("h1")[0].text
            contents.append(f'<a href="#{body["id"]}">{title}<span>0</span></a>')
    return (
        f'<!doctype html><html lang="{language}" data-theme="light"><meta charset="utf-8">'
        f"<title>{words['title']}</title>"
        f"{''.join(STYLES)}"
        f"<style>{(BOOK / 'templates' / 'print.css').read_text('utf-8')}</style>"
        '<script>MathJax = {options: {processHtmlClass: "math"}}</script>'
        f'<script src="{(MATHJAX / "tex-svg-full.js").as_uri()}"></script>'
        f"<header><b>{words['title']}</b><p>{words['footer']}</p></header>"
        f"<nav><b>{words['contents']}</b>{''.join(contents)}</nav>{''.join(map(str, articles))}"
    )


def print_edition(page: Page, language: str) -> Path:
    """Print twice: the first print's bookmarks give the page numbers for the contents."""
    source, target = SITE / language / "print.html", BUILD / "pdf" / f"fastica-{language}.pdf"
    source.write_text(document(language), "utf-8")
    page.goto(source.as_uri(), timeout=120_000)
    wait_for_maths(page)
    source.unlink()
    if page.locator(".math:not(:has(mjx-container))").count():
        raise RuntimeError("Some formulas were not typeset, and would print as raw TeX.")

    def save() -> PdfReader:
        page.pdf(
            path=target,
            prefer_css_page_size=True,
            print_background=True,
            outline=True,
            tagged=True,
            display_header_footer=True,
            header_template="<span></span>",
            footer_template=FOOTER,
        )
        return PdfReader(target)

    draft = save()
    chapters = [entry for entry in draft.outline if not isinstance(entry, list)][1:]
    indices = [draft.get_destination_page_number(chapter) for chapter in chapters]
    page.locator("nav span").evaluate_all(
        "(spans, indices) => spans.forEach((span, k) => span.textContent = indices[k] + 1)", indices
    )
    save()
    return target


if __name__ == "__main__":
    with chromium() as browser:
        for language in LANGUAGES:
            print(f"Wrote {print_edition(browser.new_page(), language)}")

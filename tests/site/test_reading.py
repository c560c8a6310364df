"""What helps a reader on every page: previews, their place, figures and the drawer."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from book.layout import SITE
from book.tools.browser import wait_for_maths
from fastica_ref._languages import LANGUAGES

pytestmark = pytest.mark.browser
PROOF = "en/8_4_convergence.html"
EQUATION = "p:has(> #eq-8-4) + .math"


def top(locator):
    return locator.bounding_box()["y"]


def test_a_reference_shows_on_hover_and_on_focus(visit):
    page = visit(PROOF)
    page.set_viewport_size({"width": 1280, "height": 800})
    preview = page.locator("#preview")
    page.locator("article a[href$='#eq-8-3']").first.hover()
    expect(preview.locator("mjx-container").last).to_contain_text("(8.3)")
    expect(preview).to_be_in_viewport(ratio=1)
    preview.hover()
    page.wait_for_timeout(500)
    expect(preview).to_be_visible()
    page.mouse.move(0, 0)
    expect(preview).to_be_hidden()
    visit("en/notes.html").locator("article a[href$='#theorem-8-3']").first.focus()
    expect(preview).to_contain_text(re.compile(r"Theorem 8\.3.*\(a\).*\(b\)", re.DOTALL))
    page.keyboard.press("Escape")
    expect(preview).to_be_hidden()


def test_a_first_tap_shows_a_citation_and_a_second_goes_there(visit):
    page = visit("zh/8_0_prelude.html")
    link = page.locator("article a[href$='#comon-1994']").first
    link.evaluate("a => a.closest('details')?.setAttribute('open', '')")
    link.tap()
    expect(page.locator("#preview")).to_contain_text("Signal Processing")
    expect(page.locator("#preview")).to_be_in_viewport(ratio=1)
    link.tap()
    expect(page.locator("p:has(> #comon-1994)")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("anchor", "exhibit"), [("table-8-1", "table:has-text('uniform')"), ("figure-8-1", "img")]
)
def test_a_caption_is_shown_with_its_table_or_figure(visit, anchor, exhibit):
    page = visit("en/checked.html")
    page.locator(f"article a[href$='#{anchor}']").first.tap()
    expect(page.locator(f"#preview {exhibit}")).to_be_visible()
    expect(page.locator("#preview")).to_be_in_viewport(ratio=1)


def test_a_page_without_formulas_fetches_mathjax_for_a_preview(visit):
    page = visit("en/index.html")
    assert not page.evaluate("Boolean(MathJax.startup)")
    page.locator("article a").last.evaluate("a => a.href = '8_3_newton.html#eq-8-3'")
    page.locator("article a").last.focus()
    expect(page.locator("#preview mjx-container").first).to_be_visible()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_preview_can_be_typeset(visit, language):
    page = visit(f"{language}/notes.html")
    page.evaluate("""async () => {
        const article = document.querySelector("article");
        article.innerHTML = Object.values(bookPreviews).join("");
        await MathJax.typesetPromise([article]);
    }""")
    assert page.locator(".math:has(mjx-container)").count() == page.locator(".math").count() > 100
    assert not page.locator("[data-mjx-error], article details").count()


def test_a_link_lands_on_its_equation(visit):
    assert 48 < top(visit(f"{PROOF}#eq-8-4").locator(EQUATION)) < 200


def test_back_keeps_the_open_folds_and_the_place(visit):
    page = visit("en/8_7_exercises.html")
    fold = page.locator("article details:has(a[href^='8_'])").last
    fold.locator("> summary").click()
    link = fold.locator("a[href^='8_']").last
    link.evaluate("a => a.scrollIntoView({block: 'center', behavior: 'instant'})")
    before = top(link)
    link.click()
    page.wait_for_url(lambda url: "exercises" not in url)
    page.go_back()
    wait_for_maths(page)
    expect(link).to_be_in_viewport()
    assert top(link) == pytest.approx(before, abs=5)
    assert page.locator("details[open]").count() == 1
    visit("en/index.html")
    assert not visit("en/8_7_exercises.html").locator("details[open]").count()  # a new visit


def test_the_language_switch_keeps_anchor_place_and_query(visit):
    def switch(language):
        page.locator(".language-switch").tap()
        page.wait_for_url(re.compile(f"/{language}/"))
        wait_for_maths(page)

    page = visit(f"{PROOF}#eq-8-4")
    switch("zh")
    assert page.url.endswith("#eq-8-4")
    expect(page.locator(EQUATION)).to_be_in_viewport()
    caption = page.locator("div.caption").first
    caption.evaluate("e => e.scrollIntoView({behavior: 'instant'})")
    switch("en")
    expect(caption).to_be_in_viewport()
    page = visit("en/search.html?q=kurtosis")
    switch("zh")
    expect(page.locator("article input")).to_have_value("kurtosis")
    expect(page.locator("#search-results a").first).to_be_visible()


def test_the_drawer_closes_on_the_section_chosen(visit):
    page = visit(PROOF)
    page.locator(".secondary-toggle").tap()
    link = page.locator("dialog[open] .toc-h2 > a[href^='#']").nth(4)
    section = link.get_attribute("href")
    link.tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator(f"section{section} > h2")).to_be_in_viewport()


def test_a_figure_can_be_enlarged(visit):
    page = visit("en/8_0_prelude.html")
    figure = page.locator(".cell_output img").first
    figure.tap()
    large = page.locator("dialog[open] img")
    assert large.bounding_box()["width"] >= 720
    assert large.get_attribute("alt") == figure.get_attribute("alt")
    page.get_by_role("button", name="Close", exact=True).tap()
    expect(large).to_be_hidden()


def test_code_that_scrolls_shows_it(visit):
    code = visit(PROOF).locator(".tag_id-three-sounds .cell_input pre")
    assert code.evaluate("pre => pre.scrollWidth > pre.clientWidth")
    code.evaluate("pre => pre.style.setProperty('-webkit-text-fill-color', 'transparent')")
    picture = Image.open(io.BytesIO(code.screenshot())).convert("L")
    left, right = (picture.getpixel((x, picture.height // 2)) for x in (3, picture.width - 3))
    assert right < left - 30  # a shadow, only on the side where there is more


def test_tab_stops_only_where_focus_shows(visit):
    page = visit(PROOF)
    page.locator(".toolbar a").first.focus()
    stops = []
    while not stops or stops[-1]["inside"]:
        page.keyboard.press("Escape")  # which leaves a lab's editor
        page.keyboard.press("Tab")
        stops.append(page.evaluate("""() => {
            const stop = document.activeElement, style = getComputedStyle(stop);
            return {
                html: stop.outerHTML.slice(0, 80),
                inside: Boolean(stop.closest("article")),
                formula: Boolean(stop.closest(".math")),
                shows: style.outlineStyle != "none" || style.boxShadow != "none"
                    || Boolean(stop.closest(".CodeMirror")),
            };
        }"""))  # fmt: skip
        assert len(stops) < 150
    assert len(stops) > 20
    assert not [stop["html"] for stop in stops if stop["formula"] or not stop["shows"]]


def test_every_example_runs_as_its_button_copies_it(visit):
    page = visit("en/api.html")
    page.evaluate("""() => document.addEventListener("copy", () => {
        window.copied = document.activeElement.value;
    })""")
    examples = page.locator("article .highlight:has(> pre .gp)").all()
    assert len(examples) >= 11
    for example in examples:
        example.locator(".copybtn").dispatch_event("click")
        code = page.evaluate("copied")
        assert ">>>" not in code and "import" in code
        exec(code, {})


@pytest.mark.parametrize("name", ["8_3_newton.ipynb", "solutions/hw1_whitening.ipynb"])
def test_a_notebook_is_saved_from_disk(visit, name):
    page = visit("zh/assignments.html" if "/" in name else "zh/8_3_newton.html")
    with page.expect_download() as saving:
        page.locator(f"a[href='downloads/{name}']").first.click()
    expected = SITE / "zh" / "downloads" / name
    assert saving.value.suggested_filename == expected.name
    assert saving.value.path().read_bytes() == expected.read_bytes()

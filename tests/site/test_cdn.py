"""The one test that needs the internet: figures and SciPy, as Pyodide's real CDN has them."""

import pytest
from playwright.sync_api import expect

from tests.site.pages import Cell

pytestmark = pytest.mark.cdn


def test_a_lesson_draws_its_figures(browser, origin):
    page = browser.new_page()
    page.set_default_timeout(600_000)
    page.goto(f"{origin}en/8_0_prelude.html")
    figure = Cell(page, "negentropy-figure")
    figure.change("angles =", "from scipy import stats\nprint(stats.norm.cdf(0))\nangles =").run()
    figure.press("agree")
    assert (figure.lacks(), figure.own.locator(".error").text_content()) == ("", "")
    assert figure.own.locator("img").evaluate("img => img.naturalWidth") > 300
    expect(figure.stored).to_be_hidden()

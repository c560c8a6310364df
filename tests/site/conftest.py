import pytest

from book.layout import SITE
from book.tools.browser import chromium, wait_for_maths
from tests.site.distribution import serving
from tests.site.pages import PATIENCE


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def origin():
    with serving(SITE) as address:
        yield address


@pytest.fixture
def served(browser, origin):
    """A phone's tab, for pages that are served. Any script error or outside request fails."""
    context = browser.new_context(viewport={"width": 375, "height": 667}, has_touch=True)
    context.set_default_timeout(PATIENCE)
    page, complaints = context.new_page(), []

    def block(route):
        complaints.append(f"request to {route.request.url}")
        route.abort()

    context.route(lambda url: not url.startswith(origin), block)
    page.on("pageerror", lambda error: complaints.append(str(error)))
    yield page
    context.close()
    assert not complaints


@pytest.fixture
def visit(browser):
    """Open a built page as a phone would, offline. Any error or outside request fails the test."""
    context = browser.new_context(viewport={"width": 375, "height": 800}, has_touch=True)
    page, complaints = context.new_page(), []

    def block(route):
        complaints.append(f"request to {route.request.url}")
        route.abort()

    def failed(request):
        if request.failure != "net::ERR_ABORTED":  # as when the page is left first
            complaints.append(f"no {request.url[:200]}: {request.failure}")

    context.route(lambda url: not url.startswith("file:"), block)
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("requestfailed", failed)
    page.on("console", lambda line: line.type == "error" and complaints.append(line.text))

    def open_page(address):
        page.goto(f"{SITE.as_uri()}/{address}")
        wait_for_maths(page)
        return page

    yield open_page
    context.close()
    assert not complaints

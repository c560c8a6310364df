"""The one way in which the PDF and the tests start Chromium."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright


@contextmanager
def chromium() -> Iterator[Browser]:
    """Start the system's Chromium; with none on the path, Playwright uses its own."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def wait_for_maths(page: Page) -> None:
    """Return when MathJax, if the page has it, has typeset everything."""
    page.evaluate("async () => { await window.MathJax?.startup?.promise; }")

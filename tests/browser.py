"""A real Chromium for the tests of pages. Use: `from tests.browser import browser, page`."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


# One per module, because Playwright's event loop would get in the way of later asyncio tests.
@pytest.fixture(scope="module")
def browser():
    """The system's Chromium, or else the one that `playwright install chromium` fetched."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """A new page. The test fails if a script in it throws."""
    errors = []
    with browser.new_context() as context:
        opened = context.new_page()
        opened.on("pageerror", lambda error: errors.append(error))
        yield opened
    assert not errors

"""One browser for all the tests of the page.

Without Chromium on the PATH they are skipped, unless SYMCOUNT_NEEDS_BROWSER is set.
"""

import os
import shutil

import pytest

from explorer.browsing import PHONE, Visit
from explorer.serving import server  # noqa: F401  (a fixture)


@pytest.fixture(scope="package")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("SYMCOUNT_NEEDS_BROWSER") else pytest.skip)("no Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def size():
    """A test that is marked `at_both_sizes` gets a laptop's too."""
    return PHONE


@pytest.fixture
def page(browser, server, size):  # noqa: F811
    """No script may fail, nothing may come from elsewhere, and nothing may stick out at the side."""
    visit = Visit(browser.new_page(viewport=size, reduced_motion="reduce"), server)
    yield visit
    width = visit.evaluate("document.documentElement.scrollWidth")
    visit.close()
    assert visit.faults == []
    assert width == size["width"]

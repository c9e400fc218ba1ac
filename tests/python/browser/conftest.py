"""The `report` fixture: a browser tab whose test fails on any console message or network request."""

import pytest
from playwright.sync_api import sync_playwright
from report_browser import IS_FIREFOX, ReportPage, find_browser


@pytest.fixture(scope="package")
def download_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="package")
def browser(download_directory):
    """Not session-scoped: Playwright holds an event loop, which would break later tests that call asyncio.run."""
    executable = find_browser()
    with sync_playwright() as playwright:
        if IS_FIREFOX:
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=executable, downloads_path=download_directory
            )
        else:
            yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def report(browser, download_directory):
    with browser.new_context() as context:
        report_page = ReportPage(context.new_page(), download_directory)
        yield report_page
    assert report_page.errors == []

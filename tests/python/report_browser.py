"""Drives the report in a browser, opened from disk.

SPORTSD_TEST_BROWSER=firefox selects Debian's firefox-esr in place of Chromium.
"""

import hashlib
import os
import shutil
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest
from filelock import FileLock

import sportsd
from sportsd.report import write_report

IS_FIREFOX = os.environ.get("SPORTSD_TEST_BROWSER") == "firefox"
chromium_only = pytest.mark.skipif(IS_FIREFOX, reason="Playwright cannot do this over WebDriver BiDi")

# Text that leaves its cell, its chart or the screen, or that Vega truncated.
FIND_CLIPPED_TEXT_SCRIPT = """() => {
    const isOutside = (box, bounds) => box.width > 0 && (box.left < bounds.left - 1 || box.right > bounds.right + 1);
    const cells = [...document.querySelectorAll("th:not(.plot), td:not(.plot, .selected), nav a, dd")]
        .filter(cell => cell.scrollWidth > cell.clientWidth + 1);
    // Vega hides overlapping tick labels by their opacity.
    const visibleLabels = [...document.querySelectorAll(".chart text:not([opacity='0'])")];
    const labels = visibleLabels.filter(label => label.textContent.includes("…")
        || isOutside(label.getBoundingClientRect(), label.closest(".chart").getBoundingClientRect()));
    const page = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
    return [...page, ...[...cells, ...labels].map(element => element.textContent)];
}"""


def find_browser():
    """Chromium's headless shell is a third faster than the whole browser."""
    programs = ["firefox-esr"] if IS_FIREFOX else ["chromium-headless-shell", "chromium"]
    if executable := next(filter(None, map(shutil.which, programs)), None):
        return executable
    skip_or_fail = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return skip_or_fail(f"The browser tests need {' or '.join(programs)} on PATH.")


@cache
def write_page(db, *models, **options):
    """Write the report once for all workers of a test run, beside its warehouse."""
    key = repr([os.environ.get("PYTEST_XDIST_TESTRUNUID", os.getpid()), models, options])
    path = db.parent / f"report-{hashlib.sha1(key.encode()).hexdigest()[:12]}.html"
    with FileLock(f"{path}.lock"), sportsd.connect(db) as warehouse:
        return path if path.exists() else write_report(warehouse, path, models=models, **options).path


class ReportPage:
    """One browser tab. Each action waits until the view that the URL names has been rendered."""

    def __init__(self, page, download_directory):
        self.page, self.download_directory, self.errors = page, download_directory, []
        page.set_default_timeout(30_000)
        page.on("console", lambda message: self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("dialog", lambda dialog: (self.errors.append("a script ran"), dialog.dismiss()))
        page.on("request", self._record_request)

    def _record_request(self, request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            self.errors.append(request.url)

    def open(self, path, view="leaderboard", **parameters):
        self.page.goto(f"{path.as_uri()}#{view}?{urlencode(parameters)}")
        self.wait_for_render()

    def wait_for_render(self):
        self.page.wait_for_function("() => document.querySelector('main')?.dataset.rendered === location.hash")

    def click(self, name):
        self.page.get_by_role("link", name=name, exact=True).first.click()
        self.wait_for_render()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait_for_render()

    def select(self, **choices):
        for name, value in choices.items():
            self.page.select_option(f"#{name}", value)
            self.wait_for_render()

    def go_back(self):
        self.page.evaluate("new Promise(resolve => { onhashchange = () => resolve(); history.back(); })")
        self.wait_for_render()

    def reload(self):
        self.page.reload()
        self.wait_for_render()

    def resize(self, width):
        self.page.set_viewport_size({"width": width, "height": 740})

    def download(self, button):
        """`button` is a locator, or a button's accessible name. Sets `file_name` to the name of the saved file."""
        if isinstance(button, str):
            button = self.page.get_by_role("button", name=button, exact=True)
        if not IS_FIREFOX:
            with self.page.expect_download() as download:
                button.click()
            self.file_name = download.value.suggested_filename
            return Path(download.value.path()).read_bytes()

        # Playwright reports no event when Firefox saves a blob, so this polls for the file.
        button.click()
        for _ in range(300):
            self.page.wait_for_timeout(100)
            paths = list(self.download_directory.iterdir())
            if len(paths) == 1 and paths[0].suffix != ".part" and (content := paths[0].read_bytes()):
                self.file_name = paths[0].name
                paths[0].unlink()
                return content
        raise TimeoutError(f"No file was saved in {self.download_directory} within 30 seconds.")

    def get_table(self, name):
        """Each cell as its lines of text."""
        rows = self.page.get_by_role("region", name=name, exact=True).locator("tbody tr:not(.group)")
        return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.innerText.split('\\n')))")

    def get_names(self, table="Leaderboard"):
        cells = self.page.get_by_role("region", name=table, exact=True).locator("td.name > :first-child")
        return cells.all_text_contents()

    def get_run_names(self):
        return self.page.get_by_role("region", name="Leaderboard").locator("tr.model a").all_text_contents()

    def get_chart_rows(self, chart, mark):
        marks = self.page.locator(f"[data-chart={chart}] [aria-roledescription={mark}]")
        return marks.evaluate_all("marks => marks.map(mark => mark.__data__.datum)")

    def get_text(self):
        return self.page.inner_text("body").replace("\N{NO-BREAK SPACE}", " ")

    def get_warnings(self):
        return " ".join(self.page.get_by_role("alert").all_inner_texts())

    def get_parameters(self):
        return dict(parse_qsl(self.page.evaluate("location.hash").partition("?")[2]))

    def get_focus(self):
        """The focused element's text, and whether a reader can see it."""
        return self.page.evaluate(
            """() => {
                const element = document.activeElement, [box] = element.getClientRects();
                const topmost = document.elementFromPoint(box.x + 4, box.y + box.height / 2);
                return [element.textContent, element.contains(topmost)];
            }"""
        )


def parse_number(text):
    return float(text.replace("\N{MINUS SIGN}", "-"))


def parse_estimate(cell):
    """A cell of a value and its interval, as [value, low, high]."""
    return [parse_number(text) for text in (cell[0], *cell[1].split(" to "))]


def approx_rounded(value, digits=4):
    return pytest.approx(value, abs=0.5001 * 10**-digits)


def approx_estimate(row, column, digits=4):
    return approx_rounded([row[column], row[f"{column}_low"], row[f"{column}_high"]], digits)

"""The report on narrow screens, on paper and in its exported files."""

import csv
import io
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from odd_releases import FORMULA_MODEL, LONG_MODEL, MARKUP_MODEL, build_generated_database, build_many_run_database
from PIL import Image
from playwright.sync_api import expect
from report_browser import chromium_only, write_page

import sportsd
from sportsd.warehouse import get_release_info

pytestmark = pytest.mark.slow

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


@pytest.fixture
def generated_db(build_once):
    return build_generated_database(build_once)


def visit_every_view(report, db):
    path = write_page(db, FORMULA_MODEL)
    for view, parameters in [
        ("leaderboard", {}),
        ("model", {"name": "toy_sharp__lastframe"}),
        ("compare", {"a": LONG_MODEL, "b": FORMULA_MODEL}),
        ("experiments", {}),
        ("experiment", {"name": MARKUP_MODEL}),
        ("events", {"split": "men", "model": LONG_MODEL}),
    ]:
        report.open(path, view, **parameters)
        yield view
    report.click(report.get_names("Events")[0])
    yield "event"


def get_notice(db):
    with sportsd.connect(db) as warehouse:
        return get_release_info(warehouse).notice


def test_no_text_is_clipped_on_a_phone(report, generated_db):
    report.resize(320)
    for view in visit_every_view(report, generated_db):
        assert report.page.evaluate(FIND_CLIPPED_TEXT_SCRIPT) == [], view


def test_values_keep_their_labels_when_the_list_scrolls(report, sample_db):
    report.open(write_page(sample_db), "events")
    cell = report.page.locator("tbody tr").nth(40).locator("td").nth(1)
    cell.scroll_into_view_if_needed()
    expect(report.page.get_by_role("columnheader", name="At stake")).to_be_in_viewport()
    report.resize(390)
    expect(report.page.locator(".stacked")).to_have_count(1)
    assert cell.evaluate("cell => [getComputedStyle(cell, '::before').display, cell.dataset.label]") == [
        "block",
        "At stake",
    ]


@chromium_only
def test_charts_follow_the_colour_scheme_but_exports_stay_light(report, sample_db):
    report.open(write_page(sample_db), "model", name="toy_mimic")
    label = report.page.locator("[data-chart=parts] text", has_text="players")
    expect(label).to_have_css("fill", "rgb(27, 36, 48)")
    light_svg = report.download("Save Causes of regret as SVG")
    report.page.emulate_media(color_scheme="dark")
    expect(label).to_have_css("fill", "rgb(232, 236, 241)")
    assert report.download("Save Causes of regret as SVG") == light_svg


@chromium_only
def test_the_leaderboard_prints_on_one_a4_page(report, sample_db, generated_db, build_once):
    many_run_page = write_page(build_many_run_database(build_once), "trial", "lister", "men_only")
    for path in (write_page(sample_db), write_page(generated_db, FORMULA_MODEL), many_run_page):
        for metric in ("regret", "skill"):
            report.open(path, metric=metric)
            pdf = report.page.pdf(prefer_css_page_size=True)
            [page_size] = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
            assert list(map(float, page_size)) == pytest.approx([595, 842], abs=1)


def test_every_chart_and_table_can_be_saved(report, generated_db):
    notice = "".join(get_notice(generated_db).split())
    for view in visit_every_view(report, generated_db):
        svg_buttons = report.page.get_by_role("button", name="as SVG").all()
        assert len(svg_buttons) == report.page.locator(".chart").count() + (view == "leaderboard")
        for button in svg_buttons:
            svg = report.download(button)
            root = ElementTree.fromstring(svg)
            assert b"var(" not in svg
            assert b"#0072b2" in svg or b"#009e73" in svg
            assert notice in "".join("".join(root.itertext()).split())
            assert not {element.tag.rpartition("}")[2] for element in root.iter()} & {"img", "script", "image"}
        for label in ("as CSV", "as LaTeX"):
            assert report.page.get_by_role("button", name=label).count() == report.page.get_by_role("table").count()


@pytest.mark.smoke
def test_a_png_has_its_own_background_and_colours(report, sample_db):
    report.open(write_page(sample_db), "model", name="toy_sharp")
    image = Image.open(io.BytesIO(report.download("Save Causes of regret as PNG"))).convert("RGBA")
    assert image.width >= 1900
    assert image.getpixel((0, 0)) == (255, 255, 255, 255)
    assert (0, 114, 178, 255) in {colour for _, colour in image.getcolors(100_000)}


def test_a_csv_holds_the_marts_values_and_no_formula(report, generated_db):
    report.open(write_page(generated_db, FORMULA_MODEL), split="women")
    rows = list(csv.DictReader(io.StringIO(report.download("Save Leaderboard as CSV").decode())))
    with sportsd.connect(generated_db) as warehouse:
        expected = {row["contestant"]: row for row in warehouse.rows("from leaderboard where split = 'women'")}
    expected[f"'{FORMULA_MODEL}"] = expected.pop(FORMULA_MODEL)
    assert {row["contestant"] for row in rows} == expected.keys()
    for row in rows:
        assert (row["split"], row["notice"]) == ("women", get_notice(generated_db))
        for column in ("rank", "regret", "regret_low", "skill", "skill_high", "accuracy", "coverage"):
            value = expected[row["contestant"]][column]
            assert row[column] == "" if value is None else float(row[column]) == pytest.approx(value, rel=1e-7)


def test_latex_keeps_names_as_text(report, generated_db):
    report.open(write_page(generated_db, FORMULA_MODEL))
    latex = report.download("Save Leaderboard as LaTeX").decode()
    with sportsd.connect(generated_db) as warehouse:
        [row] = warehouse.rows("from leaderboard where contestant = 'toy_mimic' and split = 'all'")
    assert rf"toy\_mimic & {row['regret']:.4f} [{row['regret_low']:.4f}, {row['regret_high']:.4f}] &" in latex
    assert r"100\% \#a\_b \& \{c\} \textasciitilde{}\textasciicircum{}" in latex


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex on PATH")
def test_every_latex_table_compiles(report, generated_db, tmp_path):
    tables = [
        report.download(button).decode()
        for _ in visit_every_view(report, generated_db)
        for button in report.page.get_by_role("button", name="as LaTeX").all()
    ]
    preamble = r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
    (tmp_path / "tables.tex").write_text("\n\n".join([preamble, *tables, r"\end{document}"]), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "tables.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout[-2000:]

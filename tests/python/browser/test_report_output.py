"""The report on narrow screens, on paper and in its exported files."""

import csv
import io
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from experiment_release import build_experiment_database
from odd_releases import FORMULA_MODEL, LONG_MODEL, MARKUP_MODEL, build_generated_database, build_many_run_database
from PIL import Image
from playwright.sync_api import expect
from report_browser import FIND_CLIPPED_TEXT_SCRIPT, chromium_only, write_page
from report_release import CROWDED_UID, build_explained_database

import sportsd
from sportsd.warehouse import get_release_info

pytestmark = pytest.mark.slow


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
def test_each_leaderboard_prints_on_one_a4_page(report, sample_db, generated_db, build_once):
    many_run_page = write_page(build_many_run_database(build_once), "trial", "lister", "men_only")
    for path in (write_page(sample_db), write_page(generated_db, FORMULA_MODEL), many_run_page):
        for metric in ("regret", "skill"):
            report.open(path, metric=metric)
            pdf = report.page.pdf(prefer_css_page_size=True)
            page_size, *other_pages = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
            assert len(other_pages) == report.page.locator(".leaderboard").count() - 1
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


def test_the_leaderboards_latex_keeps_names_as_text_with_ranges_and_verdicts(report, generated_db):
    report.open(write_page(generated_db, FORMULA_MODEL))
    latex = report.download("Save Leaderboard as LaTeX").decode()
    latex = latex.replace(r"\allowbreak{}", "").replace(r"\raggedright ", "")
    with sportsd.connect(generated_db) as warehouse:
        [row] = warehouse.rows("""
            from leaderboard join (select contestant, split, probe, verdict from versus_players)
            using (contestant, split, probe) where contestant = 'toy_mimic' and split = 'all'
        """)
    [cells] = (line.removesuffix(r" \\").split(" & ") for line in latex.splitlines() if r"toy\_mimic &" in line)
    assert cells[0] == f"{row['rank']} ({row['rank_best']}--{row['rank_worst']})"
    assert cells[2] == f"{row['regret']:.4f} [{row['regret_low']:.4f}, {row['regret_high']:.4f}]"
    assert cells[-1] == row["verdict"]
    assert r"100\% \#a\_b \& \{c\} \textasciitilde{}\textasciicircum{}" in latex
    assert latex.index(r"toy\_picks\_a") < latex.index("References that read the answer key") < latex.index("oracle")


def test_an_export_names_its_sides_probe_direction_events_and_adjustment(report, build_once):
    path = write_page(build_experiment_database(build_once))
    report.open(path, "compare", a="trial", b="toy_large")
    facts = ["A is trial (probe q3_ev, partial: 34 events)", "B is toy_large (probe choice)", "34 events from"]
    facts += ["below 0 means that A is better", "not adjusted"]
    svg = ElementTree.fromstring(report.download("Save Paired gap in regret as SVG"))
    assert report.file_name == "sportsd-paired-gap-in-regret-trial-vs-toy_large-all-q3_ev-choice.svg"
    row, *_ = csv.DictReader(io.StringIO(report.download("Save Gap by split as CSV").decode()))
    latex = report.download("Save Gap by split as LaTeX").decode().replace("\\_", "_")
    for text in (" ".join(svg.itertext()), row["caption"], latex):
        assert [fact for fact in facts if fact.replace(" ", "") not in text.replace(" ", "")] == []

    report.open(path, "model", name="trial", split="men", metric="skill")
    assert b"trial, 17 events from" in report.download("Save Probes as LaTeX")
    assert report.file_name == "sportsd-probes-trial-men-skill.tex"
    report.open(path, "experiments")
    with sportsd.connect(path.with_name("sportsd.duckdb")) as warehouse:
        [row] = warehouse.rows("from experiment_metrics where experiment = 'late' and split = 'all'")
    assert f"late: {row['note']}" in report.download("Save Experiments as LaTeX").decode()


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex on PATH")
def test_every_latex_table_fits_a_text_width_of_five_and_a_half_inches(report, generated_db, build_once, tmp_path):
    def download_tables():
        return [report.download(button).decode() for button in report.page.get_by_role("button", name="as LaTeX").all()]

    tables = [table for _ in visit_every_view(report, generated_db) for table in download_tables()]
    for db, view, parameters in [
        (build_experiment_database(build_once), "leaderboard", {"metric": "skill"}),
        (build_experiment_database(build_once), "experiments", {}),
        (build_explained_database(build_once), "event", {"in": "men", "uid": CROWDED_UID}),
    ]:
        report.open(write_page(db), view, **parameters)
        tables += download_tables()
    preamble = r"\documentclass[12pt]{article}\usepackage{booktabs,longtable}\textwidth=5.5in\begin{document}"
    (tmp_path / "tables.tex").write_text("\n\n".join([preamble, *tables, r"\end{document}"]), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "tables.tex"]
    # A longtable has its final widths only in the second pass.
    for _ in range(2):
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert result.returncode == 0, result.stdout[-2000:]
    assert re.findall(r"Overfull .*", result.stdout) == []

"""The event page: why the best option is best, the pitch, and the replies."""

import math
import re
from itertools import combinations

import pytest
from playwright.sync_api import expect
from report_browser import FIND_CLIPPED_TEXT_SCRIPT, write_page
from report_release import (
    CROWDED_UID,
    MARKUP_REPLY,
    OFFSIDE_LINE,
    RISKY_UID,
    RULED_OUT_UID,
    VALUE_DEFINITION,
    build_explained_database,
)

import sportsd
from sportsd.report import replies, write_report

pytestmark = pytest.mark.slow


@pytest.fixture
def db(build_once):
    return build_explained_database(build_once)


def open_event(report, path, uid, **parameters):
    report.open(path, "event", **{"in": "men", "uid": uid}, **parameters)


def get_letter_boxes(report):
    letters = report.page.locator("[data-chart=positions] .role-mark text").filter(has_text=re.compile("^[A-Z]$"))
    return {letter.text_content(): letter.bounding_box() for letter in letters.all()}


def test_the_best_option_is_explained_against_the_players_choice(report, db):
    open_event(report, write_page(db), RISKY_UID)
    assert report.page.inner_text(".explanation") == (
        "Best by this model is the pass to A (0.4\N{NO-BREAK SPACE}m offside in the frame): it succeeds 11% of the "
        "time, and is worth 0.5000 if it does and 0.0000 if not; the player chose the pass to B, which is likelier to "
        "succeed (95%) but gains less if it does (0.0200), and so is worth 0.0370 less on average."
    )
    assert [[cell[0] for cell in row[1:]] for row in report.get_table("Risk and reward")] == [
        ["11%", "0.5000", "0.0000", "0.0550"],
        ["2.0%", "1.0000", "0.0000", "0.0200"],
        ["95%", "0.0200", "\N{MINUS SIGN}0.0200", "0.0180"],
        ["100%", "0.0010", "0.0000", "0.0010"],
    ]
    expect(report.page.locator(".offside")).to_have_text("⚑ 0.4 m offside")
    assert VALUE_DEFINITION in report.get_text()
    assert "VAEP" not in report.get_text()
    assert "Optimal" not in report.get_text()


def test_the_pitch_zooms_and_marks_both_options_the_line_and_the_keeper(report, db):
    open_event(report, write_page(db), RISKY_UID)
    rules = report.get_chart_rows("positions", "'rule mark'")
    assert {rule["action"]: rule["kind"] for rule in rules if "kind" in rule} == {
        "A": "Best option",
        "B": "Player\N{RIGHT SINGLE QUOTATION MARK}s choice",
    }
    assert [rule["x"] for rule in rules if "kind" not in rule] == [OFFSIDE_LINE]
    markers = report.get_chart_rows("positions", "point")
    assert [marker["action"] for marker in markers if marker["role"] == "Own keeper"] == ["C"]
    boxes, chart_width = get_letter_boxes(report), report.page.locator("[data-chart=positions]").bounding_box()["width"]
    # C is at (60, 34), A at (90.4, 34) and B at (75, 20). The play spans 45 m of the pitch's 105.
    pixels_per_metre = (boxes["A"]["x"] - boxes["C"]["x"]) / 30.4
    assert (boxes["B"]["y"] - boxes["A"]["y"]) / 14 == pytest.approx(pixels_per_metre, rel=0.02)
    assert chart_width / pixels_per_metre < 60


@pytest.mark.smoke
def test_every_letter_of_a_crowd_is_readable_on_a_phone(report, db):
    report.resize(320)
    open_event(report, write_page(db), CROWDED_UID, model="bold")
    boxes = get_letter_boxes(report)
    assert sorted(boxes) == list("ABCDEFGHIJ")
    centres = [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes.values()]
    assert min(math.dist(a, b) for a, b in combinations(centres, 2)) >= 20
    assert min(box["height"] for box in boxes.values()) >= 13
    assert report.page.evaluate(FIND_CLIPPED_TEXT_SCRIPT) == []


def test_an_option_that_the_key_rules_out_is_explained_without_an_offside_line(report, db):
    open_event(report, write_page(db), RULED_OUT_UID)
    assert "A chance of 0% means that the answer key rules the option out" in report.get_text()
    assert "Offside line" not in report.get_text()


def test_known_names_label_and_find_an_event(report, db):
    report.open(write_page(db), "events", find="heung min ghana")
    report.click("Son Heung-min (South Korea)")
    expect(report.page.locator("h1")).to_have_text("Son Heung-min (South Korea)")
    assert f"South Korea v Ghana · minute 10 · medium stratum · {RISKY_UID}" in report.get_text()


def test_the_selected_run_is_marked_and_its_reply_is_open_as_text(report, db):
    open_event(report, write_page(db), RISKY_UID, model="timid")
    assert report.get_names("Picks and ratings") == ["the player", "timid", "bold"]
    expect(report.page.locator("tr.selected")).to_contain_text("timid")
    assert report.page.locator(".reply").all_inner_texts() == ["A looks offside.", MARKUP_REPLY]
    assert "picked B · regret 0.0370 · 1,234 tokens · stop reason: stop" in report.get_text()
    assert report.page.locator("img").count() == 0


def test_the_page_says_which_replies_it_omits(report, db, tmp_path, monkeypatch):
    open_event(report, write_page(db, replies=False), RISKY_UID)
    assert "left out of this page (sportsd report --no-replies)" in report.get_text()
    monkeypatch.setattr(replies, "MAX_TOTAL_LENGTH", 100)
    with sportsd.connect(db) as warehouse:
        open_event(report, write_report(warehouse, tmp_path / "report.html").path, RISKY_UID)
    assert "up to 100 characters of replies" in report.get_text()
    assert "none here for timid." in report.get_text()

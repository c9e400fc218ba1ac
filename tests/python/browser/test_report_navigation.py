"""The report's links, history, focus and search."""

import pytest
from odd_releases import FORMULA_MODEL, build_generated_database, build_many_run_database
from playwright.sync_api import expect
from report_browser import chromium_only, write_page

pytestmark = pytest.mark.slow


def get_scroll_position(report):
    return report.page.evaluate("scrollY")


@pytest.mark.parametrize(
    ("view", "parameters", "table", "row_index"),
    [
        ("events", {"page": 2}, "Events", 35),
        ("compare", {}, "Differing events", 35),
        ("model", {"name": "toy_sharp"}, "Costliest decisions", 7),
        ("leaderboard", {}, "Leaderboard", 7),
    ],
)
def test_back_restores_the_scroll_position_and_the_focus(report, sample_db, view, parameters, table, row_index):
    report.open(write_page(sample_db), view, **parameters)
    name = report.get_names(table)[row_index]
    link = report.page.get_by_role("link", name=name, exact=True)
    link.evaluate("link => link.scrollIntoView({block: 'center'})")
    expected_position = get_scroll_position(report)
    assert expected_position > 300
    report.click(name)
    assert get_scroll_position(report) == 0
    report.go_back()
    assert get_scroll_position(report) == pytest.approx(expected_position, abs=1)
    assert report.get_focus() == [name, True]


@chromium_only
def test_back_restores_the_position_after_the_page_was_unloaded(report, build_once):
    report.open(write_page(build_many_run_database(build_once), "trial", "lister", "men_only"), "events")
    assert (names := report.page.locator("#model option").all_text_contents()).index("lister") == 0
    assert names.index("toy_mimic") < names.index("toy_sharp")
    uid = report.get_names("Events")[35]
    report.page.get_by_role("link", name=uid, exact=True).evaluate("link => link.scrollIntoView({block: 'center'})")
    expected_position = get_scroll_position(report)
    report.click(uid)
    report.reload()
    report.page.get_by_role("img", name="The lettered action map").click()
    report.page.wait_for_url("**/anon_map.png")
    report.page.go_back()
    report.wait_for_render()
    report.go_back()
    assert get_scroll_position(report) == pytest.approx(expected_position, abs=1)
    assert report.get_focus() == [uid, True]


def test_the_link_back_to_the_list_returns_to_the_current_event(report, sample_db):
    report.open(write_page(sample_db), "events")
    report.click(report.get_names("Events")[-1])
    report.click("Next")
    uid = report.page.locator("h1").text_content()
    report.click("← Events")
    assert report.get_parameters()["page"] == "2"
    assert report.get_focus() == [uid, True]


@pytest.mark.smoke
def test_typing_in_a_menu_selects_by_prefix_and_adds_one_history_entry(report, sample_db, sample):
    games = [game for (game,) in sample.fetch("select distinct game from events order by game")[1]]
    # Restarting at each key would end on a game that starts with the last letter typed.
    prefix = next(game[:3] for game in games if any(other[0] == game[2] != game[0] for other in games))
    report.open(write_page(sample_db), "events")
    history_length = report.page.evaluate("history.length")
    report.page.focus("#game")
    report.page.keyboard.type(prefix)
    report.wait_for_render()
    game = report.get_parameters()["game"]
    assert game == next(game for game in games if game.startswith(prefix))
    report.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp")
    expected_game = games[games.index(game) + 2]
    assert {uid.partition("__")[0] for uid in report.get_names("Events")} == {expected_game}
    assert report.page.evaluate("history.length") == history_length + 1
    report.go_back()
    assert report.page.input_value("#game") == ""


def test_the_probe_of_an_event_leaves_the_list_alone(report, sample_db):
    report.open(write_page(sample_db), "events", right="only-model", probe="q2_value")
    uids = report.get_names("Events")
    report.click(uids[3])
    for probe in ("q1_prob", "Headline"):
        ratings = report.get_table("Picks and ratings")
        report.click(probe)
        assert report.get_table("Picks and ratings") != ratings
        assert "4 of " in report.page.inner_text(".steps")
    report.click("Next")
    expect(report.page.locator("h1")).to_have_text(uids[4])
    expect(report.page.locator("[aria-current=true]")).to_have_text("Headline")
    report.click("← Events")
    assert report.get_names("Events") == uids


@pytest.mark.parametrize(("view", "table"), [("events", "Events"), ("compare", "Differing events")])
def test_the_pager_moves_the_focus_to_the_first_new_row(report, sample_db, view, table):
    report.open(write_page(sample_db), view)
    for step in ("Next", "Previous"):
        report.page.get_by_role("link", name=step, exact=True).focus()
        report.press("Enter")
        assert report.get_focus() == [report.get_names(table)[0], True]


def test_search_ignores_spaces_separators_case_and_accents(report, sample_db, sample):
    [(uid,)] = sample.fetch("select min(uid) from events where uid like '%ö%'")[1]
    searches = {
        "events": (uid, [f"{uid} ", f"\t{uid}\N{ZERO WIDTH SPACE}", uid.replace("ö", "o").replace("_", " ").lower()]),
        "leaderboard": ("toy_sharp__text", ["toy sharp text", " TOY-SHARP_TEXT ", "text sharp"]),
    }
    for view, (expected, texts) in searches.items():
        report.open(write_page(sample_db), view)
        for text in texts:
            report.page.fill("#find", text)
            report.wait_for_render()
            assert report.get_names(view.capitalize()) == [expected]


def test_a_run_without_the_probe_is_not_shown_as_faultless(report, build_once):
    path = write_page(build_generated_database(build_once), FORMULA_MODEL)
    report.open(path, "events", model=FORMULA_MODEL, probe="q1_prob", right="only-player")
    assert f"{FORMULA_MODEL} has no probe q1_prob" in report.get_warnings()
    assert "No event passes" not in report.get_text()
    report.click("Use its headline probe")
    assert report.get_names("Events")
    report.open(path, "model", name=FORMULA_MODEL, probe="q1_prob")
    assert "no probe q1_prob" in report.get_warnings()


def test_a_link_to_what_the_page_lacks_gets_a_warning(report, build_once):
    path = write_page(build_many_run_database(build_once), "trial", "lister", "men_only")
    report.open(path, page=2)
    run_without_detail = report.get_run_names()[-1]
    for view, parameters, expected in [
        ("events", {"model": "gone"}, "no model “gone”"),
        ("events", {"model": run_without_detail}, f"no event detail for “{run_without_detail}”"),
        ("events", {"game": "gone", "stratum": "gone"}, "no game “gone”"),
        ("events", {"model": "men_only", "split": "women", "right": "neither"}, "not scored on 30 of 30 events"),
        ("model", {"name": "men_only", "split": "women"}, "no scores for the split women"),
        ("compare", {"a": "gone"}, "no contestant “gone”"),
    ]:
        report.open(path, view, **parameters)
        assert expected in report.get_warnings()


def test_every_link_keeps_the_split_the_metric_and_the_probe(report, sample_db):
    shared = {"split": "women", "metric": "skill", "probe": "q2_value"}
    report.open(write_page(sample_db), **shared)
    for link in [
        *("toy_sharp", "Compare with another", "Swap", "toy_sharp", "← Leaderboard", "toy_mimic"),
        *("All of its decisions →", "Next", "Compare", "Experiments", "Events", None, "toy_steady", "Leaderboard"),
    ]:
        report.click(link or report.get_names("Events")[0])
        assert shared.items() <= report.get_parameters().items(), link


def test_a_game_filter_that_a_split_cleared_stays_cleared(report, sample_db, sample):
    [(game,)] = sample.fetch("select game from events group by game having max(split) = 'men' limit 1")[1]
    report.open(write_page(sample_db), "events", game=game)
    report.select(split="men")
    assert report.page.input_value("#game") == game
    report.select(split="women")
    assert report.get_warnings() == ""
    report.select(split="men")
    assert report.page.input_value("#game") == ""
    expect(report.page.get_by_role("status")).to_contain_text("150 events")

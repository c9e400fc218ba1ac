"""What the report's views show, against the marts."""

import re
import shutil
from pathlib import Path

import pytest
from experiment_release import build_experiment_database
from odd_releases import (
    FORMULA_MODEL,
    MARKUP_MODEL,
    MARKUP_UID,
    SPECIAL_CHARACTER_UID,
    build_generated_database,
    build_many_run_database,
    build_single_game_database,
)
from playwright.sync_api import expect
from report_browser import approx_estimate, approx_rounded, parse_estimate, parse_number, write_page
from report_release import build_explained_database

import sportsd
from sportsd.warehouse import get_release_info

pytestmark = pytest.mark.slow

VERDICTS = {"better": "Better than", "worse": "Worse than", "unclear": "No clear|.* unclear after adjustment"}

RECORD_CLIP_SCRIPT = """async () => {
    const canvas = document.createElement("canvas"), context = canvas.getContext("2d");
    const recorder = new MediaRecorder(canvas.captureStream());
    const paint = setInterval(() => context.fillRect(Math.random() * 200, 0, 9, 9), 20);
    recorder.start(100);
    const parts = [];
    await new Promise((done) => { recorder.ondataavailable = ({ data }) => parts.push(data) > 5 && done(); });
    clearInterval(paint);
    return [...new Uint8Array(await new Blob(parts).arrayBuffer())];
}"""


@pytest.mark.smoke
def test_the_leaderboard_equals_the_marts_through_every_switch(report, sample_db, sample):
    report.open(write_page(sample_db))
    expect(report.page.locator(".banner")).to_contain_text("SYNTHETIC SAMPLE DATA")
    for link, split, metric, probe in [
        ("Regret", "all", "regret", None),
        ("women", "women", "regret", None),
        ("Skill", "women", "skill", None),
        ("q1_prob", "women", "skill", "q1_prob"),
    ]:
        report.click(link)
        expected = sample.rows(
            f"""
            select metrics.*, rank, rank_best, rank_worst, verdict from metrics
            left join leaderboard using (contestant, split, probe)
            left join versus_players using (contestant, split, probe)
            where split = $1 and stratum = 'all'
                and if(metrics.kind = 'model' and $2 is not null, probe = $2, metrics.is_headline)
            order by contestant in ('oracle', 'best_pass'), metrics.{metric} {"asc" if metric == "regret" else "desc"}
            """,
            [split, probe],
        )
        assert report.get_names() == [row["contestant"] for row in expected]
        assert report.page.locator("th.rank").count() == (0 if probe else 1)
        for (*rank_cells, name, _, regret, skill, accuracy, coverage), row in zip(
            report.get_table("Leaderboard"), expected, strict=True
        ):
            cells = {"regret": regret, "skill": skill, "accuracy": accuracy}
            digits = {"regret": 4, "skill": 3, "accuracy": 3}
            assert {key: parse_number(cell[0]) for key, cell in cells.items()} == {
                key: approx_rounded(row[key], digits[key]) for key in cells
            }
            assert parse_number(coverage[0].rstrip("%")) == approx_rounded(100 * row["coverage"], 1)
            if row["kind"] != "model":
                continue
            assert list(map(parse_number, cells[metric][1].split(" to "))) == [
                approx_rounded(row[f"{metric}_{end}"], digits[metric]) for end in ("low", "high")
            ]
            if metric == "regret":
                assert re.match(VERDICTS[row["verdict"]], name[1])
            for rank in rank_cells:
                assert rank[0] == str(row["rank"])
                rank_range = f"{row['rank_best']}\N{EN DASH}{row['rank_worst']}"
                assert "".join(rank[1:]) == (rank_range if row["rank_best"] < row["rank_worst"] else "")


def test_the_page_opens_with_the_task_the_inputs_and_the_result(report, sample_db, sample):
    report.open(write_page(sample_db))
    best, players = sample.rows("from leaderboard where split = 'all' and (rank = 1 or kind = 'human') order by rank")
    gaps = sample.rows("from versus_players where kind = 'model' and split = 'all' and is_headline")
    verdicts = [gap["verdict"] for gap in gaps]
    opening = report.get_text().partition("Find a model")[0]
    for phrase in (
        *("soccer", "pass to one of the lettered teammates, or shoot", "__text saw text and no image"),
        f"The best run, {best['contestant']}, has a regret of {best['regret']:.4f}",
        f"{players['regret']:.4f}; of 8 ranked runs, by regret: {verdicts.count('better')} better than the players",
        f"{verdicts.count('worse')} worse",
    ):
        assert phrase in opening
    for gap in gaps:
        assert f"{gap['condition']} with {gap['probe']}, {gap['family_size']} run" in report.get_text()


def test_partial_runs_on_the_same_events_are_ranked_with_the_players_there(report, build_once):
    db = build_experiment_database(build_once)
    report.open(write_page(db))
    with sportsd.connect(db) as warehouse:
        _, expected = warehouse.fetch("""
            select contestant, avg(regret) as regret from scores
            semi join (from scores where contestant = 'trial') using (split, uid)
            where is_headline and contestant in ('trial', 'uneven_partial', 'players')
            group by contestant order by regret
        """)
    assert "On the 34 of 100 events that these partial runs cover" in report.get_text()
    assert "trial" not in report.get_names()
    rows = zip(report.get_names("Partial runs 1"), report.get_table("Partial runs 1"), strict=True)
    assert [(name, row[0][0], parse_number(row[3][0])) for name, row in rows if row[0][0]] == [
        (name, str(index + 1), approx_rounded(regret)) for index, (name, regret) in enumerate(expected)
    ]
    verdict = report.page.inner_text("tr[data-row=trial] .verdict")
    report.click("trial")
    assert report.page.inner_text(".verdict").startswith(verdict)
    assert "among those on its 34 events" in report.get_text()
    [reference] = report.get_chart_rows("regret", "'rule mark'")
    assert reference["value"] == pytest.approx(dict(expected)["players"])

    report.open(write_page(db), probe="q1_prob", find="trial")
    [(name, *_)] = report.get_table("Leaderboard")
    assert (name[0], "On its own 34 events only" in name[1]) == ("trialpartial: 34 events", True)
    report.open(write_page(db), find="men_only")
    assert "every split: men_only." in report.get_text()
    assert "No contestant has that" not in report.get_text()


def test_where_every_run_is_partial_their_table_and_result_come_first(report, build_once):
    report.open(write_page(build_explained_database(build_once)))
    assert report.page.locator("h2").first.inner_text() == "On the 20 of 40 events that these partial runs cover"
    assert re.match(r"The best run, bold, .* on the same 20 events; of 2 ranked", report.page.inner_text(".result"))


def test_intervals_are_drawn_to_scale_against_the_players_line(report, sample_db, sample):
    report.open(write_page(sample_db))
    board = {row["contestant"]: row for row in sample.rows("from leaderboard where split = 'all'")}

    def get_box(name, mark):
        return (
            report.page.locator("tbody tr:not(.group)").nth(report.get_names().index(name)).locator(mark).bounding_box()
        )

    zero = get_box("oracle", ".point")["x"] + 6.5
    pixels = (get_box("toy_sharp", ".players-line")["x"] + 1 - zero) / board["players"]["regret"]
    for name in ("toy_sharp", "toy_picks_a"):
        bar = get_box(name, ".interval")
        assert [bar["x"] - zero, bar["x"] + bar["width"] - zero] == pytest.approx(
            [board[name]["regret_low"] * pixels, board[name]["regret_high"] * pixels], abs=1.5
        )


def test_sorting_and_finding_work_by_keyboard_and_survive_a_reload(report, sample_db):
    report.open(write_page(sample_db))
    report.page.focus("#find")
    report.press(*"SHARP", "Tab", "Tab", "Enter", "Enter")  # Past Rank, to Contestant, twice.
    descending = ["toy_sharp__text", "toy_sharp__lastframe", "toy_sharp"]
    assert report.get_names() == descending
    report.reload()
    assert report.get_names() == descending
    report.go_back()
    assert report.get_names() == descending[::-1]


def test_a_model_page_shows_its_marts(report, sample_db, sample):
    report.open(write_page(sample_db), split="men")
    report.click("toy_sharp__text")
    run_filter = "contestant = 'toy_sharp__text' and split = 'men'"
    [parts] = sample.rows(f"from regret_parts where {run_filter}")
    bars = report.get_chart_rows("parts", "bar")
    assert {bar["part"]: bar["value"] for bar in bars if bar["label"] == "toy_sharp__text"} == pytest.approx(
        {
            "Wrong teammate": parts["wrong_teammate"],
            "Wrongly shot": parts["wrong_shot"],
            "Wrongly passed": parts["wrong_pass"],
        }
    )
    [ablation] = sample.rows(f"from ablations where {run_filter} and is_headline")
    [(_, gap, _, answer, *_)] = (row for row in report.get_table("Ablations") if row[0] == ["text"])
    assert parse_estimate(gap) == approx_estimate(ablation, "regret_diff")
    assert (ablation["regret_diff_low"] > 0, answer) == (True, ["yes, better with the clip"])
    assert [parse_number(row[4][0]) for row in report.get_table("Probes")] == [
        approx_rounded(row["spearman"], 3)
        for row in sample.rows(f"from probe_quality where {run_filter} order by probe")
    ]
    mistakes = sample.rows(f"from scores where {run_filter} and is_headline and regret > 0 order by regret desc")
    assert report.get_names("Costliest decisions") == [row["uid"] for row in mistakes[:8]]
    dots = report.page.locator("[data-chart=regretMap] .mark-symbol.role-mark path")
    assert dots.count() == len(mistakes)
    problems = sample.fetch(f"select problem, count(*) from response_problems where {run_filter} group by all")[1]
    assert problems
    assert set(report.page.locator("summary").all_inner_texts()) == {
        f"{problem.replace('_', ' ')} in men: {n_rows}" for problem, n_rows in problems
    }
    dots.last.click()
    expect(report.page.locator("h1")).to_have_text(max(row["uid"] for row in mistakes))


def test_the_explorer_filters_as_sql_does(report, sample_db, sample):
    report.open(write_page(sample_db), "events")
    conditions = ["contestant = 'toy_steady' and probe = 'q2_value'"]

    def assert_matches_sql():
        _, uids = sample.fetch(
            f"""
            select uid from event_difficulty
            join (select split, uid, contestant, probe, accuracy from scores) using (split, uid)
            where {" and ".join(conditions)}
            """
        )
        assert uids
        expect(report.page.get_by_role("status")).to_contain_text(f"{len(uids)} event")
        assert {(uid,) for uid in report.get_names("Events")} <= set(uids)

    report.select(model="toy_steady", probe="q2_value")
    for choice, condition in [
        ({"right": "only-model"}, "accuracy = 1 and player_regret > 0"),
        ({"split": "women"}, "split = 'women'"),
        ({"stake": "0.02"}, "chance_regret >= 0.02"),
        ({"stratum": "high_vaep"}, "stratum = 'high_vaep'"),
    ]:
        report.select(**choice)
        conditions.append(condition)
        assert_matches_sql()
    assert "biased by construction" in report.get_text()
    game = report.get_names("Events")[0].partition("__")[0]
    report.select(game=game)
    conditions.append(f"game = '{game}'")
    assert_matches_sql()


def test_an_event_shows_every_value_pick_and_rating(report, sample_db, sample):
    report.open(write_page(sample_db), "events", split="women", probe="q2_value")
    first, uid, *_ = report.get_names("Events")
    report.click(first)
    report.click("Next")
    report.reload()
    expect(report.page.locator("h1")).to_have_text(uid)
    event_filter = "split = 'women' and uid = $1"
    options = sample.rows(f"from options where {event_filter} order by action_type, action", [uid])
    [event] = sample.rows(f"from events where {event_filter}", [uid])
    notes = report.page.locator("[data-chart=options] .role-mark text").all_text_contents()
    for note, option in zip(notes, sorted(options, key=lambda option: -option["ev"]), strict=True):
        assert parse_number(note.split()[0]) == approx_rounded(option["ev"])
        assert ("optimal" in note) == (option["accuracy"] == 1)
        assert ("the\N{NO-BREAK SPACE}player" in note) == (option["action"] == event["human_action"])

    runs = report.get_names("Picks and ratings")[1:]
    assert len(runs) == 8
    for index, (run, (_, regret, *cells)) in enumerate(
        zip(runs, report.get_table("Picks and ratings")[1:], strict=True)
    ):
        score_filter = f"{event_filter} and contestant = $2 and probe = 'q2_value'"
        [score] = sample.rows(f"from scores where {score_filter}", [uid, run])
        ratings = dict(sample.fetch(f"select action, rating from ratings where {score_filter}", [uid, run])[1])
        shown = {
            option["action"]: parse_number(text) for option, [text] in zip(options, cells, strict=True) if text != "·"
        }
        assert parse_number(regret[0]) == approx_rounded(score["regret"])
        assert shown == pytest.approx(ratings, rel=1e-3)
        marks = report.page.locator(".picks tbody tr").nth(index + 1).locator("mark").all_inner_texts()
        assert list(map(parse_number, marks)) == [
            shown[action] for action in score["answer_actions"] if score["answer"]
        ]
    assert report.page.locator("img, video").count() == 0


def test_the_sample_generators_maps_and_frames_load(report, build_once):
    report.open(write_page(build_many_run_database(build_once), "trial", "lister", "men_only"), "events")
    report.click(report.get_names("Events")[0])
    report.page.wait_for_function("() => [...document.images].every(image => image.complete)")
    assert report.page.evaluate("[...document.images].map(image => image.naturalWidth)") == [904] + [640] * 4


def test_a_report_of_many_runs_states_what_it_omits(report, build_once):
    path = write_page(build_many_run_database(build_once), "trial", "lister", "men_only")
    report.open(path)
    for phrase in (
        "of 55 runs have event detail",
        "no rank ranges",
        "every split: men_only",
        "under 30 games",
    ):
        assert phrase in report.get_text()
    report.click("Next")
    report.click(report.get_run_names()[-1])
    assert "no event detail" in report.get_text()
    report.open(path, "model", name="men_only", split="all")
    assert "in the split men" in report.get_text()
    report.open(path, "model", name="lister")
    report.click(report.get_names("Costliest decisions")[0])
    [ranks] = (row[2:] for row in report.get_table("Picks and ratings") if row[0] == ["listerselected"])
    assert sorted(ranks) == sorted([f"#{index + 1}"] for index in range(len(ranks)))


def test_markup_in_names_shows_as_text(report, build_once):
    report.open(write_page(build_single_game_database(build_once)))
    assert report.page.locator(".banner").count() == 0
    assert {MARKUP_MODEL, "constructor", "players", "model:players"} <= set(report.get_names())
    assert "no interval" in report.get_text()
    assert "Not tested against the players: too few games" in report.get_text()
    report.click("constructor")
    report.click("Leaderboard")
    report.click(MARKUP_MODEL)
    expect(report.page.locator("h1")).to_have_text(MARKUP_MODEL)
    report.page.locator("[data-chart=parts] [aria-roledescription=bar]").first.hover()
    expect(report.page.locator("#vg-tooltip-element")).to_contain_text(MARKUP_MODEL)
    assert "<b>Z</b>".lower() in report.page.locator("main").text_content().lower()
    report.click(MARKUP_UID)
    expect(report.page.locator("h1")).to_have_text(MARKUP_UID)
    assert report.page.locator("img, main script").count() == 0


def test_a_clip_with_special_characters_plays_and_a_moved_page_says_it_is_gone(report, build_once, tmp_path):
    db = build_single_game_database(build_once)
    clip = Path(db).parent / "release" / "data" / "men" / SPECIAL_CHARACTER_UID / "clip.mp4"
    clip.write_bytes(bytes(report.page.evaluate(RECORD_CLIP_SCRIPT)))
    where = {"in": "men", "uid": SPECIAL_CHARACTER_UID}
    report.open(write_page(db), "event", **where)
    report.page.wait_for_function(
        "() => document.images[0].naturalWidth === 12 && document.querySelector('video').videoWidth > 0"
    )
    report.page.locator("video").evaluate("video => { video.muted = true; return video.play(); }")
    report.page.wait_for_function("() => document.querySelector('video').currentTime > 0.1")
    assert report.errors == []

    other_directory = tmp_path / "a" / "b" / "c"
    other_directory.mkdir(parents=True)
    report.open(Path(shutil.copy(write_page(db), other_directory)), "event", **where)
    expect(report.page.get_by_text("Not shown")).to_have_count(2)
    assert report.page.locator("img, video").count() == 0
    report.errors[:] = [error for error in report.errors if "ERR_FILE_NOT_FOUND" not in str(error)]


def test_a_release_without_responses_still_has_every_view(report, key_only_db):
    report.open(write_page(key_only_db))
    assert sorted(report.get_names()) == ["always_shoot", "best_pass", "oracle", "players", "random"]
    report.click("Events")
    report.select(right="not-player")
    report.click(report.get_names("Events")[0])
    assert report.page.locator(".chart svg").count() == 2
    assert "This release has no action maps" in report.get_text()
    report.click("Compare")
    assert "The players are better than random" in report.get_text()
    report.click("Experiments")
    assert "No run in this report has repeats or checkpoints" in report.get_text()


def test_an_invalid_link_gets_a_link_back_or_the_defaults(report, sample_db):
    for view, parameters in [
        ("model", {"name": "gone"}),
        ("event", {"uid": "gone"}),
        ("experiment", {}),
        ("constructor", {}),
    ]:
        report.open(write_page(sample_db), view, **parameters)
        expect(report.page.locator("h1")).to_have_text("Not found")
    report.open(write_page(sample_db), split="gone", metric="gone", probe="gone", sort="gone", page="-3")
    assert report.get_names()[0] == "toy_sharp"
    assert all(f"no {name} “gone”" in report.get_warnings() for name in ("split", "metric", "probe"))


def test_the_headline_probe_keeps_its_ranks_and_other_metrics_have_no_verdict_colour(report, sample_db, sample):
    report.open(write_page(sample_db))
    ranks = [row[0] for row in report.get_table("Leaderboard")]
    report.click("q3_ev")
    assert [row[0] for row in report.get_table("Leaderboard")] == ranks
    for metric in ("skill", "accuracy"):
        report.click(metric.capitalize())
        assert report.page.locator(".verdict").count() == 0
        assert "Better than the players" not in report.get_text()
        [gap] = sample.rows("from versus_players where contestant = 'toy_sharp' and split = 'all' and is_headline")
        assert f"minus the players\N{RIGHT SINGLE QUOTATION MARK}: {gap[f'{metric}_diff']:+.3f}" in report.get_text()
        assert "Its regret is lower." in report.get_text()


def test_the_leaderboard_counts_the_events_without_a_choice(report, sample_db, sample):
    for split in ("all", "women"):
        report.open(write_page(sample_db), split=split)
        [(count, total)] = sample.fetch(
            """
            select count(*) filter (lowest = highest), count(*) from (
                select min(ev) as lowest, max(ev) as highest from options where ? in ('all', split) group by split, uid
            )
            """,
            [split],
        )[1]
        assert f"{count} events of {total} have no real choice" in report.get_text()


def test_the_causes_of_regret_are_readable_without_a_mouse(report, sample_db, sample):
    report.open(write_page(sample_db), "model", name="toy_steady")
    for [name], *cells in report.get_table("Causes of regret"):
        [expected] = sample.fetch(
            """
            select wrong_teammate, wrong_shot, wrong_pass, regret
            from regret_parts where contestant = ? and split = 'all'
            """,
            [name],
        )[1]
        assert [parse_number(text) for [text] in cells] == approx_rounded(list(expected))
    report.page.locator("[data-chart=parts] [aria-roledescription=bar]").first.hover()
    expect(report.page.locator("#vg-tooltip-element .key")).to_have_text(["Contestant", "Mistake", "Mean regret"])


def test_terms_and_the_direction_of_attack_are_explained_where_they_appear(report, sample_db):
    report.open(write_page(sample_db), probe="q1_prob")
    assert "q1_prob, the probability that the model gives each action" in report.get_text()
    assert {"Regret", "Skill", "Accuracy", "Coverage", "Probe"} <= set(report.page.locator("dt").all_inner_texts())
    report.click("toy_sharp")
    expect(report.page.locator("[data-chart=regretMap]")).to_contain_text("Direction of attack")
    report.click(report.get_names("Costliest decisions")[0])
    expect(report.page.locator("[data-chart=positions]")).to_contain_text("Direction of attack")
    assert "low where the player chose well" in report.get_text()


def test_an_event_draws_every_visible_player(report, sample_db, sample):
    [event] = sample.rows("from events order by n_options desc, uid limit 1")
    report.open(write_page(sample_db), "event", **{"in": event["split"], "uid": event["uid"]})
    expected = sample.fetch(
        """
        select round(pitch_x, 1), round(pitch_y, 1), if(role = 'teammate', coalesce(action, ''), '')
        from positions where split = ? and uid = ? order by all
        """,
        [event["split"], event["uid"]],
    )[1]
    markers = report.get_chart_rows("positions", "point")
    assert len(expected) > event["n_options"]
    assert sorted((marker["x"], marker["y"], marker["action"]) for marker in markers) == expected


def test_a_generated_release_is_marked_and_unknown_positions_are_stated(report, build_once):
    db = build_generated_database(build_once)
    with sportsd.connect(db) as warehouse:
        notice = get_release_info(warehouse).notice
        [(unknown_count,)] = warehouse.fetch(
            """
            select count(*) from scores join events using (split, uid)
            where contestant = 'toy_sharp' and is_headline and regret > 0 and pitch_x is null
            """
        )[1]
    report.open(write_page(db, FORMULA_MODEL), "model", name="toy_sharp")
    assert "GENERATED" in notice.upper()
    expect(report.page.locator(".banner")).to_have_text(notice)
    assert f"position is unknown for {unknown_count} mistakes" in report.get_text()
    report.click("women")
    assert "position is unknown in these events" in report.get_text()
    report.click(report.get_names("Costliest decisions")[0])
    assert "position is unknown for this event" in report.get_text()


def test_a_page_without_media_says_that_they_were_left_out(report, build_once):
    report.open(write_page(build_single_game_database(build_once), media=False), "events")
    assert "pictures and clips were left out" in report.get_text()
    report.click(SPECIAL_CHARACTER_UID)
    assert "left out of this page (sportsd report --no-media)" in report.get_text()


def test_a_single_split_has_no_split_controls(report, build_once):
    path = write_page(build_single_game_database(build_once))
    for view in ("leaderboard", "events", "compare"):
        report.open(path, view, split="all")
        assert report.page.locator("#split, #split-0").count() == 0
        assert report.get_warnings() == ""
    assert [row[0] for row in report.get_table("Gap by split")] == [["men"]]
    assert "not tested: too few games" in report.get_text()


def test_a_long_list_is_paginated_and_exported_whole(report, sample_db, sample):
    report.open(write_page(sample_db), "events", page=6)
    expect(report.page.get_by_role("status")).to_have_text("251\N{EN DASH}300 of 300 events")
    assert len(report.download("Save Events as CSV").splitlines()) == 301
    [event] = sample.rows("from events order by split desc, uid desc limit 1")
    report.open(write_page(sample_db), "events", find=event["uid"])
    report.click(event["uid"])
    assert f"expected value {event['v_optimal']:.4f}".replace("-", "\N{MINUS SIGN}") in report.get_text()

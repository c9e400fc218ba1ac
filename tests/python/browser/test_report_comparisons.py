"""The report's Compare and Experiments views and its tendencies, against the marts."""

import pytest
from experiment_release import MARKUP_EXPERIMENT, build_experiment_database
from odd_releases import FORMULA_MODEL, MARKUP_MODEL, build_generated_database, build_many_run_database
from playwright.sync_api import expect
from report_browser import approx_estimate, approx_rounded, parse_estimate, parse_number, write_page

import sportsd
from sportsd.report import selection, write_report, writer

pytestmark = pytest.mark.slow


def assert_gaps_equal_compare(report, warehouse, a, b, probe=None):
    expected = warehouse.rows("from compare(?, ?, probe := ?)", [a, b, probe])
    for (split, events, gap, p_value, *_), row in zip(report.get_table("Gap by split"), expected, strict=True):
        assert (split[0].lower(), int(events[0])) == (row["split"], row["n_events"])
        assert parse_estimate(gap) == approx_estimate(row, "regret_diff")
        if row["p_value"] < 0.001:
            assert p_value[0].startswith("<")
        else:
            assert parse_number(p_value[0]) == approx_rounded(row["p_value"], 3)


@pytest.mark.smoke
def test_a_comparison_equals_the_marts_in_either_order(report, sample_db, sample):
    report.open(write_page(sample_db), "compare")
    for a, b in [("toy_sharp", "toy_shooter"), ("toy_mimic", "toy_sharp__lastframe"), ("toy_picks_a", "players")]:
        report.select(a=a, b=b)
        assert_gaps_equal_compare(report, sample, a, b)
        tests = sample.rows(
            "from comparisons where [contestant_a, contestant_b] in ([$1, $2], [$2, $1]) order by split", [a, b]
        )
        for (*_, verdict, p_holm, _, _), test in zip(report.get_table("Gap by split"), tests, strict=True):
            winner = "A is better" if test["contestant_a"] == a else "B is better"
            assert verdict == [winner if test["p_value"] <= 0.05 else "no clear difference"]
            assert parse_number(p_holm[0].lstrip("<")) == approx_rounded(max(test["p_holm"], 0.001), 3)
            assert p_holm[1] == f"among {test['family_size']} pairs"
    assert "The players are better than toy_picks_a" in report.get_text()
    assert "Rank ranges can overlap while a pair differs" in report.get_text()
    report.click("Swap")
    report.click("q1_prob")
    assert_gaps_equal_compare(report, sample, "players", "toy_picks_a", "q1_prob")
    assert "no adjustment" in report.get_text()
    report.select(a="toy_picks_a")
    assert "Choose two different contestants" in report.get_text()


def test_a_pairs_own_test_leads_where_the_adjustment_disagrees(report, sample_db, sample):
    [test] = sample.rows("""
        from comparisons where p_value <= 0.05 and not is_separated and kind_a = 'model' and kind_b = 'model'
        order by all limit 1
    """)
    a, b = test["contestant_a"], test["contestant_b"]
    report.open(write_page(sample_db), "compare", a=b, b=a, split=test["split"])
    expect(report.page.locator(".conclusion")).to_contain_text(f"{a} is better than {b}")
    adjustment = f"all {test['family_size']} pairs of ranked contestants, p = {test['p_holm']:.3f}, so the gap is not"
    assert adjustment in report.get_text()


def test_a_comparison_lists_the_events_that_differ_most(report, sample_db, sample):
    report.open(write_page(sample_db), "compare", a="toy_sharp", b="toy_steady", split="women", favours="b")
    expected = sample.rows(
        """
        select uid, a.regret - b.regret as difference
        from scores as a join scores as b using (split, uid, is_headline)
        where a.contestant = 'toy_sharp' and b.contestant = 'toy_steady' and is_headline and split = 'women'
            and difference > 0
        order by difference desc
        """
    )
    uids = report.get_names("Differing events")
    assert uids == [row["uid"] for row in expected]
    differences = [parse_number(row[-1][0]) for row in report.get_table("Differing events")]
    assert differences == approx_rounded([row["difference"] for row in expected])
    report.click("Swap")
    assert report.get_names("Differing events") == uids
    report.click("Leaderboard")
    report.click("Compare")
    assert [report.page.input_value(f"#{side}") for side in "ab"] == ["toy_steady", "toy_sharp"]
    report.click("A")
    report.click(uids[0])
    report.click("Next")
    report.click("← Compare")
    assert report.get_focus() == [uids[1], True]


def test_any_two_of_many_runs_can_be_compared(report, build_once):
    db = build_many_run_database(build_once)
    path = write_page(db, "trial", "lister", "men_only")
    report.open(path, page=2)
    run_without_detail = report.get_run_names()[-1]
    report.click("Compare")
    assert report.page.locator("#a option").count() == 55 + 5
    with sportsd.connect(db) as warehouse:
        for a, b, expected_text in [
            (run_without_detail, "toy_mimic", f"sportsd report --model {run_without_detail}"),
            ("trial", "toy_mimic", "A partial run is paired on its own events"),
            ("men_only", "random", "no gap for all splits, so the split men is shown"),
        ]:
            report.select(a=a, b=b)
            assert_gaps_equal_compare(report, warehouse, a, b)
            assert expected_text in report.get_text()


def test_a_page_at_its_size_limits_says_what_it_omits(report, sample, tmp_path, monkeypatch):
    for limit in ("MAX_RUNS_FOR_ALL_PAIRS", "COMPARED_RUN_COUNT", "DETAILED_RUN_COUNT"):
        monkeypatch.setattr(selection, limit, 2)
    monkeypatch.setattr(writer, "MAX_MAP_DOT_COUNT", 10)
    path = write_report(sample, tmp_path / "report.html").path
    report.open(path, "model", name="toy_sharp")
    mistakes = sample.rows("from scores where contestant = 'toy_sharp' and is_headline and regret > 0")
    assert f"The costliest 10 of {len(mistakes)} are drawn" in report.get_text()
    report.open(path, "compare", a="toy_picks_a", b="toy_sharp")
    assert "not available in this page. Test it with sportsd compare toy_picks_a toy_sharp" in report.get_text()
    report.open(path, "compare", a="toy_picks_a")
    assert_gaps_equal_compare(report, sample, "toy_picks_a", "players")


def test_a_comparison_says_when_probes_differ(report, build_once):
    path = write_page(build_generated_database(build_once), FORMULA_MODEL)
    report.open(path, "compare", a="toy_sharp", b=FORMULA_MODEL, probe="q2_value")
    assert f"{FORMULA_MODEL} has no probe q2_value" in report.get_warnings()
    assert f"toy_sharp is scored on q3_ev and {FORMULA_MODEL} on choice" in report.get_warnings()
    report.open(path, "compare", a="toy_sharp", b="toy_mimic", probe="q3_ev")
    assert report.get_warnings() == ""


def test_experiments_equal_their_marts(report, build_once):
    db = build_generated_database(build_once)
    report.open(write_page(db, FORMULA_MODEL), "experiments", split="men", metric="skill")
    with sportsd.connect(db) as warehouse:
        checkpoints = warehouse.rows(
            "from experiment_metrics where kind = 'model' and split = 'men' order by checkpoint_step"
        )
        repeats = warehouse.rows(
            "from runs join leaderboard using (contestant) where experiment = 'toy_rl' and split = 'men'"
        )
        [gap] = warehouse.rows("from compare('toy_rl', ?) where split = 'men'", [MARKUP_MODEL])

    rows = dict(zip(report.get_names("Experiments"), report.get_table("Experiments"), strict=True))
    assert len(rows) == sum(row["is_last_checkpoint"] for row in checkpoints)
    curve = [row for row in checkpoints if row["experiment"] == "toy_rl"]
    _, step, repeat_count, _, skill, _, repeat_sd, player_gap = rows["toy_rl"]
    assert (step, repeat_count) == (["800"], ["3"])
    assert parse_estimate(skill) == approx_estimate(curve[-1], "skill", 3)
    assert parse_estimate(player_gap) == approx_estimate(curve[-1], "skill_diff", 3)
    assert parse_number(repeat_sd[0]) == approx_rounded(curve[-1]["regret_repeat_sd"])
    assert {point["label"] for point in report.get_chart_rows("curve-skill-linear", "circle")} == {
        "toy_rl",
        MARKUP_MODEL,
    }

    report.click("toy_rl")
    report.click("Log")
    points = report.get_chart_rows("curve-skill-log", "circle")
    assert [[point[key] for key in ("x", "value", "low", "high")] for point in points] == [
        pytest.approx([row[key] for key in ("checkpoint_step", "skill", "skill_low", "skill_high")]) for row in curve
    ]
    assert {row[0][0].removesuffix("choice"): parse_number(row[4][0]) for row in report.get_table("Repeats")} == {
        row["contestant"]: approx_rounded(row["skill"], 3) for row in repeats
    }
    table = "Gaps to other experiments"
    gap_cell = report.get_table(table)[report.get_names(table).index(MARKUP_MODEL)][3]
    assert parse_estimate(gap_cell) == approx_estimate(gap, "skill_diff", 3)
    assert "its skill minus the players" in report.get_text()
    report.page.locator("[data-chart] [aria-roledescription=circle]").first.hover()
    expect(report.page.locator("#vg-tooltip-element")).to_contain_text("95% interval")
    report.click("← Experiments")
    expect(report.page.locator("[data-chart=curve-skill-log]")).to_be_visible()
    report.click("toy_rl")
    report.click(repeats[0]["contestant"])
    report.click("Its experiment")
    report.click(MARKUP_MODEL)
    expect(report.page.locator("h1")).to_have_text(MARKUP_MODEL)


def test_an_experiment_row_is_one_step_and_says_what_it_omits(report, build_once):
    db = build_experiment_database(build_once)
    with sportsd.connect(db) as warehouse:
        [(pooled_regret,)] = warehouse.fetch("select avg(regret) from scores where contestant like 'ragged%'")[1]
    for split in ("men", "all"):
        report.open(write_page(db), "experiments", split=split)
        rows = dict(zip(report.get_names("Experiments"), report.get_table("Experiments"), strict=True))
        assert (rows["late"][1], "200" in rows["late"][0][1]) == (["100"], True)
        assert rows["ragged"][1:3] == [["498\N{EN DASH}503"], ["3"]]
    assert parse_number(rows["ragged"][3][0]) == approx_rounded(pooled_regret)

    report.open(write_page(db), "experiments", find=MARKUP_EXPERIMENT)
    [(name, *_)] = report.get_table("Experiments")
    assert name[0].startswith(f"{MARKUP_EXPERIMENT}men only")

    report.open(write_page(db), "experiment", name="ragged", scale="log")
    assert "at its reported step, 498\N{EN DASH}503, over 3 repeats" in report.get_text()
    assert "500" in report.page.locator(".role-axis-label text:not([opacity='0'])").all_text_contents()


def test_tendencies_equal_their_mart(report, sample_db, sample):
    report.open(write_page(sample_db), "model", name="toy_shooter", split="women")
    expected = sample.rows("from tendencies where contestant = 'toy_shooter' and split = 'women' order by model_mean")
    rows = sorted(report.get_table("Tendencies"), key=lambda row: parse_number(row[1][0]))
    assert len(rows) == 7
    for (_, mean, reference, difference, _, verdict), row in zip(rows, expected, strict=True):
        assert parse_number(mean[0]) == approx_rounded(row["model_mean"])
        assert (parse_number(reference[0]), reference[1]) == (approx_rounded(row["reference_mean"]), row["reference"])
        assert parse_estimate(difference) == approx_estimate(row, "diff")
        assert (verdict != ["no clear difference"]) == row["is_separated"]

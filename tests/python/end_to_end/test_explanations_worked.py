"""Cases small enough to work by hand, each in a split of its own, and edges where a value is undefined."""

import json
import math
from random import Random

import pytest
from support import event, key_rows, write_csv, write_key, write_responses

import sportsd


def write_release(release):
    def add_split(split, events, **runs):
        events = [
            event(f"{item['game']}__{split}{number}", item["options"], game=item["game"], human=item["human"])
            for number, item in enumerate(events)
        ]
        write_key(release, **{split: events})
        for name, entries in runs.items():
            write_responses(release, name, dict(zip([item["uid"] for item in events], entries, strict=True)), split)
        return events

    add_split(
        "one",
        [event("")],
        weights=[{"q1_prob": {"A": 0.5, "B": 0.3, "SHOOT": 0.2}}],
        omits=[{"q1_prob": {"A": 0.76, "B": 0.19}}],
        negative=[{"q1_prob": {"A": 1.2, "B": -0.2}}],
        infinite=[{"q1_prob": {"A": 0.6, "B": 0.4, "SHOOT": math.inf}}],
        zeros=[{"q1_prob": {"A": 0, "B": 0}}],
        ordered=[{"q1_prob": ["A", "SHOOT", "B"]}],
        flat=[{"q2_value": {"A": 0.5, "B": 0.5, "SHOOT": 0.5}, "q3_ev": {"B": 0.3, "A": 0.3, "SHOOT": 0.1}}],
        huge=[{probe: {"A": 1e308, "B": 9e307, "SHOOT": -1e308} for probe in ("q1_prob", "q2_value", "q3_ev")}],
        twice=[{"q3_ev": {"A": 0.2, "a": 0.8, "B": 0.1, "SHOOT": 0.05}}],
    )
    add_split(
        "tie",
        [event("", {"A": 0.1, "B": 0.1, "SHOOT": 0.01})],
        m=[{"q1_prob": {"A": 0.5, "B": 0.3, "SHOOT": 0.2}}],
    )
    add_split(
        "ranks",
        [event("", {"A": 0.05, "B": 0.03, "C": 0.03, "D": 0.01})],
        m=[{"q3_ev": {"A": 0.4, "B": 0.4, "C": 0.1, "D": 0.1}}],
    )
    add_split(
        "letters",
        [event("", {a: 0.01 * i for i, a in enumerate("ABCDE"[:k])}, game=f"g{k}") for k in (2, 4, 5)],
        m=["A", "A", "C"],
        silent=["A", "A", "I cannot tell"],
    )
    add_split("shot", [event("", {"A": 0.04, "B": 0.01, "SHOOT": 0.1})], m=["B"])
    add_split("strata", [event("", human=action, game=action) for action in ("A", "B", "SHOOT")])

    rng = Random(0)
    events = [event("", {a: rng.random() for a in "ABCD"}, game=f"g{i % 3}") for i in range(12)]
    chances = [{a: rng.randrange(1, 100) for a in "ABCD"} for _ in events]
    distributions = [dict(zip("ABCD", rng.sample([50, 30, 15, 5], 4), strict=True)) for _ in events]
    others = [{probe: {a: rng.random() for a in "ABCD"} for probe in ("q2_value", "q3_ev")} for _ in events]
    runs = {
        f"{name}_{divisor}": [
            {"q1_prob": {a: value / divisor for a, value in q1.items()}} | other
            for q1, other in zip(percentages, others, strict=True)
        ]
        for name, percentages in [("chances", chances), ("distributions", distributions)]
        for divisor in (1, 100)
    }
    add_split("percent", events, **runs)

    ratings = {"A": 0.5, "B": 0.3, "SHOOT": 0.2}
    add_split(
        "ablated",
        [event("", game="g1"), event("", game="g2")],
        crossed=[{"q3_ev": ratings}] * 2,
        crossed__text=["B", "SHOOT"],
        fallback=[{"q3_ev": ratings, "q1_prob": ratings}] * 2,
        fallback__text=[{"q1_prob": {"B": 1}}] * 2,
    )
    add_split("equal", [event("", {"A": 0.1, "B": 0.1}), event("", {"A": 0.2}), event("")])

    # The player always takes B, which gives up .06, except in the last event.
    options, truth = key_rows(add_split("delta", [event("", human="B")] * 199 + [event("", human="A")]))
    truth[0] |= {"V_optimal": 0.9, "V_human": 0.9, "Delta": 0}
    truth[1] |= {"V_human": 0.08, "Delta": 0.02}
    truth[2] |= {"V_human": 0.0399, "Delta": 0.0601}
    truth[3] |= {"human_letter": "Z"}
    truth[199] |= {"V_human": 0.07, "Delta": 0.03}
    write_csv(release / "answer_key" / "delta_options.csv", options)
    write_csv(release / "answer_key" / "delta_ground_truth.csv", truth)
    return release


@pytest.fixture(scope="module")
def warehouse(build_once):
    with sportsd.connect(build_once("explanations_worked", write_release)) as opened:
        yield opened


NO_WEIGHTS = {"expected_regret": None, "brier": None, "n_events": 0, "n_undefined": 1}


@pytest.mark.parametrize(
    ("mart", "split", "contestant", "where", "expected"),
    [
        (
            "probability_quality", "one", "weights", "true",
            {"expected_regret": 0.036, "uniform_regret": 0.05, "brier": 0.38, "uniform_brier": 2 / 3,
             "brier_se": None, "brier_low": None},
        ),
        ("probability_quality", "tie", "m", "true", {"brier": 0.08, "uniform_brier": 1 / 2 - 1 / 3}),
        ("probability_quality", "one", "omits", "true", {"expected_regret": 0.012, "brier": 0.08}),
        ("probability_quality", "one", "negative", "true", NO_WEIGHTS),
        ("probability_quality", "one", "infinite", "true", NO_WEIGHTS),
        ("probability_quality", "one", "zeros", "true", NO_WEIGHTS),
        ("probability_quality", "one", "huge", "true", NO_WEIGHTS),
        ("probability_quality", "one", "ordered", "true", NO_WEIGHTS | {"is_distribution": None}),
        ("probe_quality", "ranks", "m", "true", {"spearman": 0.7071067812, "kendall": 0.6708203932}),
        ("probe_quality", "one", "ordered", "true", {"spearman": 0.5, "kendall": 1 / 3}),
        ("probe_quality", "one", "twice", "true", {"spearman": 1, "kendall": 1}),
        ("probe_quality", "one", "huge", "is_headline", {"spearman": 1, "kendall": 1}),
        (
            "probe_quality", "one", "flat", "probe = 'q2_value'",
            {"spearman": None, "kendall": None, "n_events": 0, "n_games": 0, "n_undefined": 1},
        ),
        ("probe_agreement", "one", "flat", "true", {"spearman": None, "same_top_rate": None}),
        (
            "letter_bias", "letters", "m", "letter = 'A'",
            {"observed_count": 2, "expected_count": 0.95, "count_variance": 0.5975, "excess": 0.35,
             "excess_se": 0.2843120352, "p_value": 0.3434293305},
        ),
        ("letter_bias", "letters", "m", "aspect = 'position'", {"observed": 1 / 6, "optimal": 1}),
        (
            "letter_bias", "letters", "silent", "letter = 'E'",
            {"n_events": 0, "observed": None, "expected_count": None, "p_value": None, "p_holm": None},
        ),
        ("letter_bias", "letters", "random", "letter = 'A'", {"excess": 0, "excess_se": 0, "p_value": 1}),
        ("regret_parts", "shot", "m", "true", {"wrong_shot": 0, "wrong_pass": 0.06, "wrong_teammate": 0.03}),
        ("regret_parts", "one", "flat", "true", {"regret": 0.03, "wrong_teammate": 0.03, "shot_rate": 0}),
        ("regret_parts", "one", "random", "true", {"wrong_shot": 0.03, "wrong_teammate": 0.02}),
        ("imitation", "one", "weights", "true", {"n_events": 0, "copy_rate": None, "p_value": None}),
        ("imitation", "strata", "oracle", "true", {"copy_rate": 0, "shared_mistake_rate": None}),
        ("imitation", "delta", "random", "true", {"n_events": 198, "copy_rate": 1 / 3}),
    ],
)  # fmt: skip
def test_worked_case(warehouse, mart, split, contestant, where, expected):
    [row] = warehouse.rows(f"from {mart} where split = ? and contestant = ? and {where}", [split, contestant])
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("name", "measure"), [("chances", "product_error"), ("distributions", "brier")])
def test_percentages_give_the_values_of_fractions(warehouse, name, measure):
    percent, fractions = warehouse.rows(
        "select * exclude (model, contestant) from probability_quality where model like ? order by model", [f"{name}%"]
    )
    assert percent == pytest.approx(fractions, abs=1e-12)
    assert percent["is_distribution"] == (name == "distributions") and percent[measure] > 0


def test_every_ablated_run_has_one_headline_row_whatever_its_probe(warehouse):
    _, rows = warehouse.fetch("""
        select model, probe, full_probe, is_cross_probe, is_headline, round(regret_diff, 9)
        from ablations where split = 'ablated' order by model
    """)
    assert rows == [
        ("crossed", "choice", "q3_ev", True, True, 0.075),
        ("fallback", "q1_prob", "q1_prob", False, True, 0.06),
    ]


def test_comparisons_flag_models_on_different_probes(warehouse):
    for other, expected in [("crossed__text", True), ("fallback", False), ("players", False)]:
        assert warehouse.fetch("select is_cross_probe from compare('crossed', ?)", [other])[1] == [(expected,)]
        query = (
            "select is_cross_probe from comparisons where list_has_all([contestant_a, contestant_b], ['crossed', ?])"
        )
        assert warehouse.fetch(query, [other])[1] == [(expected,)]


def test_events_with_equal_options_are_counted_and_lift_the_skill_of_random(warehouse):
    _, rows = warehouse.fetch("""
        select split, n_no_choice_events, round(skill * n_events, 9) from leaderboard
        where model = 'random' and (n_no_choice_events > 0 or skill <> 0) order by split
    """)
    assert rows == [("all", 2, 2), ("equal", 2, 2)]


def test_no_interval_leaves_the_range_of_its_measure(warehouse):
    ranges = {"skill": "<= 1", "brier": "between 0 and 2"}
    ranges |= dict.fromkeys(["accuracy", "copy_rate", "same_top_rate", "shot_rate"], "between 0 and 1")
    ranges |= dict.fromkeys(["spearman", "kendall", "product_spearman"], "between -1 and 1")
    _, columns = warehouse.fetch(r"""
        select table_name, list(column_name) from duckdb_columns()
        where schema_name = 'main' and regexp_matches(column_name, '_(low|high)$')
            and not regexp_matches(column_name, 'diff_|^excess_')
        group by all
    """)
    assert len(columns) >= 9
    for mart, names in columns:
        is_outside = " or ".join(f"not ({name} {ranges.get(name.rpartition('_')[0], '>= 0')})" for name in names)
        assert warehouse.rows(f"from {mart} where {is_outside}") == [], mart
    assert warehouse.rows("from versus_players where accuracy_diff_low < -1")


def test_equal_players_differ_inside_a_stratum_so_the_difference_has_no_p_value(warehouse):
    rows = warehouse.rows("from stratum_gaps where split = 'strata' and model = 'random' order by stratum_order")
    assert [row["regret_diff"] for row in rows] == pytest.approx([0.05, -0.01, -0.04])
    assert not {"p_value", "p_holm", "verdict"} & rows[0].keys()
    assert "own shortfall" in rows[0]["caveat"]


def test_a_split_with_one_game_has_a_difference_and_no_test(warehouse):
    [row] = warehouse.rows("from split_gaps where model = 'players' and split_a = 'one' and split_b = 'strata'")
    assert row["regret_diff"] == pytest.approx(-0.05)
    assert row["regret_diff_se"] is row["regret_diff_low"] is row["p_value"] is row["p_holm"] is None


def test_events_where_delta_is_not_the_regret_are_listed_and_rounding_is_not(warehouse):
    _, rows = warehouse.fetch(
        "select uid, disagreement, round(regret, 9), realized_delta from player_disagreements order by uid"
    )
    assert rows == [
        ("g1__delta0", "only_delta_is_zero", 0.06, 0),
        ("g1__delta1", "sizes_differ", 0.06, 0.02),
        ("g1__delta199", "only_regret_is_zero", 0, 0.03),
        ("g1__delta3", "choice_not_offered", 0.05, 0.06),
    ]


def test_the_players_regret_comes_from_the_options_whatever_delta_says(warehouse):
    [row] = warehouse.rows("from player_regret where split = 'delta' and stratum = 'all'")
    assert row["regret"] == pytest.approx((198 * 0.06 + 0.05) / 200, abs=1e-12)
    assert row["realized_delta"] == pytest.approx((196 * 0.06 + 0.02 + 0.0601 + 0.03) / 200, abs=1e-12)
    assert row["n_disagreements"] == 4
    [row] = warehouse.rows("from player_regret where split = 'delta' and stratum = 'low_vaep'")
    assert (row["zero_regret_share"], row["zero_delta_share"]) == (1, 0)


@pytest.mark.parametrize(
    "mart",
    [
        "regret_parts",
        "imitation",
        "probe_quality",
        "probe_agreement",
        "probability_quality",
        "letter_bias",
        "regret_by_context",
        "regret_distribution",
    ],
)
def test_a_filter_on_the_model_reaches_the_scan_of_runs(sample, mart):
    """Otherwise a query about one model would compute them all first."""
    [(_, plan)] = sample.fetch(f"explain (format json) from {mart} where model = 'toy_sharp'")[1]

    def find_scans(node):
        info = node.get("extra_info", {})
        yield from [info] if str(info.get("Table", "")).endswith("int_runs") else []
        for child in node.get("children", []):
            yield from find_scans(child)

    found = list(find_scans(json.loads(plan)[0]))
    assert found and all("toy_sharp" in str(scan.get("Filters")) for scan in found)

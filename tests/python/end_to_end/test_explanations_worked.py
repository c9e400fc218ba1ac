"""Cases small enough to work by hand, each in a split of its own, and edges where a value is undefined."""

import json

import pytest
from edge_case_release import build_edge_case_database

import sportsd


@pytest.fixture(scope="module")
def warehouse(build_once):
    with sportsd.connect(build_edge_case_database(build_once)) as opened:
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
        (
            "letter_bias", "rare_letter", "m", "letter = 'J'",
            {"observed_count": 0, "n_events": 14, "excess_se": (0.09 / 14) ** 0.5, "is_separated": False},
        ),
        ("regret_distribution", "one", "random", "regret = 0", {"n_events": 1 / 3, "share_above": 2 / 3}),
        ("regret_distribution", "one", "flat", "regret = 0.06", {"n_events": 0.5, "share_above": 0}),
        ("letter_bias", "letters", "m", "aspect = 'position'", {"observed": 1 / 6, "optimal": 1}),
        (
            "letter_bias", "letters", "silent", "letter = 'E'",
            {"n_events": 0, "observed": None, "expected_count": None, "p_value": None, "p_holm": None},
        ),
        ("letter_bias", "letters", "random", "letter = 'A'", {"excess": 0, "p_value": 1}),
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
        where model = 'random' and split <> 'flat' and (n_no_choice_events > 0 or abs(skill) > 1e-12) order by split
    """)
    assert rows == [("all", 22, 22), ("equal", 2, 2)]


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


def test_an_event_is_failed_by_all_only_where_several_models_answered(warehouse):
    query = "select n_models, model_accuracy, is_failed_by_all, is_won_by_all from event_difficulty where split = ?"
    assert warehouse.fetch(query, ["shot"])[1] == [(1, 0, None, None)]
    assert warehouse.fetch(query, ["repeated"])[1] == [(2, 0, None, None)]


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

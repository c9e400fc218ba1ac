"""The experiment marts and functions, against NumPy and statsmodels."""

import math
import shutil
from collections import defaultdict
from statistics import fmean

import duckdb
import numpy as np
import pytest
import statsmodels.api as sm
from experiment_release import MARKUP_EXPERIMENT, build_experiment_database
from pytest import approx
from reference import MEASURES, fit_clustered_mean, score_release
from scipy import stats
from statsmodels.stats.multitest import multipletests
from support import read_csv, write_csv

import sportsd
from sportsd import SportsdError


@pytest.fixture(scope="module")
def warehouse(build_once):
    with sportsd.connect(build_experiment_database(build_once)) as opened:
        yield opened


@pytest.fixture(scope="module")
def release(warehouse):
    return warehouse.path.parent / "release"


@pytest.fixture(scope="module")
def get_scores(release):
    """get_scores(contestants, measure, split, stratum) gives a runs-by-events array (NaN if absent) and games."""
    key, runs = score_release(release)

    def get_array(contestants, measure, split="all", stratum="all"):
        events = [
            (name, uid)
            for name in key
            for uid, event in key[name].items()
            if split in (name, "all") and stratum in (event["stratum"], "all")
        ]
        scores = [runs[contestant, "choice"] for contestant in contestants]
        values = [[run[event][measure] if event in run else np.nan for event in events] for run in scores]
        return np.array(values), [(name, key[name][uid]["game"]) for name, uid in events]

    return get_array


def list_repeats(experiment, step):
    return [f"{experiment}_seed{seed}_step{step}" for seed in range(3)]


def estimate_crossed_mean(games, *sides):
    """The interval of docs/experiments.md for the sum of `sides`, each an array of repeats by events."""
    game_fit = fit_clustered_mean(sum(side.mean(axis=0) for side in sides), games)
    repeated = [side for side in sides if len(side) > 1]
    v_repeats = np.array([stats.sem(side.mean(axis=1)) ** 2 for side in repeated])
    v_interaction = sum(
        fmean(fit_clustered_mean(repeat - side.mean(axis=0), games)["_se"] ** 2 for repeat in side) / (len(side) - 1)
        for side in repeated
    )
    variance = v_repeats.sum() + max(0, game_fit["_se"] ** 2 - v_interaction)
    welch_df = v_repeats.sum() ** 2 / sum(v**2 / (len(side) - 1) for v, side in zip(v_repeats, repeated, strict=True))
    exponent = 0.5 if welch_df < 2 - 1e-9 else 1
    df = min(game_fit["df"], math.floor(welch_df * (variance / v_repeats.sum()) ** exponent + 1e-9))
    distribution = stats.t(df, game_fit[""], math.sqrt(variance))
    low, high = distribution.interval(0.95)
    p_value = 2 * min(distribution.cdf(0), distribution.sf(0))
    return {"": game_fit[""], "_se": math.sqrt(variance), "_low": low, "_high": high, "p": p_value}


def assert_estimate(row, name, expected):
    minimum, maximum = {"regret": (0, None), "skill": (None, 1), "accuracy": (0, 1)}.get(name, (-np.inf, None))
    assert [row[name], row[f"{name}_se"]] == approx([expected[""], expected["_se"]], rel=1e-8, abs=1e-14)
    bounds = np.clip([expected["_low"], expected["_high"]], minimum, maximum)
    assert [row[f"{name}_low"], row[f"{name}_high"]] == approx(bounds, rel=1e-8)


def test_runs_merges_the_records_and_the_csv(warehouse):
    runs = {row["contestant"]: row for row in warehouse.rows("from runs")}
    assert runs.keys() == {row["contestant"] for row in warehouse.rows("from leaderboard")}
    recorded = runs["toy_steady"]
    columns = ("experiment", "checkpoint_step", "input_tokens", "output_tokens", "cost")
    assert [recorded[column] for column in columns] == ["recorded", 7, 200, None, 0.5]
    assert recorded["attributes"] == {"family": "recorded", "temperature": "0.5"}
    assert runs["toy_rl_seed1_step200"]["numeric_attributes"]["parameters"] == 7e9
    assert [runs[name]["experiment"] for name in ("toy_sharp", "toy_sharp__text", "players", "men_only")] == [
        *("toy_sharp", "toy_sharp", "players", MARKUP_EXPERIMENT)
    ]


@pytest.mark.parametrize("split", ["all", "women"])
def test_experiment_metrics_match_the_oracle(warehouse, get_scores, split):
    rows = warehouse.rows("from experiment_metrics where experiment in ('toy_rl', 'toy_sft') and split = ?", [split])
    assert len(rows) == 7
    for row in rows:
        assert (row["n_repeats"], row["is_last_checkpoint"]) == (3, row["checkpoint_step"] == 800)
        for measure in MEASURES:
            scores, games = get_scores(list_repeats(row["experiment"], row["checkpoint_step"]), measure, split)
            difference = estimate_crossed_mean(games, scores - get_scores(["players"], measure, split)[0])
            assert_estimate(row, measure, estimate_crossed_mean(games, scores))
            assert_estimate(row, f"{measure}_diff", difference)
            if measure == "regret":
                assert row["p_value"] == approx(difference["p"], rel=1e-7)
                assert row["regret_repeat_sd"] == approx(scores.mean(axis=1).std(ddof=1))
                assert (row["n_events"], row["n_games"]) == (len(games), len(set(games)))


@pytest.mark.parametrize(
    ("experiment", "contestant", "repeat_sd"), [("toy_sharp", "toy_sharp", None), ("twins", "twin_0", 0)]
)
def test_one_repeat_or_identical_repeats_give_the_metrics_of_the_run(warehouse, experiment, contestant, repeat_sd):
    rows = warehouse.rows("from experiment_metrics where experiment = ? and condition = 'full'", [experiment])
    assert len(rows) == 3
    for row in rows:
        for mart, prefix in (("metrics where stratum = 'all' and", ""), ("versus_players where", "_diff")):
            [run] = warehouse.rows(
                f"from {mart} is_headline and contestant = ? and split = ?", [contestant, row["split"]]
            )
            columns = [measure + prefix + suffix for measure in MEASURES for suffix in ("", "_se", "_low", "_high")]
            assert [row[column] for column in columns] == approx([run[column] for column in columns])
        assert (row["p_value"], row["regret_repeat_sd"]) == (approx(run["p_value"]), repeat_sd)


def test_a_partial_repeat_counts_on_its_own_events(warehouse, get_scores):
    [row] = warehouse.rows("from experiment_metrics where experiment = 'uneven' and split = 'all'")
    scores, games = get_scores(["uneven_0", "uneven_1", "uneven_partial"], "regret")
    assert 0 < np.isnan(scores[2]).sum() < len(games)
    assert (row["n_repeats"], row["n_partial_repeats"], row["n_events"]) == (3, 1, len(games))
    assert row["regret"] == approx(np.nanmean(scores, axis=0).mean())
    assert row["regret_low"] < row["regret"] < row["regret_high"]


def test_an_experiment_in_one_split_has_no_pooled_row(warehouse):
    assert warehouse.fetch("select split from experiment_metrics where experiment = ?", [MARKUP_EXPERIMENT])[1] == [
        ("men",)
    ]


def test_experiment_means_within_a_stratum_and_on_a_probe(warehouse, get_scores):
    query = "from experiment_means(stratum_name := ?, probe_name := ?) where split = 'all' and is_last_checkpoint"
    [row] = warehouse.rows(f"{query} and experiment = 'toy_rl'", ["medium_vaep", None])
    for measure in MEASURES:
        scores, games = get_scores(list_repeats("toy_rl", 800), measure, stratum="medium_vaep")
        assert_estimate(row, measure, estimate_crossed_mean(games, scores))
    rows = warehouse.rows(f"{query} and kind = 'model'", ["all", "q1_prob"])
    expected = warehouse.rows("from metrics where probe = 'q1_prob' and split = 'all' and stratum = 'all'")
    assert sorted(row["regret_high"] for row in rows) == approx(sorted(row["regret_high"] for row in expected))


@pytest.mark.parametrize(
    ("name_a", "name_b", "runs_a", "runs_b", "is_paired"),
    [
        ("toy_rl", "toy_sft", list_repeats("toy_rl", 800), list_repeats("toy_sft", 800), False),
        ("toy_rl", "toy_rl@100", list_repeats("toy_rl", 800), list_repeats("toy_rl", 100), True),
        ("players", "toy_sft@400", ["players"], list_repeats("toy_sft", 400), False),
        ("experiment:shared_name", "shared_name", ["shared_name", "shared_name_1"], ["shared_name"], False),
    ],
)
def test_compare_takes_experiments(warehouse, get_scores, name_a, name_b, runs_a, runs_b, is_paired):
    [row] = warehouse.rows("from compare(?, ?) where split = 'all'", [name_a, name_b])
    assert (row["n_repeats_a"], row["n_repeats_b"], row["is_paired_by_repeat"]) == (len(runs_a), len(runs_b), is_paired)
    for measure in reversed(MEASURES):
        (a, games), (b, _) = get_scores(runs_a, measure), get_scores(runs_b, measure)
        expected = estimate_crossed_mean(games, *([a - b] if is_paired else [a, -b]))
        assert_estimate(row, f"{measure}_diff", expected)
        assert row["p_value" if measure == "regret" else f"{measure}_p_value"] == approx(expected["p"], rel=1e-7)


def test_compare_pairs_an_experiment_and_a_partial_run_on_their_shared_events(warehouse, get_scores):
    [row] = warehouse.rows("from compare('toy_sft', 'uneven_partial') where split = 'all'")
    (a, games), (b, _) = get_scores(list_repeats("toy_sft", 800), "regret"), get_scores(["uneven_partial"], "regret")
    shared = np.flatnonzero(~np.isnan(b[0]))
    assert row["n_events"] == len(shared)
    assert_estimate(row, "regret_diff", estimate_crossed_mean([games[i] for i in shared], (a - b)[:, shared]))


def list_trait_observations(release, answers):
    """{trait: [(game, weight, model value, reference value)]} from the key's files and {(split, uid): actions}."""
    observations = defaultdict(list)
    for split in ("men", "women"):
        options = defaultdict(dict)
        tables = (read_csv(release / "answer_key" / f"{split}_{name}.csv") for name in ("options", "option_features"))
        for option, features in zip(*tables, strict=True):
            options[option["uid"]][option["action"]] = option | features
        for event in read_csv(release / "answer_key" / f"{split}_ground_truth.csv"):
            if not (picks := answers.get((split, event["uid"]))):
                continue
            game, player, values = (split, event["game"]), event["human_letter"] or "SHOOT", defaultdict(dict)
            for action, option in options[event["uid"]].items():
                p, success, failure = (
                    float(option[name]) for name in ("success_probability", "success_value", "failure_value")
                )
                values["shot_rate"][action] = float(action == "SHOOT")
                values["success_probability"][action], values["success_value"][action] = p, success
                mean = p * success + (1 - p) * failure
                values["outcome_sd"][action] = math.sqrt(p * (success - mean) ** 2 + (1 - p) * (failure - mean) ** 2)
                if action != "SHOOT":
                    values["progression"][action] = float(option["target_x"]) - float(event["actor_x"])
            for trait, by_action in values.items():
                if player in by_action and (picked := [by_action[action] for action in picks if action in by_action]):
                    observations[trait].append((game, 1, fmean(picked), by_action[player]))
            evs = {action: float(option["ev"]) for action, option in options[event["uid"]].items()}
            observations["player_agreement"].append((game, 1, picks.count(player) / len(picks), 1 / len(evs)))
            wrong = [action for action in evs if evs[action] < max(evs.values())]
            if player in wrong and (mistakes := [action for action in picks if action in wrong]):
                share = mistakes.count(player) / len(mistakes)
                observations["shared_mistake_rate"].append((game, len(mistakes) / len(picks), share, 1 / len(wrong)))
    return observations


@pytest.mark.parametrize("contestant", ["toy_sharp__text", "toy_sft_seed0_step800", "uneven_partial", "always_shoot"])
def test_tendencies_match_the_oracle(warehouse, release, contestant):
    query = "select split, uid, answer_actions from scores where contestant = ? and is_headline and status = 'answered'"
    answers = {(split, uid): actions for split, uid, actions in warehouse.fetch(query, [contestant])[1]}
    observations = list_trait_observations(release, answers)
    rows = warehouse.rows("from tendencies where contestant = ? and split = 'all'", [contestant])
    assert sorted(row["trait"] for row in rows) == sorted(observations) and len(rows) == 7
    p_values = []
    for row in rows:
        games, weights, model, reference = zip(*observations[row["trait"]], strict=True)
        groups = np.unique(list(map(str, games)), return_inverse=True)[1]
        fit = sm.WLS(np.subtract(model, reference), np.ones(len(games)), weights).fit(
            cov_type="cluster", cov_kwds={"groups": groups}, use_t=True
        )
        se = fit.bse[0]
        if row["reference"] == "chance":
            se = max(se, math.sqrt(fmean([c * (1 - c) for c in reference], weights) / sum(weights)))
        interval = stats.t.interval(0.95, groups.max(), fit.params[0], se)
        expected = [fmean(model, weights), fmean(reference, weights), fit.params[0], *interval, len(games)]
        columns = ("model_mean", "reference_mean", "diff", "diff_low", "diff_high", "n_events")
        assert [row[column] for column in columns] == approx(expected, rel=1e-7), row["trait"]
        p_values.append(2 * stats.t.sf(abs(fit.params[0]) / se, groups.max()))
    assert [row["p_holm"] for row in rows] == approx(multipletests(p_values, method="holm")[1], rel=1e-6)


def test_a_release_without_option_features_has_the_other_traits(warehouse, tmp_path):
    with duckdb.connect(shutil.copy(warehouse.path, tmp_path)) as connection:
        connection.execute("delete from option_features")
        rows = connection.execute("select trait, diff from tendencies where contestant = 'random' and split = 'all'")
        differences = dict(rows.fetchall())
    assert differences.keys() == {"shot_rate", "player_agreement", "shared_mistake_rate"}
    assert differences["player_agreement"] == differences["shared_mistake_rate"] == 0


def test_clustered_mean_takes_any_relation_and_column(warehouse):
    # The relation has more games than the answer key, and its names are also names inside the function.
    relation = """
        with means as (
            select 'x' as split, i % 70 as game, i % 2 = 0 as is_even, i * i % 17 + i % 70 / 9 as observed
            from range(500) as numbers (i)
            union all values ('x', 1, true, null), ('x', 2, true, 'nan'::double)
        )
    """
    rows = warehouse.rows(f"{relation} from clustered_mean('means', observed - 9, group_by := is_even)")
    assert [(row["group_key"], row["split"], row["n_undefined"]) for row in rows] == [
        *((False, "all", 0), (False, "x", 0), (True, "all", 2), (True, "x", 2))
    ]
    for row in rows:
        indexes = range(not row["group_key"], 500, 2)
        expected = fit_clustered_mean([i * i % 17 + i % 70 / 9 - 9 for i in indexes], [i % 70 for i in indexes])
        assert_estimate(row, "mean", expected)
        assert (row["p_value"], row["n_rows"], row["n_games"]) == (approx(expected["p"]), 250, 35)


def test_clustered_mean_of_one_game_has_no_interval(warehouse):
    query = (
        "with one as (select 'x' as split, 'g' as game, unnest([true, false]) as hit) from clustered_mean('one', hit)"
    )
    assert [(row["mean"], row["mean_se"], row["mean_low"]) for row in warehouse.rows(query)] == [(0.5, None, None)] * 2


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("from clustered_mean('events', 'minute')", "without quotes"),
        ("with t as (select * replace (null as game) from events) from clustered_mean('t', minute)", "a game"),
        ("from compare('toy_rl@5', 'players')", "No contestant is named toy_rl@5"),
        ("from compare('toy_rl', 'players', probe := 'q1_prob')", "no scores for the probe q1_prob"),
    ],
)
def test_an_invalid_argument_raises_an_error(warehouse, query, message):
    with pytest.raises(SportsdError, match=message):
        warehouse.rows(query)


@pytest.mark.slow
def test_editing_metadata_regroups_runs_and_rescores_nothing(warehouse, release, tmp_path):
    copied_release, db = shutil.copytree(release, tmp_path / "release"), shutil.copy(warehouse.path, tmp_path)
    # A rescored run would lose this marker.
    cache_directory = shutil.copytree(f"{warehouse.path}.work", tmp_path / "sportsd.duckdb.work")
    with duckdb.connect(cache_directory / "sportsd_work.duckdb") as connection:
        connection.execute("update sportsd_internal.int_estimates set coverage = -1")
    lines = [{"contestant": name, "experiment": "merged"} for name in ("toy_small", "toy_large", "misspelled")]
    write_csv(copied_release / "responses" / "runs.csv", lines)
    messages = []
    with sportsd.build(copied_release, db=db, on_message=messages.append) as rebuilt:
        assert rebuilt.fetch("select distinct n_repeats from experiment_metrics where experiment = 'merged'")[1] == [
            (2,)
        ]
        assert rebuilt.fetch("select distinct coverage from metrics")[1] == [(-1,)]
    assert 'runs.csv, line 4: no response file belongs to the contestant "misspelled"' in "\n".join(messages)


def test_experiment_metrics_has_one_row_for_each_checkpoint_and_split(warehouse):
    """A grain test would make every `dbt build` compute the whole view."""
    _, keys = warehouse.fetch("select experiment, condition, split, checkpoint_step from experiment_metrics")
    assert len(keys) == len(set(keys)) > 10 and all(None not in key[:3] for key in keys)

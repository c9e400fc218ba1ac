"""Every value of the core marts against statsmodels and scipy, on a seeded release with partial runs."""

import json
from collections import defaultdict

import numpy as np
import pytest
from experiment_release import build_experiment_database
from pytest import approx
from reference import MEASURES, fit_clustered_mean, score_actions, score_release
from scipy import stats
from statsmodels.stats.multitest import multipletests
from support import SAMPLE

import sportsd

RANGES = {"regret": (0, None), "skill": (None, 1), "accuracy": (0, 1)}
# Complete and partial runs, with ratings and with picks.
CHECKED_RUNS = ["players", "toy_sharp", "toy_sharp__text", "toy_small", "trial", "toy_steady__text", "uneven_partial"]
TIGHT = {"rel": 1e-9, "abs": 1e-14}


@pytest.fixture(scope="module")
def built(build_once):
    db = build_experiment_database(build_once)
    with sportsd.connect(db) as warehouse:
        yield warehouse, *score_release(db.parent / "release")


def select_events(key, events, split, stratum="all"):
    return [(s, uid) for s, uid in events if split in (s, "all") and stratum in (key[s][uid]["stratum"], "all")]


def get_games(key, events):
    return [(split, key[split][uid]["game"]) for split, uid in events]


def assert_difference(row, key, a, b):
    events = select_events(key, a.keys() & b.keys(), row["split"])
    assert row["n_events"] == len(events)
    for measure in reversed(MEASURES):
        fit = fit_clustered_mean([a[e][measure] - b[e][measure] for e in events], get_games(key, events))
        for part in ("", "_se", "_low", "_high"):
            assert row[f"{measure}_diff{part}"] == approx(fit[part], **TIGHT)
        if f"{measure}_p_value" in row:
            assert row[f"{measure}_p_value"] == approx(fit["p"], rel=1e-9)
    assert row["p_value"] == approx(fit["p"], rel=1e-9)
    assert row["mde"] == approx(sum(stats.t.ppf([0.975, 0.8], fit["df"])) * fit["_se"], rel=1e-9)


def assert_holm(rows, *family):
    families = defaultdict(list)
    for row in rows:
        families[tuple(row[name] for name in family)].append(row)
    for members in families.values():
        expected = multipletests([row["p_value"] for row in members], method="holm")[1]
        assert [row["p_holm"] for row in members] == approx(list(expected), rel=1e-9)
        assert {row["family_size"] for row in members} == {len(members)}


def test_every_event_score(built):
    warehouse, _, runs = built
    rows = warehouse.rows("from scores where kind <> 'baseline'")
    assert len(rows) == sum(map(len, runs.values()))
    for row in rows:
        expected = runs[row["contestant"], row["probe"]][row["split"], row["uid"]]
        assert [row[m] for m in MEASURES] == approx([expected[m] for m in MEASURES], abs=1e-12)
        assert (row["status"] == "answered") == expected["is_answered"]


def test_baselines_are_exact_expectations(built):
    warehouse, key, _ = built
    for row in warehouse.rows("from scores where kind = 'baseline'"):
        item = key[row["split"]][row["uid"]]
        values = item["options"]
        passes = [action for action in values if action != item["shot"]]
        actions = {
            "random": [],
            "always_shoot": [item["shot"]] if item["shot"] else [],
            "best_pass": [max(passes, key=values.get)] if passes else [],
            "oracle": [max(values, key=values.get)],
        }[row["model"]]
        assert {m: row[m] for m in MEASURES} == approx(score_actions(item, actions), abs=1e-12)


def test_metrics(built):
    warehouse, key, runs = built
    rows = warehouse.rows("from metrics where contestant in ? and (is_headline or stratum = 'all')", [CHECKED_RUNS])
    assert len(rows) > 80
    every_event = runs["players", "choice"]
    for row in rows:
        run = runs[row["contestant"], row["probe"]]
        events = select_events(key, run, row["split"], row["stratum"])
        answered = [e for e in events if run[e]["is_answered"]]
        assert row["n_events"] == len(events)
        assert row["is_partial"] == (len(run) < len(every_event))
        assert row["coverage"] == approx(
            len(answered) / len(select_events(key, every_event, row["split"], row["stratum"]))
        )
        for measure in MEASURES:
            assert row[f"{measure}_answered"] == approx(sum(run[e][measure] for e in answered) / len(answered), **TIGHT)
            fit = fit_clustered_mean([run[e][measure] for e in events], get_games(key, events))
            if fit["_se"] < 1e-14:
                assert (row[f"{measure}_se"], row[f"{measure}_low"]) == (0, None)
            else:
                expected = [fit[""], fit["_se"], *np.clip([fit["_low"], fit["_high"]], *RANGES[measure])]
                assert [row[measure + part] for part in ("", "_se", "_low", "_high")] == approx(expected, **TIGHT)


def test_versus_players(built):
    warehouse, key, runs = built
    rows = warehouse.rows("from versus_players where kind = 'model'")
    players = runs["players", "choice"]
    assert {row["verdict"] for row in warehouse.rows("from versus_players")} == {"better", "worse", "unclear"}
    for row in rows:
        run = runs[row["contestant"], row["probe"]]
        if row["contestant"] in CHECKED_RUNS:
            assert_difference(row, key, run, players)
        differences = [
            round(run[e]["regret"] - players[e]["regret"], 11) for e in select_events(key, run, row["split"])
        ]
        assert (row["n_won"], row["n_tied"], row["n_lost"]) == (
            sum(g < 0 for g in differences),
            differences.count(0),
            sum(g > 0 for g in differences),
        )
        assert row["verdict"] == ("unclear" if row["p_holm"] > 0.05 else "better" if sum(differences) < 0 else "worse")
    assert_holm(rows, "condition", "probe", "split")


def test_comparisons_and_rank_ranges(built):
    warehouse, key, runs = built
    rows = warehouse.rows("from comparisons")
    ranked_counts = dict(warehouse.fetch("select split, count(rank) from leaderboard group by split")[1])
    assert len(rows) == sum(count * (count - 1) // 2 for count in ranked_counts.values())
    assert any(row["is_separated"] for row in rows)
    for row in rows:
        if {row["contestant_a"], row["contestant_b"]} <= set(CHECKED_RUNS):
            assert_difference(row, key, *(runs[row[f"contestant_{side}"], row[f"probe_{side}"]] for side in "ab"))
    assert_holm(rows, "split")
    for entry in warehouse.rows("from leaderboard where rank is not null"):
        separated = [row for row in rows if row["split"] == entry["split"] and row["p_holm"] <= 0.05]
        assert entry["rank_best"] == 1 + sum(row["contestant_b"] == entry["contestant"] for row in separated)
        assert entry["rank_worst"] == ranked_counts[entry["split"]] - sum(
            row["contestant_a"] == entry["contestant"] for row in separated
        )


def test_ablations_pair_a_partial_run_on_its_own_events(built):
    warehouse, key, runs = built
    rows = warehouse.rows("from ablations")
    assert {row["is_partial"] for row in rows} == {True, False}
    for row in rows:
        assert_difference(row, key, runs[row["contestant"], row["probe"]], runs[row["model"], row["probe"]])
    assert_holm(rows, "condition", "probe", "split")


@pytest.mark.parametrize(
    ("a", "b", "probe"), [("toy_sharp", "toy_steady", "q1_prob"), ("trial", "toy_steady__text", "q3_ev")]
)
def test_compare_and_compare_runs(built, a, b, probe):
    warehouse, key, runs = built
    rows = warehouse.rows("from compare(?, ?, probe := ?)", [a, b, probe])
    assert [row["split"] for row in rows] == ["all", "men", "women"]
    pair = "with pair as (select ? as contestant_a, ? as contestant_b, ? as requested_probe)"
    rows += warehouse.rows(f"{pair} from sportsd_internal.compare_runs('pair')", [a, b, probe])
    assert len(rows) == 6
    for row in rows:
        assert_difference(row, key, runs[a, probe], runs[b, probe])


def test_a_partial_copy_of_a_run_equals_it_on_their_shared_events(built):
    warehouse, _, runs = built
    [row] = warehouse.rows("from compare('trial', 'toy_steady') where split = 'all'")
    assert (row["n_events"], row["regret_diff"], row["p_value"]) == (len(runs["trial", "q3_ev"]), 0, 1)


def test_ratings_hold_what_the_files_say(sample):
    path = SAMPLE / "responses" / "men" / "responses_toy_sharp.json"
    expected = {
        (uid, probe, action): (rating, 1 + sum(other > rating for other in ratings.values()))
        for uid, entry in json.loads(path.read_text()).items()
        for probe, ratings in entry.items()
        for action, rating in ratings.items()
    }
    rows = sample.rows("from ratings where contestant = 'toy_sharp' and split = 'men'")
    assert {(row["uid"], row["probe"], row["action"]): (row["rating"], row["rank"]) for row in rows} == expected


def test_no_mart_holds_nan_or_infinity(built, key_only_db):
    with sportsd.connect(key_only_db) as key_only:
        for warehouse in (built[0], key_only):
            query = """
                select table_name, list(column_name) as names from duckdb_columns()
                where database_name = 'warehouse' and schema_name = 'main' and data_type = 'DOUBLE' group by all
            """
            for mart in warehouse.rows(query):
                is_bad = " or ".join(f'not isfinite("{name}")' for name in mart["names"])
                assert warehouse.rows(f"from {mart['table_name']} where {is_bad}") == []


def test_t_quantiles(sample):
    for row in sample.rows("from sportsd_internal.int_t_quantiles where n_games > 1"):
        assert [row["t_975"], row["t_80"]] == approx(list(stats.t.ppf([0.975, 0.8], row["n_games"] - 1)), rel=1e-10)

"""Every value of the core marts against statsmodels and scipy, on a seeded release with partial runs."""

import json
import random
from collections import defaultdict

import numpy as np
import pytest
from pytest import approx
from reference import MEASURES, fit_clustered_mean, score_actions, score_release
from scipy import stats
from statsmodels.stats.multitest import multipletests
from support import SAMPLE, event, write_key, write_responses

import sportsd
from sportsd.sample import write_sample

RANGES = {"regret": (0, None), "skill": (None, 1), "accuracy": (0, 1)}
TIGHT = {"rel": 1e-9, "abs": 1e-14}


def write_release_with_partial_runs(release):
    write_sample(release, seed=11, games=12, events=90, runs=8)
    for path in sorted(release.glob("responses/*/responses_toy_sharp.json")):
        entries = json.loads(path.read_text())
        for name, share in [("trial", 0.5), ("toy_mimic__text", 0.7)]:
            uids = random.Random(name).sample(sorted(entries), int(len(entries) * share))
            write_responses(release, name, {uid: entries[uid] for uid in uids}, path.parent.name)
    return release


@pytest.fixture(scope="module")
def built(build_once):
    db = build_once("statistics", write_release_with_partial_runs)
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
    rows = warehouse.rows("from metrics where kind <> 'baseline' and (is_headline or stratum = 'all')")
    assert len(rows) > 150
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
    assert {row["verdict"] for row in rows} == {"better", "worse", "unclear"}
    for row in rows:
        run = runs[row["contestant"], row["probe"]]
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
    assert len(rows) == 3 * 9 * 8 / 2
    for row in rows:
        assert_difference(
            row, key, runs[row["contestant_a"], row["probe_a"]], runs[row["contestant_b"], row["probe_b"]]
        )
    assert_holm(rows, "split")
    for entry in warehouse.rows("from leaderboard where rank is not null"):
        separated = [row for row in rows if row["split"] == entry["split"] and row["p_holm"] <= 0.05]
        assert entry["rank_best"] == 1 + sum(row["contestant_b"] == entry["contestant"] for row in separated)
        assert entry["rank_worst"] == 9 - sum(row["contestant_a"] == entry["contestant"] for row in separated)


def test_ablations_pair_a_partial_run_on_its_own_events(built):
    warehouse, key, runs = built
    rows = warehouse.rows("from ablations")
    assert {row["is_partial"] for row in rows} == {True, False}
    for row in rows:
        assert_difference(row, key, runs[row["contestant"], row["probe"]], runs[row["model"], row["probe"]])
    assert_holm(rows, "condition", "probe", "split")


@pytest.mark.parametrize(
    ("a", "b", "probe"), [("toy_sharp", "toy_mimic", "q1_prob"), ("trial", "toy_mimic__text", "q3_ev")]
)
def test_compare(built, a, b, probe):
    warehouse, key, runs = built
    rows = warehouse.rows("from compare(?, ?, probe := ?)", [a, b, probe])
    assert [row["split"] for row in rows] == ["all", "men", "women"]
    if a == "trial":
        # Both are subsets of one run, so they agree wherever both answered.
        shared = runs[a, probe].keys() & runs[b, probe].keys()
        assert (rows[0]["n_events"], rows[0]["regret_diff"], rows[0]["p_value"]) == (len(shared), 0, 1)
    else:
        for row in rows:
            assert_difference(row, key, runs[a, probe], runs[b, probe])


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


def write_worked_cases(release):
    """Each split is one case. Action X has the regret of run x, and Y that of run y."""
    cases = {
        "mean": ("aabbbc", [0, 0.02, 0.04, 0.06, 0.08, 0.10], [0.1] * 6),
        "paired": ("aabbc", [0, 0.02, 0.04, 0.06, 0.10], [0.01, 0.05, 0.04, 0.08, 0.15]),
        "constant": ("aabbc", [0.01, 0.02, 0.05, 0.01, 0.07], [0.02, 0.05, 0.05, 0.05, 0.09]),
        "one_game": ("aaa", [0, 0.02, 0.04], [0.1] * 3),
    }
    for split, (games, xs, ys) in cases.items():
        events = [
            event(f"{game}__{i}", {"A": 0.2, "X": round(0.2 - x, 4), "Y": round(0.2 - y, 4)}, game=game)
            for i, (game, x, y) in enumerate(zip(games, xs, ys, strict=True))
        ]
        write_key(release, **{split: events})
        for name, action in [("x", "X"), ("twin", "X"), ("y", "Y")]:
            write_responses(release, name, {item["uid"]: action for item in events}, split)
    return release


@pytest.fixture(scope="module")
def worked(build_once):
    with sportsd.connect(build_once("worked", write_worked_cases, max_compared=3)) as warehouse:
        yield warehouse


def test_worked_cases(worked):
    [mean] = worked.rows("from leaderboard where model = 'x' and split = 'mean'")
    assert [mean["regret"], mean["regret_se"], mean["regret_high"]] == approx(
        [0.05, 0.0202072594, 0.13694482], abs=1e-8
    )
    assert (mean["regret_low"], mean["accuracy_low"], mean["skill_high"]) == (0, 0, 1)
    assert mean["has_few_games"]
    [difference] = worked.rows("from compare('x', 'y') where split = 'paired'")
    assert [difference["regret_diff"], difference["regret_diff_se"], difference["p_value"]] == approx(
        [-0.022, 0.0090862534, 0.1365042872]
    )


def test_zero_variance_is_flagged_and_never_significant(worked):
    [difference] = worked.rows("from compare('x', 'y') where split = 'constant'")
    assert (difference["regret_diff"], difference["regret_diff_se"], difference["has_zero_variance"]) == (
        approx(-0.02),
        0,
        True,
    )
    assert (difference["p_value"], difference["regret_diff_low"], difference["mde"]) == (None, None, None)


def test_one_game_has_a_mean_and_no_error(worked):
    [row] = worked.rows("from leaderboard where model = 'x' and split = 'one_game'")
    assert (row["regret"], row["regret_se"], row["regret_low"]) == (approx(0.02), None, None)
    assert worked.rows(
        "select p_value, p_holm, verdict from versus_players where model = 'x' and split = 'one_game'"
    ) == [{"p_value": None, "p_holm": None, "verdict": "untested"}]


def test_identical_files_share_a_rank(worked):
    assert worked.rows("select distinct rank from leaderboard where model in ('x', 'twin')") == [{"rank": 2}]
    [difference] = worked.rows("from comparisons where split = 'all' and contestant_a = 'twin' and contestant_b = 'x'")
    assert (difference["regret_diff"], difference["p_value"], difference["is_separated"]) == (0, 1, False)


def test_past_the_limit_only_the_best_are_compared(worked):
    assert worked.rows("from comparisons where 'y' in (contestant_a, contestant_b)") == []
    assert worked.rows("select distinct rank_best, rank_worst from leaderboard") == [
        {"rank_best": None, "rank_worst": None}
    ]


def test_pair_tests_never_scan_the_answers(sample, sample_db):
    """A self-join of every answer exhausts the memory of a large build, even though it yields no row."""
    [compiled] = sample_db.parent.glob("*.work/target-*/compiled/**/int_pair_tests.sql")
    query = compiled.read_text().replace('"sportsd_work".', "")
    [(_, plan)] = sample.fetch(f"explain (format json) {query}")[1]
    assert "int_estimates" in plan and "int_answers" not in plan

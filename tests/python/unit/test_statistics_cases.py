"""Worked cases of the statistics models, of the choice of a checkpoint, and of subsets, in memory."""

import math
from random import Random

import duckdb
import numpy as np
import pytest
from pytest import approx
from reference import fit_clustered_mean
from scipy import stats
from score_database import MAX_COMPARED, create_score_database, fetch_rows, render_definition
from statsmodels.stats.multitest import multipletests


@pytest.fixture(scope="module")
def worked():
    """Each split is one case. Option 2 has the regret of run x, and option 3 that of run y."""
    cases = {
        "mean": ("aabbbc", [0, 0.02, 0.04, 0.06, 0.08, 0.10], [0.1] * 6),
        "paired": ("aabbc", [0, 0.02, 0.04, 0.06, 0.10], [0.01, 0.05, 0.04, 0.08, 0.15]),
        "constant": ("aabbc", [0.01, 0.02, 0.05, 0.01, 0.07], [0.02, 0.05, 0.05, 0.05, 0.09]),
        "one_game": ("aaa", [0, 0.02, 0.04], [0.1] * 3),
    }
    events = [
        {"split": split, "uid": str(index), "game": game, "regrets": [0, x, y], "player_position": 1}
        for split, columns in cases.items()
        for index, (game, x, y) in enumerate(zip(*columns, strict=True))
    ]
    positions = {"x": 2, "y": 3} | {f"twin_{index}": 2 for index in range(MAX_COMPARED - 2)}
    picks = [event | {"contestant": name, "position": value} for name, value in positions.items() for event in events]
    with create_score_database(events, picks) as connection:
        yield connection


def test_worked_cases(worked):
    [mean] = fetch_rows(worked, "from leaderboard where model = 'x' and split = 'mean'")
    assert [mean["regret"], mean["regret_se"], mean["regret_high"]] == approx([0.05, 0.0202072594, 0.13694482])
    assert (mean["regret_low"], mean["accuracy_low"], mean["skill_high"], mean["has_few_games"]) == (0, 0, 1, True)
    query = "select regret_diff, regret_diff_se, p_value from compare('x', 'y') where split = 'paired'"
    assert worked.sql(query).fetchall() == [approx((-0.022, 0.0090862534, 0.1365042872))]


def test_zero_variance_is_flagged_and_never_significant(worked):
    [row] = fetch_rows(worked, "from compare('x', 'y', gap := 0.01) where split = 'constant'")
    assert (row["regret_diff"], row["regret_diff_se"], row["has_zero_variance"]) == (approx(-0.02), 0, True)
    assert [row[name] for name in ("p_value", "regret_diff_low", "mde", "n_required_events")] == [None] * 4


def test_one_game_has_a_mean_and_no_error(worked):
    predicate = "model = 'x' and split = 'one_game'"
    query = f"select regret, regret_se, regret_low from leaderboard where {predicate}"
    assert worked.sql(query).fetchall() == [(approx(0.02), None, None)]
    query = f"select p_value, p_holm, verdict from versus_players where {predicate}"
    assert worked.sql(query).fetchall() == [(None, None, "untested")]


def test_identical_runs_share_a_rank(worked):
    assert worked.sql("select distinct rank from leaderboard where model in ('x', 'twin_0')").fetchall() == [(2,)]
    [row] = fetch_rows(worked, "from comparisons where split = 'all' and model_a = 'twin_0' and model_b = 'x'")
    assert (row["regret_diff"], row["p_value"], row["is_separated"]) == (0, 1, False)


def test_past_the_limit_only_the_best_are_compared(worked):
    assert fetch_rows(worked, "from comparisons where 'y' in (contestant_a, contestant_b)") == []
    for relation in ("leaderboard", "rank_subset('events')"):
        assert worked.sql(f"select distinct rank_best, rank_worst from {relation}").fetchall() == [(None, None)]


def test_pair_tests_never_read_the_scores():
    """A self-join of every score exhausts the memory of a large build, even though it yields no row."""
    definition = render_definition("int_pair_tests")
    assert "int_estimates" in definition and "int_scores" not in definition


def create_events(count_per_split):
    rng = Random(0)
    return [
        {
            "split": split,
            "uid": f"u{index:03}",
            "game": f"g{rng.randrange(12)}",
            "regrets": [0, rng.random() / 10, rng.random() / 3, 0.05],
            "player_position": rng.randint(1, 4),
        }
        for split in ("men", "women")
        for index in range(count_per_split)
    ]


def create_picks(contestant, events, best_rate=0.3):
    rng = Random(contestant)
    return [
        event | {"contestant": contestant, "position": 1 if rng.random() < best_rate else rng.randint(1, 4)}
        for event in events
    ]


# The steps of each repeat, where a negative step has only men; and the step, repeats and note of the result.
CHECKPOINT_CASES = {
    "regular": ([[100, 200], [100, 200]], "200", 2, None),
    "ragged": ([[0, 498], [0, 500], [0, 500, 503]], "498-503", 3, "Pools the last checkpoint of each repeat."),
    "crashed": ([[100, 800], [100], [100, 800]], "800", 2, "Has 2 of 3 repeats: omits repeat_index 1."),
    "ahead": ([[400, 800], [400], [400]], "400", 3, "Omits later steps, which lack a split or most repeats: 800."),
    "one_split": ([[100, -200]], "100", 1, "Omits later steps, which lack a split or most repeats: 200."),
    "scattered": ([[300], [500], [800]], "800", 1, "Has 1 of 3 repeats: omits repeat_index 0, 1."),
    "unfinished": ([[100]], "100", 1, "Omits runs that have no checkpoint_step: final."),
}


@pytest.fixture(scope="module")
def checkpoints():
    events = create_events(10)
    runs = [{"contestant": "final", "experiment": "unfinished (no step)", "repeat_index": 0, "checkpoint_step": None}]
    picks = create_picks("final", events)
    for experiment, (repeats, *_) in CHECKPOINT_CASES.items():
        for index, step in ((index, step) for index, steps in enumerate(repeats) for step in steps):
            name = f"{experiment}_{index}_{abs(step)}"
            runs.append(
                {"contestant": name, "experiment": experiment, "repeat_index": index, "checkpoint_step": abs(step)}
            )
            picks += create_picks(name, events[:10] if step < 0 else events)
    with create_score_database(events, picks, runs) as connection:
        yield connection


@pytest.mark.parametrize("experiment", CHECKPOINT_CASES)
def test_a_result_has_one_step_in_every_split_and_says_what_it_omits(checkpoints, experiment):
    _, *expected = CHECKPOINT_CASES[experiment]
    rows = fetch_rows(checkpoints, "from experiment_metrics where is_last_checkpoint and experiment = ?", [experiment])
    assert [[row["step_label"], row["n_repeats"], row["note"]] for row in rows] == [expected] * 3
    query = "select step_label_a, n_repeats_a, note_a from compare(?, 'players')"
    assert checkpoints.execute(query, [experiment]).fetchall() == [tuple(expected)] * 3


def test_repeats_that_end_at_nearly_one_step_are_averaged_and_keep_their_own_rows(checkpoints):
    names = ["ragged_0_498", "ragged_1_500", "ragged_2_503"]
    query = "select avg(regret) from leaderboard where split = 'all' and contestant in ?"
    [(expected,)] = checkpoints.execute(query, [names]).fetchall()
    query = "from experiment_metrics where experiment = 'ragged' and split = 'all' order by checkpoint_step"
    *steps, pooled = fetch_rows(checkpoints, query)
    assert (pooled["regret"], pooled["contestants"]) == (approx(expected), names)
    assert [(row["checkpoint_step"], row["n_repeats"]) for row in steps] == [(0, 3), (498, 1), (500, 2), (503, 1)]
    query = "select distinct n_repeats_a, n_repeats_b from compare('ragged@498-503', 'experiment:ragged@500')"
    assert checkpoints.sql(query).fetchall() == [(3, 2)]


EVENTS = create_events(80)
PILOT_EVENTS = EVENTS[::2]
RUN_PICKS = {
    "strong": create_picks("strong", EVENTS, 0.9),
    "weak": create_picks("weak", EVENTS, 0),
    "pilot": create_picks("pilot", PILOT_EVENTS, 0.6),
    "pilot_twin": create_picks("pilot_twin", PILOT_EVENTS),
    "one_failed": create_picks("one_failed", PILOT_EVENTS[1:]),
    "elsewhere": create_picks("elsewhere", EVENTS[::3]),
    "men_only": create_picks("men_only", EVENTS[:80]),
}
# The name is also that of a CTE inside the functions.
PILOT_CTE = "with subset_scores as (from events where right(uid, 3)::integer % 2 = 0)"


@pytest.fixture(scope="module")
def subsets():
    with create_score_database(EVENTS, [pick for picks in RUN_PICKS.values() for pick in picks]) as connection:
        yield connection


def list_regrets(contestant, events):
    """An event without a pick has the regret of a random one."""
    positions = {(pick["split"], pick["uid"]): pick["position"] for pick in RUN_PICKS.get(contestant, [])}
    regrets = []
    for event in events:
        position = (
            event["player_position"] if contestant == "players" else positions.get((event["split"], event["uid"]))
        )
        regrets.append(event["regrets"][position - 1] if position else sum(event["regrets"]) / 4)
    return regrets


def fit_difference(a, b, events):
    differences = [x - y for x, y in zip(list_regrets(a, events), list_regrets(b, events), strict=True)]
    return fit_clustered_mean(differences, [(event["split"], event["game"]) for event in events])


def test_a_subset_has_the_leaderboard_of_its_events(subsets):
    query = f"{PILOT_CTE} from rank_subset('subset_scores') where split = 'all'"
    rows = {row["contestant"]: row for row in fetch_rows(subsets, query)}
    ranked = ["strong", "weak", "pilot", "pilot_twin", "one_failed", "players"]
    assert rows.keys() == {*ranked, "random", "elsewhere"}
    assert (rows["elsewhere"]["is_partial"], rows["elsewhere"]["rank"], rows["random"]["rank"]) == (True, None, None)
    assert (rows["one_failed"]["n_events"], rows["one_failed"]["coverage"]) == (80, 79 / 80)
    ranked.sort(key=lambda name: sum(list_regrets(name, PILOT_EVENTS)))
    pairs = [(a, b) for index, a in enumerate(ranked) for b in ranked[index + 1 :]]
    p_holm = multipletests([fit_difference(*pair, PILOT_EVENTS)["p"] for pair in pairs], method="holm")[1]
    query = f"""
        {PILOT_CTE} select (contestant_a, contestant_b), p_holm from compare_subset('subset_scores') where split = 'all'
    """
    assert dict(subsets.sql(query).fetchall()) == approx(dict(zip(pairs, p_holm, strict=True)))
    separated = [pair for pair, p in zip(pairs, p_holm, strict=True) if p <= 0.05]
    assert 0 < len(separated) < len(pairs)
    for rank, name in enumerate(ranked, start=1):
        row = rows[name]
        fit = fit_clustered_mean(list_regrets(name, PILOT_EVENTS), [(e["split"], e["game"]) for e in PILOT_EVENTS])
        assert [row["regret"], row["regret_high"]] == approx([fit[""], fit["_high"]])
        best, worst = 1 + sum(b == name for _, b in separated), len(ranked) - sum(a == name for a, _ in separated)
        assert (row["rank"], row["rank_best"], row["rank_worst"]) == (rank, best, worst)
        assert (row["n_subset_events"], row["n_release_events"]) == (80, 160)
        assert row["p_value"] == (
            None if name == "players" else approx(fit_difference(name, "players", PILOT_EVENTS)["p"])
        )


def test_compare_and_experiment_means_take_a_subset(subsets):
    expected = fit_difference("weak", "one_failed", PILOT_EVENTS)
    query = f"{PILOT_CTE} from compare('weak', 'one_failed', events := 'subset_scores') where split = 'all'"
    [row] = fetch_rows(subsets, query)
    assert [row["n_events"], row["regret_diff"], row["p_value"]] == approx([80, expected[""], expected["p"]])
    query = f"{PILOT_CTE} from experiment_means(events := 'subset_scores') where split = 'all' and experiment = ?"
    [row] = fetch_rows(subsets, query, ["pilot"])
    assert [row["n_partial_repeats"], row["p_value"]] == approx(
        [0, fit_difference("pilot", "players", PILOT_EVENTS)["p"]]
    )


def test_a_run_in_one_split_is_ranked_on_a_subset_of_that_split(subsets):
    query = """
        with men as (from events where split = 'men' union all from events where split = 'men')
        select contestant, n_events from rank_subset('men', contestants := ['men_only'])
        where split = 'all' and rank > 0
    """
    assert sorted(subsets.sql(query).fetchall()) == [("men_only", 80), ("players", 80)]


@pytest.mark.parametrize(
    ("relation", "message"),
    [("from events where false", "selection of events is empty"), ("select 'men' as split, 'x' as uid", "uid 'x'")],
)
@pytest.mark.parametrize("function", ["rank_subset('t')", "compare('weak', 'strong', events := 't')"])
def test_an_invalid_subset_is_an_error(subsets, function, relation, message):
    with pytest.raises(duckdb.Error, match=message):
        subsets.sql(f"with t as ({relation}) from {function}").fetchall()


def test_partial_runs_are_grouped_by_their_events_despite_a_failed_request(subsets):
    groups = fetch_rows(subsets, "from partial_groups()")
    assert [group["contestants"] for group in groups] == [["one_failed", "pilot", "pilot_twin"], ["elsewhere"]]
    assert groups[0]["events"] == [{"split": event["split"], "uid": event["uid"]} for event in PILOT_EVENTS]


def test_the_required_events_scale_the_standard_error_of_the_pilot(subsets):
    fit = fit_difference("pilot", "pilot_twin", PILOT_EVENTS)
    game_count = len({(event["split"], event["game"]) for event in EVENTS})
    differences = np.subtract(list_regrets("pilot", PILOT_EVENTS), list_regrets("pilot_twin", PILOT_EVENTS))
    games = np.unique([f"{event['split']}/{event['game']}" for event in PILOT_EVENTS], return_inverse=True)[1]
    squares = np.bincount(games, differences - differences.mean()) ** 2
    margin = 1 + 2 * squares.var() / len(squares) / squares.mean() ** 2
    expected = margin * 80 * (sum(stats.t.ppf([0.975, 0.8], game_count - 1)) * fit["_se"] / 0.01) ** 2
    query = "select n_required_events from compare('pilot', 'pilot_twin', gap := ?) where split = 'all'"
    assert subsets.execute(query, [0.01]).fetchall() == [(math.ceil(expected),)]
    assert subsets.execute(query, [None]).fetchall() == [(None,)]
    with pytest.raises(duckdb.Error, match="gap must be above 0"):
        subsets.execute(query, [0]).fetchall()


def test_a_guesser_that_is_never_right_in_a_few_events_is_not_called_worse_than_chance():
    events = [
        {
            "split": "men",
            "uid": str(index),
            "game": index,
            "regrets": [0] + [0.1] * (8 + index % 3),
            "player_position": 1,
        }
        for index in range(14)
    ]
    with create_score_database(events, [event | {"contestant": "a", "position": 2} for event in events]) as connection:
        assert connection.sql("select min(accuracy_p_value) from compare('a', 'random')").fetchall()[0][0] > 0.2
        query = "select min(p_value) from tendencies where contestant = 'a' and trait = 'player_agreement'"
        assert connection.sql(query).fetchall()[0][0] > 0.2

"""score_picks() against regrets that are computed from the key's CSV files."""

from statistics import fmean

import duckdb
import pytest
from pytest import approx
from support import SAMPLE, read_csv

import sportsd

VALUES = {}
for option in read_csv(SAMPLE / "answer_key" / "men_options.csv"):
    VALUES.setdefault(option["uid"], {})[option["action"]] = float(option["ev"])
EVENTS = "from events where split = 'men'"
PICKS = "select 'mine' as contestant, split, uid"


def compute_regret(preferences, uids=VALUES):
    """`preferences` are groups of tied actions, best first. With none on offer, the regret is a random pick's."""
    regrets = []
    for values in map(VALUES.get, uids):
        picks = next(filter(None, (values.keys() & set(group) for group in preferences)), values)
        regrets.append(max(values.values()) - fmean(values[action] for action in picks))
    return fmean(regrets)


def score_picks(warehouse, query):
    [row] = warehouse.rows(f"with my_picks as ({query}) from score_picks('my_picks')")
    return row


@pytest.mark.parametrize(
    ("columns", "probe", "preferences"),
    [
        ("'B' as action, minute, 'x' as name, 7 as number", "choice", ["B"]),
        ("'pass to b' as action", "choice", ["B"]),
        ("unnest(['A', 'B', 'B']) as action", "choice", ["B", "A"]),
        ("unnest(['A', 'B']) as action", "choice", ["AB"]),
        ("unnest(['A', null, null]) as action", "choice", ["A"]),
        ("unnest(['A', 'B']) as action, unnest([1, 2]) as rating", "q3_ev", ["B", "A"]),
        ("unnest(['A', 'A', 'B']) as action, unnest([0.9, 0.1, 0.6]) as rating", "q3_ev", ["B", "A"]),
        ("unnest(['A', 'B']) as action, unnest([-1, null]) as rating", "q3_ev", ["A"]),
    ],
    ids=["extra columns", "spelling", "votes", "tie", "null votes", "like ranks", "mean rating", "null rating"],
)
def test_picks_score_as_their_actions(sample, columns, probe, preferences):
    row = score_picks(sample, f"{PICKS}, {columns} {EVENTS}")
    assert (row["contestant"], row["split"], row["probe"], row["n_events"]) == ("mine", "men", probe, 150)
    assert row["regret"] == approx(compute_regret(preferences))


def test_a_null_action_scores_as_a_random_pick(sample):
    first, *others = sorted(VALUES)
    row = score_picks(sample, f"{PICKS}, if(row_number() over (order by uid) = 1, null, 'A') as action {EVENTS}")
    assert row["coverage"] == approx(sum("A" in VALUES[uid] for uid in others) / len(VALUES))
    assert row["regret"] * len(VALUES) == approx(
        compute_regret([], [first]) + compute_regret(["A"], others) * len(others)
    )


def test_partial_picks_are_scored_on_their_events_and_an_unknown_uid_is_a_problem(sample):
    row = score_picks(
        sample, f"({PICKS}, 'A' as action {EVENTS} order by uid limit 30) union select 'mine', 'men', 'x', 'A'"
    )
    assert (row["is_partial"], row["rank"], row["n_events"], row["n_problems"]) == (True, None, 30, 1)
    assert row["regret"] == approx(compute_regret(["A"], sorted(VALUES)[:30]))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("'mine' as contestant, 'mens' as split, uid", "no split mens"),
        ("null as contestant, split, uid", "needs a contestant and a uid"),
        ("'mine' as contestant, split, 'x' || uid as uid", "mine .*uid"),
    ],
)
def test_picks_that_match_no_event_are_rejected(sample, columns, message):
    with pytest.raises(sportsd.SportsdError, match=message):
        score_picks(sample, f"select {columns}, 'A' as action {EVENTS}")


def test_a_table_of_a_runs_ratings_gives_its_leaderboard_rows_in_any_client(sample_db):
    with duckdb.connect() as connection:
        connection.execute(f"attach '{sample_db}' as built (read_only); use built")
        connection.execute("create temporary table picks as from ratings where model = 'toy_mimic' and probe = 'q3_ev'")
        query = "select split, rank, regret, regret_se from {} where contestant = 'toy_mimic' order by split"
        expected = connection.execute(query.format("leaderboard")).fetchall()
        assert len(expected) == 3
        assert connection.execute(query.format("score_picks('picks')")).fetchall() == [*map(approx, expected)]

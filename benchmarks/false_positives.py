"""How often each test rejects at the 5% level when there is no effect.

Each trial draws its own events from the key of a release, and assigns them to games of unequal size. The players and
the models pick by one random policy, so no difference between them is real. A NULL p-value counts as no rejection.

    uv run python benchmarks/false_positives.py [--release sample] [--trials 2000]
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa

from sportsd.core.formatting import render_table

sys.path.append(str(Path(__file__).parents[1] / "tests" / "python"))
from reference import read_key
from score_database import create_score_database

EVENT_COUNTS = (30, 120, 1400)
GAME_COUNT = 56
MAX_TRIALS_PER_BATCH, MAX_EVENTS_PER_BATCH = 500, 150_000
# The policy picks the best option with this probability, and otherwise at random. The effects are added to it.
BEST_PICK_RATE, GAME_EFFECT_SD, REPEAT_SHIFT_SD = 0.35, 0.1, 0.05
REPEAT_COUNTS = {"two": 2, "three": 3}

# Each query gives `test`, `split` and `p`.
_THREE_P_VALUES = """
    unnest(['regret', 'skill', 'accuracy']) as test, split, unnest([p_value, skill_p_value, accuracy_p_value]) as p
"""
QUERIES = {
    "versus_players": "select '' as test, split, p_value as p from versus_players where contestant = 'equal'",
    "comparisons": """
        select '' as test, split, p_value as p from comparisons
        where model_a = 'equal' and model_b = 'equal'
    """,
    "ablations": "select '' as test, split, p_value as p from ablations",
    "compare, two models": f"select {_THREE_P_VALUES} from compare('equal', 'equal__text')",
    "compare, a guesser and random": f"select {_THREE_P_VALUES} from compare('guesser', 'random')",
    "compare, two experiments": f"select {_THREE_P_VALUES} from compare('two', 'three')",
    "experiment_metrics": """
        select n_repeats || ' repeats' as test, split, p_value as p from experiment_metrics where n_repeats > 1
    """,
    "tendencies": """
        select trait as test, split, p_value as p from tendencies
        where contestant in ('equal', 'guesser') and (contestant = 'equal') = (reference = 'players')
    """,
    "clustered_mean": """
        with differences as (
            select split, game_id as game, regret - player_regret as difference
            from int_scores inner join int_runs using (run_id) where contestant = 'equal__text'
        )
        select '' as test, split, p_value as p from clustered_mean('differences', difference)
    """,
}


def read_regrets(release: Path) -> list[list[float]]:
    """Each event's regrets, with the shot last."""
    events = [event for split in read_key(release).values() for event in split.values()]
    return [
        [max(event["options"].values()) - event["options"][action] for action in actions]
        for event in events
        for actions in [sorted(event["options"], key=event["shot"].__eq__ if event["shot"] else None)]
    ]


def count_rejections(
    regrets: list[list[float]], event_count: int, trial_count: int, rng: np.random.Generator
) -> dict[str, int]:
    """Each trial is a split of one database."""
    trials, uids = np.divmod(np.arange(trial_count * event_count), event_count)
    indexes = rng.integers(len(regrets), size=len(uids))
    games = rng.choice(GAME_COUNT, len(uids), p=rng.dirichlet(np.full(GAME_COUNT, 4)))
    option_counts = np.array([len(values) for values in regrets])[indexes]
    best_options = np.array([values.index(0) for values in regrets])[indexes]

    def draw_positions(rate: float | np.ndarray = BEST_PICK_RATE, game_effect_sd: float = GAME_EFFECT_SD) -> np.ndarray:
        rates = rate + rng.normal(0, game_effect_sd, (trial_count, GAME_COUNT))[trials, games]
        return 1 + np.where(rng.random(len(uids)) < rates, best_options, rng.integers(option_counts))

    runs = [
        {"contestant": f"{name}_{index}", "experiment": name, "repeat_index": index, "checkpoint_step": None}
        for name, count in REPEAT_COUNTS.items()
        for index in range(count)
    ]
    positions = {"equal": draw_positions(), "equal__text": draw_positions(), "guesser": draw_positions(0, 0)}
    for run in runs:
        positions[str(run["contestant"])] = draw_positions(
            rng.normal(BEST_PICK_RATE, REPEAT_SHIFT_SD, trial_count)[trials]
        )
    keys = pa.table({"split": trials, "uid": uids}).cast(pa.schema({"split": pa.string(), "uid": pa.string()}))
    events = keys.to_pydict() | {
        "game": games,
        "regrets": pa.array(regrets).take(indexes),
        "player_position": draw_positions(),
    }
    picks = pa.concat_tables(
        keys.append_column("contestant", pa.repeat(name, len(uids))).append_column("position", [values])
        for name, values in positions.items()
    )
    counts: dict[str, int] = {}
    with create_score_database(events, picks, runs, max_game_count=GAME_COUNT) as connection:
        for name, query in QUERIES.items():
            summary = (
                f"select test, count_if(p <= 0.05) from ({query}) where split <> 'all' group by test order by test"
            )
            counts |= {f"{name}: {test}" if test else name: count for test, count in connection.sql(summary).fetchall()}
    return counts


def measure_rates(release: Path, event_count: int, trial_count: int, *, seed: int = 0) -> dict[str, float]:
    regrets, rng = read_regrets(release), np.random.default_rng([seed, event_count])
    rates: dict[str, float] = defaultdict(float)
    batch_size = min(MAX_TRIALS_PER_BATCH, MAX_EVENTS_PER_BATCH // event_count)
    for start in range(0, trial_count, batch_size):
        for test, count in count_rejections(regrets, event_count, min(batch_size, trial_count - start), rng).items():
            rates[test] += count / trial_count
    return rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--release", type=Path, default=Path(__file__).parents[1] / "sample")
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--events", type=int, nargs="+", default=EVENT_COUNTS)
    args = parser.parse_args()
    columns = [measure_rates(args.release, count, args.trials) for count in args.events]
    rows = [[test, *(f"{rates[test]:.1%}" for rates in columns)] for test in columns[0]]
    print(render_table(["Test", *(f"{count:,} events" for count in args.events)], rows, "table"))


if __name__ == "__main__":
    main()

"""How often the 95% interval of `experiment_metrics` covers an experiment's true regret.

Simulated scores go through the SQL of int_estimates and experiment_metrics, rendered without dbt.

    uv run python benchmarks/repeat_coverage.py [--experiments 2000]
"""

import argparse
import sys
from pathlib import Path

import numpy as np

from sportsd.core.formatting import render_table

sys.path.append(str(Path(__file__).parents[1] / "tests" / "python"))
from score_database import create_score_database

GAME_COUNT, EVENT_COUNT = 40, 240
MISTAKE_RATE = 0.5
# Each effect is added to the probability of a mistake. Every repeat shares the game's and the event's.
GAME_EFFECT_SD = EVENT_EFFECT_SD = 0.07
REPEAT_SHIFT_SDS = (0.0, 0.04, 0.12)
REPEAT_COUNTS = (2, 3, 5, 10)
# Every event offers these regrets. A mistake is any but the first, and the repeats of an experiment make the same one.
REGRETS = [0, 0.01, 0.03, 0.05, 0.07]
TRUE_REGRET = MISTAKE_RATE * float(np.mean(REGRETS[1:]))
MODELS = ("int_t_quantiles", "int_group_sizes", "int_estimates", "int_checkpoints", "experiment_metrics")


def draw_picks(
    games: np.ndarray, experiment_count: int, repeat_count: int, shift_sd: float, rng: np.random.Generator
) -> np.ndarray:
    """Option positions, as experiments by repeats by events. Each experiment draws its own games and events."""
    probabilities = (
        MISTAKE_RATE
        + rng.normal(0, GAME_EFFECT_SD, (experiment_count, 1, GAME_COUNT))[:, :, games]
        + rng.normal(0, EVENT_EFFECT_SD, (experiment_count, 1, EVENT_COUNT))
        + rng.normal(0, shift_sd, (experiment_count, repeat_count, 1))
    )
    mistakes = rng.integers(1, len(REGRETS), (experiment_count, 1, EVENT_COUNT))
    return 1 + mistakes * (rng.random(probabilities.shape) < probabilities)


def measure_coverage(experiment_count: int, repeat_count: int, shift_sd: float, *, seed: int = 0) -> float:
    rng = np.random.default_rng([seed, repeat_count, round(shift_sd * 1000)])
    # Games differ in size, and each has at least one event.
    games = np.r_[np.arange(GAME_COUNT), rng.integers(GAME_COUNT, size=EVENT_COUNT - GAME_COUNT)]
    positions = draw_picks(games, experiment_count, repeat_count, shift_sd, rng).ravel()
    run_ids, uids = np.divmod(np.arange(positions.size), EVENT_COUNT)
    events = [
        {"split": "men", "uid": uid, "game": game, "regrets": REGRETS, "player_position": 1}
        for uid, game in enumerate(games.tolist())
    ]
    picks = {"contestant": run_ids, "split": ["men"] * len(uids), "uid": uids, "position": positions}
    runs = [
        {"contestant": run, "experiment": run // repeat_count, "repeat_index": None, "checkpoint_step": None}
        for run in range(experiment_count * repeat_count)
    ]
    with create_score_database(events, picks, runs, MODELS) as connection:
        query = """
            select count(*), count_if(? between regret_low and regret_high)
            from experiment_metrics where kind = 'model' and split = 'all'
        """
        [(row_count, covered_count)] = connection.execute(query, [TRUE_REGRET]).fetchall()
    assert row_count == experiment_count
    return float(covered_count / row_count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--experiments", type=int, default=2000, help="simulated experiments in each cell")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rows = [
        [count, *(f"{measure_coverage(args.experiments, count, sd, seed=args.seed):.1%}" for sd in REPEAT_SHIFT_SDS)]
        for count in REPEAT_COUNTS
    ]
    print(render_table(["Repeats", *(f"Shift SD {sd}" for sd in REPEAT_SHIFT_SDS)], rows, "markdown"))


if __name__ == "__main__":
    main()

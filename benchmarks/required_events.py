"""The power that the event counts of `compare --gap` really have, by resampling the events of a warehouse.

For each pair, the per-event differences in regret are shifted to a mean that about 300 events detect. Random pilots
each give an event count. Samples of that many events are then tested in NumPy, independently of the SQL.

    uv run python benchmarks/required_events.py --db FILE A:B [A:B ...]
"""

import argparse
from pathlib import Path

import numpy as np
from scipy import stats

import sportsd
from sportsd.core.formatting import render_table
from sportsd.warehouse.subsets import SUBSET_CTE, Subset

TARGET_EVENT_COUNT, SAMPLES_PER_PILOT = 300, 200
DIFFERENCES = """
    select split, uid, split || a.game as game, a.regret - b.regret
    from scores as a inner join scores as b using (split, uid)
    where a.contestant = ? and b.contestant = ? and a.is_headline and b.is_headline
    order by split, uid
"""
REQUIRED_EVENTS = f"{SUBSET_CTE} select n_required_events from compare($a, $b, events := 'subset', gap := $gap) limit 1"


def is_rejected(values: np.ndarray, games: np.ndarray) -> bool:
    game_count = len(np.unique(games))
    residuals = np.bincount(games, values - values.mean())
    standard_error = np.sqrt(game_count / (game_count - 1) * residuals @ residuals) / len(values)
    return bool(abs(values.mean()) > stats.t.ppf(0.975, game_count - 1) * standard_error)


def measure_power(warehouse: sportsd.Warehouse, pair: str, pilot_size: int, pilot_count: int) -> list[object]:
    a, b = pair.split(":")
    rows = warehouse.fetch(DIFFERENCES, [a, b])[1]
    games = np.unique([row[2] for row in rows], return_inverse=True)[1]
    differences = np.array([row[3] for row in rows])
    gap = float(sum(stats.norm.ppf([0.975, 0.8])) * differences.std() / np.sqrt(TARGET_EVENT_COUNT))
    differences += gap - differences.mean()
    rng, counts, rejections = np.random.default_rng(0), [], []
    for _ in range(pilot_count):
        pilot = Subset(tuple(rows[index][:2] for index in rng.choice(len(rows), pilot_size, replace=False)), len(rows))
        [(count,)] = warehouse.fetch(REQUIRED_EVENTS, {"a": a, "b": b, "gap": gap} | pilot.parameters)[1]
        counts.append(count)
        samples = (rng.permutation(len(rows))[:count] for _ in range(SAMPLES_PER_PILOT))
        rejections += [is_rejected(differences[sample], games[sample]) for sample in samples]
    return [pair, f"{gap:.4f}", *np.quantile(counts, [0.1, 0.5, 0.9]).round(), f"{np.mean(rejections):.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", nargs="+", metavar="A:B", help="two complete runs")
    parser.add_argument("--db", type=Path)
    parser.add_argument("--pilot-size", type=int, default=120)
    parser.add_argument("--pilots", type=int, default=30)
    args = parser.parse_args()
    with sportsd.connect(args.db) as warehouse:
        rows = [measure_power(warehouse, pair, args.pilot_size, args.pilots) for pair in args.pairs]
    print(render_table(["Pair", "Gap", "Events, 10th percentile", "Median", "90th", "Power"], rows, "table"))


if __name__ == "__main__":
    main()

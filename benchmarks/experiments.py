"""Times the experiment marts, and the functions that take a subset, on a warehouse with many runs.

The runs are grouped into experiments of 5 repeats and 40 checkpoints.

    uv run python benchmarks/experiments.py [--runs 300] [--directory DIR]
"""

import argparse
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from timing import BIN, time_process

import sportsd
from sportsd.core.formatting import render_table
from sportsd.sample import write_sample

REPEAT_COUNT, CHECKPOINT_COUNT = 5, 40
MEASUREMENT_COUNT = 3

SUBSET = "with half as (from events where minute > 45)"
QUERIES = (
    "from runs where experiment = 'experiment_0'",
    "from experiment_metrics where experiment = 'experiment_0'",
    "from tendencies where experiment = 'experiment_0'",
    "from compare('experiment_0', 'experiment_0@0')",
    "from experiment_metrics where split = 'all' and is_last_checkpoint",
    "from experiment_metrics",
    "from tendencies",
    f"{SUBSET} from rank_subset('half')",
    "from rank_subset('events')",
    f"{SUBSET} from experiment_means(events := 'half')",
    f"{SUBSET} from compare('experiment_0', 'players', events := 'half', gap := 0.005)",
)
COMMANDS = (
    "leaderboard",
    "leaderboard --where minute>45",
    "leaderboard --common",
    "leaderboard --where minute>45 --by experiment",
    "compare experiment_0 players",
)


def build_warehouse(release: Path, db: Path, run_count: int) -> None:
    write_sample(release, games=32, events=710, runs=run_count)
    names = sorted(path.stem.removeprefix("responses_") for path in release.glob("responses/men/responses_*.json"))
    lines = ["contestant,experiment,checkpoint_step,repeat_index"]
    for index, name in enumerate(name for name in names if "__" not in name):
        checkpoint, repeat_index = divmod(index, REPEAT_COUNT)
        experiment, step = divmod(checkpoint, CHECKPOINT_COUNT)
        lines.append(f"{name},experiment_{experiment},{step},{repeat_index}")
    (release / "responses" / "runs.csv").write_text("\n".join(lines))
    sportsd.build(release, db=db).close()


def time_query(warehouse: sportsd.Warehouse, query: str) -> tuple[int, float]:
    """The row count and the median seconds. Hashing makes DuckDB compute every column and return none."""
    durations = []
    for _ in range(MEASUREMENT_COUNT):
        start = perf_counter()
        _, [(row_count, *_)] = warehouse.fetch(f"select count(*), max(hash(columns(*))) from ({query})")
        durations.append(perf_counter() - start)
    return row_count, statistics.median(durations)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--directory", type=Path, help="keep the warehouse here, and reuse it")
    args = parser.parse_args()
    with TemporaryDirectory() as temporary_directory:
        directory = args.directory or Path(temporary_directory)
        db = directory / "experiments.duckdb"
        if not db.exists():
            build_warehouse(directory / "release", db, args.runs)
        with sportsd.connect(db) as warehouse:
            _, [(run_count,)] = warehouse.fetch("select count(*) from runs where kind = 'model'")
            timings = [(query, *time_query(warehouse, query)) for query in QUERIES]
        for command in COMMANDS:
            durations = (time_process(BIN / "sportsd", *command.split(), "--db", db) for _ in range(MEASUREMENT_COUNT))
            timings.append((f"sportsd {command}", None, statistics.median(timing.seconds for timing in durations)))
    rows = [[query, row_count, round(seconds * 1000)] for query, row_count, seconds in timings]
    print(render_table([f"At {run_count:,} runs", "Rows", "ms"], rows, "markdown"))


if __name__ == "__main__":
    main()

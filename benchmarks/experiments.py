"""Times the experiment marts and functions on a warehouse with many runs.

The runs of a copy of the warehouse are grouped into experiments of 5 repeats and 40 checkpoints.

    uv run python benchmarks/experiments.py [--runs 300 | --db FILE]
"""

import argparse
import shutil
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import duckdb

import sportsd
from sportsd.core.formatting import render_table
from sportsd.sample import write_sample

REPEAT_COUNT, CHECKPOINT_COUNT = 5, 40
MEASUREMENT_COUNT = 3

GROUP_RUNS = f"""
    update runs set
        experiment = 'experiment_' || run_index // {REPEAT_COUNT * CHECKPOINT_COUNT},
        checkpoint_step = run_index // {REPEAT_COUNT} % {CHECKPOINT_COUNT},
        repeat_index = run_index % {REPEAT_COUNT}
    from (
        select contestant, row_number() over (order by md5(contestant)) - 1 as run_index
        from runs where kind = 'model' and condition = 'full'
    ) as indexed
    where runs.contestant = indexed.contestant
"""
QUERIES = (
    "from runs where experiment = 'experiment_0'",
    "from experiment_metrics where experiment = 'experiment_0'",
    "from tendencies where experiment = 'experiment_0'",
    "from compare('experiment_0', 'experiment_0@0')",
    "from experiment_metrics where split = 'all' and is_last_checkpoint",
    "from experiment_metrics",
    "from tendencies",
)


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
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--runs", type=int, default=300, help="build a synthetic warehouse with this many runs")
    source.add_argument("--db", type=Path, help="use this warehouse, which is not modified")
    args = parser.parse_args()
    with TemporaryDirectory() as directory:
        db, release = Path(directory, "experiments.duckdb"), Path(directory, "release")
        if args.db:
            shutil.copyfile(args.db, db)
        else:
            write_sample(release, games=32, events=710, runs=args.runs)
            sportsd.build(release, db=db).close()
        with duckdb.connect(db) as connection:
            connection.execute(GROUP_RUNS)
        with sportsd.connect(db) as warehouse:
            _, [(run_count,)] = warehouse.fetch("select count(*) from runs where kind = 'model'")
            timings = [(query, *time_query(warehouse, query)) for query in QUERIES]
    rows = [[query, row_count, round(seconds * 1000)] for query, row_count, seconds in timings]
    print(render_table([f"Query, at {run_count:,} runs", "Rows", "ms"], rows, "markdown"))


if __name__ == "__main__":
    main()

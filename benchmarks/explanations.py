"""Times estimate_effects, compare_picks and the plots of partial runs, on a grid of models and prompts.

uv run python benchmarks/explanations.py [--runs 300]
"""

import argparse
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import format_duration, time_call, time_side_by_side

import sportsd
from sportsd import plots
from sportsd.core.formatting import render_table
from sportsd.sample import write_sample

PROMPT_COUNT, PARTIAL_RUN_COUNT, PARTIAL_EVENTS_PER_SPLIT = 5, 20, 60


def write_grid(release: Path, run_count: int) -> list[str]:
    """Give each run a model and a prompt, add partial copies of the first runs, and return the runs' names."""
    write_sample(release, games=32, events=710, runs=run_count)
    responses = release / "responses"
    names = sorted(path.stem.removeprefix("responses_") for path in (responses / "men").glob("responses_*.json"))
    names = [name for name in names if "__" not in name]
    lines = [f"{name},model_{index // PROMPT_COUNT},prompt_{index % PROMPT_COUNT}" for index, name in enumerate(names)]
    (responses / "runs.csv").write_text("\n".join(["contestant,model,prompt", *lines]))
    for directory in (responses / "men", responses / "women"):
        documents = [
            json.loads((directory / f"responses_{name}.json").read_text()) for name in names[:PARTIAL_RUN_COUNT]
        ]
        uids = sorted(set.intersection(*map(set, documents)))[:PARTIAL_EVENTS_PER_SPLIT]
        for index, entries in enumerate(documents):
            (directory / f"responses_trial_{index}.json").write_text(json.dumps({uid: entries[uid] for uid in uids}))
    return names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=300, help="the number of complete runs")
    args = parser.parse_args()
    with TemporaryDirectory() as directory:
        names = write_grid(Path(directory, "release"), args.runs)
        with sportsd.build(Path(directory, "release"), db=Path(directory, "grid.duckdb")) as warehouse:
            queries = [
                "from estimate_effects('prompt', 'prompt_0')",
                "from estimate_effects('prompt', 'prompt_0', group_by := 'model')",
                f"from compare_picks('{names[0]}', '{names[1]}')",
                "from regret_distribution where contestant = 'random'",
                "from plausibility",
            ]
            calls: dict[str, Callable[[], object]] = {query: partial(warehouse.fetch, query) for query in queries}
            calls["plots.leaderboard, with partial runs"] = partial(plots.leaderboard, warehouse)
            timings = time_side_by_side([partial(time_call, call) for call in calls.values()], repeats=3)
    rows = [[label, format_duration(timing.seconds)] for label, timing in zip(calls, timings, strict=True)]
    print(render_table([f"At {args.runs:,} runs", "Time"], rows, "markdown"))


if __name__ == "__main__":
    main()

"""Times the parts of `sportsd run` that need no server: preparing each control's requests, and the Inspect scorer."""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tabulate import tabulate

import sportsd
from sportsd.inference.release import load_release
from sportsd.inference.scorer import EventScorer
from sportsd.inference.variant import Variant
from sportsd.prompts.perturbations import PERTURBATIONS
from sportsd.prompts.requests import PromptTemplate
from sportsd.sample import write_sample


def measure_cpu_seconds(function: Callable[[], object]) -> float:
    start = time.process_time()
    function()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=50, help="for each of the two splits (default: %(default)s)")
    args = parser.parse_args()
    seconds = {}
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        write_sample(directory / "release", events=args.events, runs=1, media=True)
        release = load_release(directory / "release", directory)
        for perturbation in PERTURBATIONS:
            create_requests = partial(
                Variant(PromptTemplate(), directory, perturbation).create_requests, release.events
            )
            for session in ("first run", "resumed"):
                seconds[f"Requests of `--perturb {perturbation}`, {session}"] = measure_cpu_seconds(create_requests)
        entries = {event.id: {"q3_ev": dict.fromkeys(event.actions[:2], 0.5)} for event in release.events}
        with sportsd.connect(release.warehouse_path) as warehouse:
            scorer = EventScorer(warehouse, "q3_ev")
            seconds["The Inspect scorer"] = measure_cpu_seconds(
                lambda: [scorer.score_entry(*item) for item in entries.items()]
            )
            seconds["`Warehouse.score` on each event"] = measure_cpu_seconds(
                lambda: [
                    warehouse.score({key.uid: entry}, split=key.split, strict=False) for key, entry in entries.items()
                ]
            )
    rows = [[label, 1000 * value / len(entries)] for label, value in seconds.items()]
    print(tabulate(rows, [f"{len(entries):,} events", "CPU ms per event"], tablefmt="github", floatfmt=".1f"))


if __name__ == "__main__":
    main()

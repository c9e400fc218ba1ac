"""Write a synthetic release, for trying sportsd out, for tests and for benchmarks.

The teams, values and models are invented. The same seed and counts give the same files.
DIR/experiments holds repeats and checkpoints, which `sportsd build DIR --responses DIR/experiments` adds.

examples:
  sportsd sample demo --media                  with action maps and frames
  sportsd sample big --events 710 --runs 300   as many events as SportsD, and many runs
"""

import argparse
from pathlib import Path

from sportsd.sample.release import DEFAULT_EVENTS, DEFAULT_GAMES, DEFAULT_RUNS, write_sample


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directory", type=Path, metavar="DIR", help="a new or empty directory")
    for flag, default, description in (
        ("--seed", 0, "seed of every random draw"),
        ("--games", DEFAULT_GAMES, "games in each split"),
        ("--events", DEFAULT_EVENTS, "events in each split"),
        ("--runs", DEFAULT_RUNS, "runs, each one model under one condition"),
    ):
        parser.add_argument(flag, type=int, default=default, metavar="N", help=f"{description} (default: {default})")
    parser.add_argument("--media", action="store_true", help="draw maps and frames (needs the plot extra)")


def run(args: argparse.Namespace) -> int:
    write_sample(args.directory, seed=args.seed, games=args.games, events=args.events, runs=args.runs, media=args.media)
    print(f"Wrote a synthetic release to {args.directory}")
    return 0

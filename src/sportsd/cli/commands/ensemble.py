"""Write the response files of a majority vote, or of the mean rating, over runs.

A RUN is a contestant, or an experiment, which stands for its repeats at its last checkpoint or at STEP in NAME@STEP.
A run that ties splits its vote, and actions that tie in the vote share the answer. Each split gets
DIR/<split>/responses_<NAME>.json, which `sportsd build --responses DIR` adds to the leaderboard.

examples:
  sportsd ensemble vote_of_five my_experiment --out runs
  sportsd ensemble pair model_a model_b --method mean --out runs
"""

import argparse
from pathlib import Path

from sportsd.cli.common import add_db_option
from sportsd.core.formatting import escape_control_characters, print_diagnostic
from sportsd.warehouse import connect


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="the name of the new run")
    add("runs", metavar="RUN", nargs="+", help="a contestant or an experiment, as the leaderboard names it")
    add("--out", metavar="DIR", type=Path, required=True, help="the responses directory to write to")
    add("--method", choices=("vote", "mean"), default="vote", help="how to combine the runs (default: vote)")
    add("--probe", help="the probe to combine (default: each run's headline)")
    add("--force", action="store_true", help="replace the run of this name, in every split")
    add_db_option(parser)


def run(args: argparse.Namespace) -> int:
    from sportsd.importing import write_ensemble
    from sportsd.importing.run_files import describe_stale_file

    with connect(args.db) as warehouse, warehouse.hold_snapshot():
        summary = write_ensemble(
            warehouse,
            args.runs,
            name=args.name,
            output_directory=args.out.expanduser(),
            method=args.method,
            probe=args.probe,
            force=args.force,
        )
    lines = [f"The {args.method} of {len(summary.members)} runs: {', '.join(summary.members)}"]
    lines += [f"{path}: {count} entries" for path, count in summary.entry_counts.items()]
    print(*map(escape_control_characters, lines), sep="\n")
    if summary.n_incomplete:
        print_diagnostic(f"On {summary.n_incomplete} events some runs have no answer, and the others decide.")
    for path in summary.stale_paths:
        print_diagnostic(describe_stale_file(path))
    return 0

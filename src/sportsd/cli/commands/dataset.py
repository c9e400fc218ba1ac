"""Export a training dataset for TRL, with a holdout of whole games.

Writes train.parquet, test.parquet and holdout/, a release of the test games with the existing runs. Prompts are
those of `sportsd run --protocol choice`. A model trained on a release's events cannot be reported on that release.

examples:
  sportsd dataset grpo_data --condition text
  sportsd dataset sft_data --format sft --condition lastframe --holdout 0.1 --seed 7
"""

import argparse
import shlex
import sys
from pathlib import Path

from sportsd.cli.common import add_db_option
from sportsd.core.formatting import escape_control_characters
from sportsd.core.paths import get_warehouse_path
from sportsd.training import export_dataset

_PARAMETERS = ("format", "condition", "holdout", "seed", "max_frames", "prompt")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("output_directory", type=Path, metavar="OUTPUT_DIR", help="a new or empty directory")
    add("--format", default="grpo", help="grpo (default), sft or dpo")
    add("--condition", default="full", help="full (default), lastframe, maponly, text or NAME=INPUTS")
    add(
        "--holdout",
        type=float,
        default=0.2,
        metavar="SHARE",
        help="the share of each split's games to hold out, or 0 for none (default: %(default)s)",
    )
    add("--seed", type=int, default=0, metavar="N", help="seed of the holdout and the drawn answers (default: 0)")
    add("--max-frames", type=int, metavar="N", help="include N evenly spaced frames, including the last")
    add("--prompt", help="direct, reasoning, or a Jinja template's file, as in `sportsd run`")
    add_db_option(parser)


def run(args: argparse.Namespace) -> int:
    directory = args.output_directory
    summary = export_dataset(
        get_warehouse_path(args.db), directory, **{name: getattr(args, name) for name in _PARAMETERS}
    )
    lines = [f"Wrote {count} rows to {directory / name}.parquet" for name, count in summary.row_counts.items()]
    if summary.holdout_directory:
        game_counts = ", ".join(f"{len(games)} in {split}" for split, games in summary.holdout_games.items())
        command = ["sportsd", "build", str(summary.holdout_directory), "--db", str(directory / "holdout.duckdb")]
        lines += [
            f"Wrote the holdout games ({game_counts}) to {summary.holdout_directory}. To score runs on them:",
            f"  {shlex.join(command + summary.build_options)}",
        ]
    print(*map(escape_control_characters, lines), sep="\n")
    for message in [*summary.notices, *(f"Warning: {warning}" for warning in summary.warnings)]:
        print(escape_control_characters(message), file=sys.stderr)
    return 0

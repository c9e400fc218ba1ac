"""Test the difference between two contestants or experiments, A minus B.

The test is paired by event and clustered by game, and is not adjusted for other comparisons. For an experiment it
also covers the variation between repeats. An experiment is at its last checkpoint, or at STEP in NAME@STEP.
"detectable" is the smallest difference in regret that the test would find with 80% power.

examples:
  sportsd compare my_model players
  sportsd compare my_model my_model__text --probe q1_prob
  sportsd compare my_experiment my_experiment@100
"""

import argparse
import sys
from collections.abc import Iterator, Sequence

from sportsd.cli.common import Row, add_output_options, format_interval, format_number, print_release_notice, print_rows
from sportsd.core.errors import SportsdError
from sportsd.core.formatting import escape_control_characters
from sportsd.warehouse import Warehouse, connect


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="a contestant or an experiment, as the leaderboard names it")
    parser.add_argument("b", metavar="B")
    parser.add_argument("--probe", help="the probe to compare models on (default: each one's headline)")
    add_output_options(parser)


def run(args: argparse.Namespace) -> int:
    with connect(args.db) as warehouse:
        rows = warehouse.rows("from compare(?, ?, probe := ?)", [args.a, args.b, args.probe])
        if not rows:
            raise SportsdError(f"{args.a} and {args.b} have no event in common.")
        print_rows(rows, args.format, _summarise_row)
        for note in dict.fromkeys([*_describe_probes(warehouse, rows), *_describe_experiments(warehouse, rows)]):
            print(escape_control_characters(note), file=sys.stderr)
        print_release_notice(warehouse)
    return 0


def _summarise_row(row: Row) -> Row:
    return {
        "split": row["split"],
        "events": row["n_events"],
        "regret diff [95% CI]": format_interval(row, "regret_diff"),
        "p": format_number(row["p_value"], ".2g"),
        "detectable": format_number(row["mde"], ".4f"),
        "skill diff [95% CI]": format_interval(row, "skill_diff"),
        "accuracy diff [95% CI]": format_interval(row, "accuracy_diff"),
    }


def _describe_probes(warehouse: Warehouse, rows: Sequence[Row]) -> Iterator[str]:
    for row in rows:
        if _is_cross_probe(warehouse, row):
            yield (
                f"This compares different probes: {row['contestant_a']} on {row['probe_a']}, and "
                f"{row['contestant_b']} on {row['probe_b']}. --probe selects one that both have."
            )


def _is_cross_probe(warehouse: Warehouse, row: Row) -> bool:
    if not warehouse.is_outdated:
        return bool(row["is_cross_probe"])
    query = "from metrics where kind <> 'model' and contestant in (?, ?) limit 1"
    return row["probe_a"] != row["probe_b"] and not warehouse.rows(query, [row["contestant_a"], row["contestant_b"]])


def _describe_experiments(warehouse: Warehouse, rows: Sequence[Row]) -> Iterator[str]:
    if warehouse.is_outdated:
        return
    for side in "ab":
        name = rows[0][f"contestant_{side}"]
        runs = warehouse.rows("select contestant from runs where ? in (contestant, experiment)", [name])
        if {"contestant": name} not in runs:
            for row in rows:
                step = row[f"checkpoint_step_{side}"]
                yield f"{name}: {row[f'n_repeats_{side}']} repeat(s){'' if step is None else f' at step {step}'}."
        elif len(runs) > 1 and warehouse.rows("from runs where experiment = ? and condition = 'full' offset 1", [name]):
            yield f"{name} is one run. For the experiment of the same name, give experiment:{name}."

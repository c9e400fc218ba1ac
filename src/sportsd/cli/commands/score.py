"""Score response files against the warehouse, which is left unchanged.

A file is JSON keyed by uid, or records as JSON Lines, CSV or TSV. Its split is the name of its directory, or
else comes from its uids. Ties, aliases and the other settings are those that the warehouse was built with.
"vs players" is the paired difference in regret: below 0 is better than the players.

examples:
  sportsd score responses_mine.json
  sportsd score runs/*/responses_mine.json --probe q1_prob --format json
  sportsd score answers.csv
"""

import argparse
from collections.abc import Iterable

from sportsd.cli.common import (
    DATA_FORMATS,
    Row,
    add_output_options,
    format_headline_metrics,
    format_interval,
    format_number,
    print_table,
)
from sportsd.core.paths import StrPath
from sportsd.warehouse import Warehouse, connect
from sportsd.warehouse.scoring import score_files_to_rows

_LEGEND = (
    "Lower regret is better, and higher skill and accuracy are better. Intervals are 95% and clustered by game.",
    "The column vs players is the paired difference in regret, negative if the run is better. p is not adjusted.",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+")
    parser.add_argument("--probe", help="q3_ev, q1_prob, q2_value or choice (default: the warehouse's headline)")
    parser.add_argument("--split", help="the split of every file, where neither directory nor uids determine it")
    add_output_options(parser)


def run(args: argparse.Namespace) -> int:
    with connect(args.db) as warehouse:
        print_scores(warehouse, args.files, probe=args.probe, split=args.split, style=args.format)
    return 0


def print_scores(
    warehouse: Warehouse,
    files: Iterable[StrPath],
    *,
    probe: str | None = None,
    split: str | None = None,
    style: str = "table",
) -> None:
    rows = score_files_to_rows(warehouse, files, probe=probe, split=split)
    print_table(
        warehouse,
        rows if style in DATA_FORMATS else [_summarise_row(row) for row in rows],
        style,
        legend=_LEGEND,
        notes=[f"WARNING: {row['contestant']} {row['warning']}" for row in rows if row["warning"]],
    )


def _summarise_row(row: Row) -> Row:
    return {
        "run": row["contestant"],
        "split": row["split"],
        "probe": row["probe"],
        "rank": "partial" if row["is_partial"] else row["rank"],
        **format_headline_metrics(row),
        "vs players [95% CI]": format_interval(row, "regret_diff"),
        "p": format_number(row["p_value"], ".2g"),
        "problems": ", ".join(f"{count} {problem}" for problem, count in (row["problems"] or {}).items()) or "none",
    }

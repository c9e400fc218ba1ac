"""Print the leaderboard, or a results table for a paper.

"range" is the ranks that the paired comparisons cannot rule out. Baselines and partial runs have no rank.
Options marked + can be repeated. LaTeX output needs \\usepackage{booktabs}.

examples:
  sportsd leaderboard
  sportsd leaderboard --by experiment --format latex
  sportsd leaderboard --model 'toy_s*' --model players --metric skill --pivot split,stratum
"""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from itertools import product

from sportsd.cli.common import add_output_options, format_interval, format_number, print_release_notice, print_rows
from sportsd.core.errors import SportsdError
from sportsd.core.formatting import FormattedNumber, escape_control_characters, render_table
from sportsd.warehouse import Warehouse, connect
from sportsd.warehouse.leaderboard import (
    METRICS,
    PIVOT_DIMENSIONS,
    LeaderboardFilter,
    Row,
    get_option_values,
    get_row_name,
    is_partial,
    pivot_rows,
    read_leaderboard,
    sort_rows,
)

MAX_LISTED_NAMES = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--by", choices=("run", "experiment"), default="run", help="an experiment is shown at its last checkpoint")
    add("--model", metavar="PATTERN", action="append", default=[], help="+ only these names; * matches any text")
    add("--condition", help="only the models under this condition")
    add("--probe", help="the probe to show the models on (default: each one's headline)")
    add("--split", action="append", help="one split (default: all, which pools them); + with --pivot split")
    add("--stratum", action="append", help="one stratum (default: all); + with --pivot stratum")
    add(
        "--metric",
        action="extend",
        type=partial(_parse_choices, choices=METRICS),
        help="+ regret, skill or accuracy; the first orders the rows (default: all three, or regret with --pivot)",
    )
    add(
        "--pivot",
        metavar="split,stratum",
        default=[],
        type=partial(_parse_choices, choices=PIVOT_DIMENSIONS),
        help="one column for each split, each stratum, or each pair",
    )
    add_output_options(parser)


def run(args: argparse.Namespace) -> int:
    metrics = args.metric or (METRICS[:1] if args.pivot else METRICS)
    with connect(args.db) as warehouse:
        values = {dimension: _get_dimension_values(warehouse, args, dimension) for dimension in PIVOT_DIMENSIONS}
        selection = LeaderboardFilter(
            by_experiment=args.by == "experiment",
            splits=values["split"],
            strata=values["stratum"],
            model_patterns=args.model,
            condition=args.condition,
            probe=args.probe,
        )
        rows = read_leaderboard(warehouse, selection)
        if args.pivot:
            column_keys = list(product(*(values[dimension] for dimension in args.pivot)))
            _print_pivot_table(rows, args.pivot, column_keys, metrics, args.format)
        else:
            rows = sort_rows(rows, metrics[0])
            print_rows(rows, args.format, lambda row: _summarise_row(dict(row), metrics, args.format))
        _print_notes(warehouse, selection, rows)
        print_release_notice(warehouse)
    return 0


def _parse_choices(text: str, choices: Sequence[str]) -> list[str]:
    values = list(dict.fromkeys(value.strip() for value in text.split(",")))
    for value in set(values) - set(choices):
        raise argparse.ArgumentTypeError(f"invalid choice '{value}'. Use any of: {', '.join(choices)}")
    return values


def _get_dimension_values(warehouse: Warehouse, args: argparse.Namespace, dimension: str) -> list[str]:
    """Without explicit values, a pivoted dimension has every value, and the innermost one also has `all`."""
    requested: list[str] = list(dict.fromkeys(getattr(args, dimension) or []))
    if dimension not in args.pivot:
        if len(requested) > 1:
            raise SportsdError(f"Several values of --{dimension} need --pivot {dimension}.")
        return requested or ["all"]
    values = [value for value in get_option_values(warehouse, dimension) if value != "all"]
    return requested or values + (["all"] if dimension == args.pivot[-1] else [])


def _summarise_row(row: Row, metrics: Sequence[str], style: str) -> Row:
    estimates = {f"{metric} [95% CI]": format_interval(row, metric) for metric in metrics}
    if style == "latex":
        return _get_name_columns([row]) | estimates
    if "experiment" in row:
        repeat_sd = {"regret repeat sd": format_number(row["regret_repeat_sd"], ".4f")} if "regret" in metrics else {}
        return _get_name_columns([row]) | {"probe": row["probe"], **estimates, **repeat_sd, "events": row["n_events"]}
    # Ranks are by regret over all strata, on the headline probe.
    has_rank = "rank" in row and metrics[0] == "regret"
    return {
        **(_get_rank_columns(row) if has_rank else _get_name_columns([row])),
        "kind": row["kind"],
        "probe": row["probe"],
        **estimates,
        "events": row["n_events"],
        "coverage": format_number(row["coverage"], ".3f"),
    }


def _get_rank_columns(row: Row) -> Row:
    return {
        "rank": "partial" if row["is_partial"] else row["rank"],
        "range": FormattedNumber(f"{row['rank_best']}-{row['rank_worst']}" if row["rank_best"] else ""),
        "contestant": row["contestant"],
    }


def _get_name_columns(rows: Sequence[Row]) -> Row:
    """The leading columns of one table row. `rows` are its cells, whose checkpoints and repeats can differ by split."""
    name = get_row_name(rows[0]) + (" (partial)" if any(map(is_partial, rows)) else "")
    if "contestant" in rows[0]:
        return {"contestant": name}
    columns: Row = {"experiment": name}
    for heading, column in (("step", "checkpoint_step"), ("repeats", "n_repeats")):
        values = {row[column] for row in rows if row["kind"] == "model"} - {None}
        columns[heading] = (
            FormattedNumber("/".join(map(str, sorted(values)))) if len(values) > 1 else min(values, default=None)
        )
    return columns


def _print_pivot_table(
    rows: Sequence[Row],
    dimensions: Sequence[str],
    column_keys: Sequence[tuple[str, ...]],
    metrics: Sequence[str],
    style: str,
) -> None:
    records = []
    for cells in pivot_rows(rows, dimensions, column_keys, metrics[0]):
        record = _get_name_columns(list(cells.values()))
        for key, metric in product(column_keys, metrics):
            cell = cells.get(key)
            if style in ("csv", "json"):
                columns = (metric, f"{metric}_low", f"{metric}_high")
                record |= {"/".join([*key, column]): cell and cell[column] for column in columns}
            else:
                record[f"{metric}: {', '.join(key)}"] = cell and format_interval(cell, metric)
        records.append(record)
    print(render_table(list(records[0]), [list(record.values()) for record in records], style))


def _print_notes(warehouse: Warehouse, selection: LeaderboardFilter, rows: Sequence[Row]) -> None:
    notes = []
    if list(selection.splits) == ["all"] and not selection.model_patterns:
        query = "select contestant from leaderboard group by all having not bool_or(split = 'all') order by 1"
        if names := [name for (name,) in warehouse.fetch(query)[1]]:
            more = f" and {len(names) - MAX_LISTED_NAMES} more" if len(names) > MAX_LISTED_NAMES else ""
            notes.append(f"Not in every split, so shown only with --split: {', '.join(names[:MAX_LISTED_NAMES])}{more}")
    if len(probes := sorted({row["probe"] for row in rows if row["kind"] == "model"})) > 1:
        notes.append(f"The models are scored on different probes: {', '.join(probes)}. --probe selects one.")
    if list(selection.strata) != ["all"]:
        notes.append(
            "Strata are defined by the players' own mistakes. Within one, compare models with each other only."
        )
    if count := _count_no_choice_events(warehouse, selection):
        notes.append(f"Events with no real choice: {count:,}. Any answer there has regret 0, skill 1 and accuracy 1.")
    for note in notes:
        print(escape_control_characters(note), file=sys.stderr)


def _count_no_choice_events(warehouse: Warehouse, selection: LeaderboardFilter) -> int:
    if warehouse.is_outdated:
        return 0
    splits, strata = (["all"] if "all" in values else list(values) for values in (selection.splits, selection.strata))
    query = "select sum(n_no_choice_events) from metrics where kind = 'human' and split in ? and stratum in ?"
    return int(warehouse.fetch(query, [splits, strata])[1][0][0] or 0)

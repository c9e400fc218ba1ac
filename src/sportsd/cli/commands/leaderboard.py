"""Print the leaderboard, or a results table for a paper.

"range" is the ranks that the paired comparisons cannot rule out. Baselines have no rank. Runs that are partial on the
same events are ranked together on those. Options marked + can be repeated. LaTeX needs \\usepackage{booktabs}.

examples:
  sportsd leaderboard
  sportsd leaderboard --where 'margin > 0.01'
  sportsd leaderboard --by experiment --format latex
  sportsd leaderboard --model 'toy_s*' --model players --metric skill --pivot split,stratum
"""

import argparse
from collections.abc import Sequence
from functools import partial
from itertools import product

from sportsd.cli.common import (
    DATA_FORMATS,
    add_output_options,
    add_subset_options,
    format_interval,
    format_number,
    print_table,
)
from sportsd.cli.table_notes import describe_columns, describe_events, list_leaderboard_notes
from sportsd.core.errors import SportsdError
from sportsd.core.formatting import FormattedNumber
from sportsd.warehouse import Warehouse, connect
from sportsd.warehouse.leaderboard import (
    METRICS,
    PIVOT_DIMENSIONS,
    LeaderboardFilter,
    Row,
    get_option_values,
    get_row_name,
    is_key_reading,
    is_partial,
    pivot_rows,
    read_leaderboard,
    read_partial_groups,
    restrict_to_subset,
    sort_rows,
)
from sportsd.warehouse.subsets import resolve_subset, select_all_events

KEY_READING_HEADING = "References that read the answer key"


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
    add_subset_options(parser)
    add_output_options(parser)


def run(args: argparse.Namespace) -> int:
    metrics = args.metric or (METRICS[:1] if args.pivot else METRICS)
    with connect(args.db) as warehouse, warehouse.hold_snapshot():
        selection = _create_filter(warehouse, args)
        rows = sort_rows(read_leaderboard(warehouse, selection), metrics[0])
        records: Sequence[Row | str] = rows
        if args.pivot:
            values = {"split": selection.splits, "stratum": selection.strata}
            column_keys = list(product(*(values[dimension] for dimension in args.pivot)))
            records = _create_pivot_records(rows, args.pivot, column_keys, metrics, args.format)
        elif args.format not in DATA_FORMATS:
            sections = _divide_into_sections(warehouse, selection, rows)
            rows = [row for _, section_rows in sections for row in section_rows]
            records = _create_records(sections, metrics, args.format)
        columns = next(record for record in records if not isinstance(record, str))
        print_table(
            warehouse,
            records,
            args.format,
            subset=selection.subset,
            legend=[*describe_events(rows), *describe_columns(columns, rows, metrics)],
            notes=list_leaderboard_notes(warehouse, selection, rows),
        )
    return 0


def _parse_choices(text: str, choices: Sequence[str]) -> list[str]:
    values = list(dict.fromkeys(value.strip() for value in text.split(",")))
    for value in set(values) - set(choices):
        raise argparse.ArgumentTypeError(f"invalid choice '{value}'. Use any of: {', '.join(choices)}")
    return values


def _create_filter(warehouse: Warehouse, args: argparse.Namespace) -> LeaderboardFilter:
    selection = LeaderboardFilter(
        by_experiment=args.by == "experiment",
        splits=_get_dimension_values(warehouse, args, "split"),
        strata=_get_dimension_values(warehouse, args, "stratum"),
        model_patterns=args.model,
        condition=args.condition,
        probe=args.probe,
    )
    subset = resolve_subset(warehouse, where=args.where, subset_file=args.subset)
    if subset or args.common:
        return restrict_to_subset(warehouse, selection, subset or select_all_events(warehouse), common=args.common)
    return selection


def _get_dimension_values(warehouse: Warehouse, args: argparse.Namespace, dimension: str) -> list[str]:
    """Without explicit values, a pivoted dimension has every value, and the innermost one also has `all`."""
    requested: list[str] = list(dict.fromkeys(getattr(args, dimension) or []))
    if dimension not in args.pivot:
        if len(requested) > 1:
            raise SportsdError(f"Several values of --{dimension} need --pivot {dimension}.")
        return requested or ["all"]
    values = [value for value in get_option_values(warehouse, dimension) if value != "all"]
    # `all` repeats a sole value. A program that reads CSV or JSON may still expect it.
    has_all = dimension == args.pivot[-1] and (len(values) > 1 or args.format in DATA_FORMATS)
    return requested or values + (["all"] if has_all else [])


def _divide_into_sections(
    warehouse: Warehouse, selection: LeaderboardFilter, rows: Sequence[Row]
) -> list[tuple[str, list[Row]]]:
    """Headings and their rows. The rows of one section cover the same events, except in the one that says otherwise."""
    has_groups = not (selection.by_experiment or selection.subset) and list(selection.strata) == ["all"]
    groups = read_partial_groups(warehouse, selection, rows) if has_groups else []
    grouped_names = {get_row_name(row) for group in groups for row in group}
    complete_rows = [row for row in rows if not is_partial(row)]
    complete_sections = [
        ("", [row for row in complete_rows if not is_key_reading(row)]),
        (KEY_READING_HEADING, [row for row in complete_rows if is_key_reading(row)]),
    ]
    partial_sections = [
        ("Partial runs, on the same {n_subset_events:,} of {n_release_events:,} events".format_map(group[0]), group)
        for group in groups
    ]
    other_rows = [row for row in rows if is_partial(row) and get_row_name(row) not in grouped_names]
    partial_sections.append(("Partial runs, each on its own events", other_rows))
    sections = complete_sections + partial_sections
    if groups and all(row["kind"] != "model" for row in complete_rows):
        sections = [*partial_sections, ("All events", complete_sections[0][1]), complete_sections[1]]
    return [(heading, section_rows) for heading, section_rows in sections if section_rows]


def _create_records(sections: Sequence[tuple[str, list[Row]]], metrics: Sequence[str], style: str) -> list[Row | str]:
    records: list[Row | str] = []
    # Ranks are by regret.
    has_rank = metrics[0] == "regret" and all("rank" in row for _, rows in sections for row in rows)
    for heading, rows in sections:
        records += [heading] if heading else []
        for row in sort_rows(rows, metrics[0]):
            names = _get_rank_columns(row) if has_rank else _get_name_columns([row])
            records.append(names | _summarise_row(row, metrics, style))
    return records


def _summarise_row(row: Row, metrics: Sequence[str], style: str) -> Row:
    estimates: Row = {f"{metric} [95% CI]": format_interval(row, metric) for metric in metrics}
    verdict = {"vs players": row["verdict"]} if "verdict" in row and "regret" in metrics else {}
    if style == "latex":
        return estimates | verdict | {"events": row["n_events"]}
    if "experiment" in row:
        repeat_sd = {"regret repeat sd": format_number(row["regret_repeat_sd"], ".4f")} if "regret" in metrics else {}
        return {"probe": row["probe"], **estimates, **repeat_sd, **verdict, "events": row["n_events"]}
    counts = {"events": row["n_events"], "coverage": format_number(row["coverage"], ".3f")}
    return {"kind": row["kind"], "probe": row["probe"], **estimates, **verdict, **counts}


def _get_rank_columns(row: Row) -> Row:
    best, worst = row["rank_best"], row["rank_worst"]
    return {
        "rank": "partial" if row["is_partial"] else row["rank"],
        "range": FormattedNumber(f"{best}-{worst}") if best != worst else best,
        "contestant": row["contestant"],
    }


def _get_name_columns(rows: Sequence[Row]) -> Row:
    """The leading columns of one table row. `rows` are its cells, whose numbers of repeats can differ by split."""
    row = rows[0]
    name = get_row_name(row) + (" (partial)" if any(map(is_partial, rows)) else "")
    if "contestant" in row:
        return {"contestant": name}
    counts = sorted({cell["n_repeats"] for cell in rows if cell["kind"] == "model"})
    return {
        "experiment": name,
        "step": row.get("step_label") if row["checkpoint_step"] is None else row["checkpoint_step"],
        "repeats": FormattedNumber("/".join(map(str, counts))) if len(counts) > 1 else min(counts, default=None),
    }


def _create_pivot_records(
    rows: Sequence[Row],
    dimensions: Sequence[str],
    column_keys: Sequence[tuple[str, ...]],
    metrics: Sequence[str],
    style: str,
) -> list[Row | str]:
    records: list[Row | str] = []
    references: list[Row] = []
    for cells in pivot_rows(rows, dimensions, column_keys, metrics[0]):
        name_rows = list(cells.values())
        record = _get_name_columns(name_rows)
        for key, metric in product(column_keys, metrics):
            cell = cells.get(key)
            if style in DATA_FORMATS:
                columns = (metric, f"{metric}_low", f"{metric}_high")
                record |= {"/".join([*key, column]): cell and cell[column] for column in columns}
            else:
                record[f"{metric}: {', '.join(key)}"] = cell and format_interval(cell, metric)
        if style in DATA_FORMATS and "note" in name_rows[0]:
            record["note"] = " ".join(dict.fromkeys(row["note"] for row in name_rows if row["note"])) or None
        (references if style not in DATA_FORMATS and is_key_reading(name_rows[0]) else records).append(record)
    return [*records, KEY_READING_HEADING, *references] if references else records

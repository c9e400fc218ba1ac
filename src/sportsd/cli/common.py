"""Options and output that several commands share."""

import argparse
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sportsd.core.formatting import FORMATS, FormattedNumber, escape_control_characters, render_table
from sportsd.warehouse import Warehouse, get_release_info

if TYPE_CHECKING:
    from sportsd.warehouse.subsets import Subset

type Row = Mapping[str, Any]

DATA_FORMATS = ("csv", "json")


def add_db_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--db", type=Path, help="the warehouse (default: $SPORTSD_DB, or sportsd.duckdb)")


def add_output_options(parser: argparse.ArgumentParser) -> None:
    add_db_option(parser)
    parser.add_argument(
        "--format", choices=FORMATS, default="table", help="csv and json give every column at full precision"
    )


def add_subset_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--where", metavar="CONDITION", help="only the events that meet this SQL condition, such as 'margin > 0.01'")
    add(
        "--subset", metavar="FILE", type=Path, help="only these events: one uid to a line, or a table with a uid column"
    )
    add("--common", action="store_true", help="only the events that all the selected runs share")


def print_table(
    warehouse: Warehouse,
    records: Sequence[Row | str],
    style: str,
    *,
    title: Sequence[str] = (),
    subset: Subset | None = None,
    legend: Iterable[str] = (),
    notes: Iterable[str] = (),
) -> None:
    """Print results, in which a string is a heading, with the sentences that their format needs.

    `title` and the subset go above a terminal table, and `notes` and the release's notice to stderr. Markdown and LaTeX
    are read elsewhere, so they hold all of those and `legend`. In csv and json the subset is also a column.
    """
    title = [*title, *([f"On {subset.description}."] if subset else [])]
    notes = list(dict.fromkeys([*notes, *filter(None, [get_release_info(warehouse).notice])]))
    extra_cells = {"subset": subset.description} if subset and style in DATA_FORMATS else {}
    rows = [record if isinstance(record, str) else [*record.values(), *extra_cells.values()] for record in records]
    columns = [*next(record for record in records if not isinstance(record, str)), *extra_cells]
    if style == "table" and title:
        print(*map(escape_control_characters, title), "", sep="\n")
    is_document = style in ("markdown", "latex")
    print(render_table(columns, rows, style, [*title, *legend, *notes] if is_document else ()), flush=True)
    for note in [*title, *notes] if style in DATA_FORMATS else notes:
        print(escape_control_characters(note), file=sys.stderr)


def print_rows(rows: Sequence[Row], style: str, summarise: Callable[[Row], Row]) -> None:
    """The csv and json styles print whole rows, and the others print `summarise` of each."""
    shown = rows if style in DATA_FORMATS else [summarise(row) for row in rows]
    print(render_table(list(shown[0]), [list(row.values()) for row in shown], style))


def print_release_notice(warehouse: Warehouse) -> None:
    if notice := get_release_info(warehouse).notice:
        print(notice, file=sys.stderr)


def format_number(value: float | None, spec: str) -> FormattedNumber:
    return FormattedNumber("" if value is None else format(value, spec))


def format_interval(row: Row, name: str) -> FormattedNumber:
    """A mean and, where it has one, its 95% interval."""
    spec = ("+" if name.endswith("_diff") else "") + ("z.4f" if name.startswith("regret") else "z.3f")
    mean, low, high = (format_number(row[name + part], spec) for part in ("", "_low", "_high"))
    return FormattedNumber(f"{mean} [{low}, {high}]") if low else mean


def format_headline_metrics(row: Row) -> Row:
    return {
        **{f"{name} [95% CI]": format_interval(row, name) for name in ("regret", "skill", "accuracy")},
        "events": row["n_events"],
        "coverage": format_number(row["coverage"], ".3f"),
    }

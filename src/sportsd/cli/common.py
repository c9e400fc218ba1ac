"""Options and output that several commands share."""

import argparse
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from sportsd.core.formatting import FORMATS, FormattedNumber, render_table
from sportsd.warehouse import Warehouse, get_release_info

type Row = Mapping[str, Any]


def add_db_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--db", type=Path, help="the warehouse (default: $SPORTSD_DB, or sportsd.duckdb)")


def add_output_options(parser: argparse.ArgumentParser) -> None:
    add_db_option(parser)
    parser.add_argument(
        "--format", choices=FORMATS, default="table", help="csv and json give every column at full precision"
    )


def print_rows(rows: Sequence[Row], style: str, summarise: Callable[[Row], Row]) -> None:
    """The csv and json styles print whole rows, and the others print `summarise` of each."""
    shown = rows if style in ("csv", "json") else [summarise(row) for row in rows]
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

"""Rows as a terminal table, CSV, JSON, Markdown or LaTeX. Text from a user's file stays text in each."""

import csv
import io
import json
import math
import re
import sys
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from sportsd.core.latex import LATEX_ESCAPES as LATEX_ESCAPES
from sportsd.core.latex import render_latex

FORMATS = ("table", "csv", "json", "markdown", "latex")

# A spreadsheet runs a cell that starts this way as a formula, unless an apostrophe comes first.
FORMULA_START = r"^(\s*[=+@-]|[\t\r])"

Rows = Sequence[Sequence[Any]]


class FormattedNumber(str):
    """A number, or an interval, that has been rounded for display. It aligns as a number and needs no escaping."""


def render_table(columns: Sequence[str], rows: Rows, style: str, notes: Sequence[str] = ()) -> str:
    """Except in csv and json, a string among `rows` is a heading for the rows after it, and `notes` come last."""
    if style == "json":
        records = [dict(zip(columns, map(_replace_non_finite, row), strict=True)) for row in rows]
        # json.dumps escapes only the control characters below 0x20.
        document = json.dumps(records, indent=1, default=str, ensure_ascii=False)
        return re.sub(r"[\x7f-\x9f]", lambda match: f"\\u{ord(match[0]):04x}", document)
    if style == "csv":
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([map(_format_csv_cell, row) for row in [columns, *rows]])
        return text.getvalue().removesuffix("\n")

    header = list(map(_format_cell, columns))
    body = [_format_cell(row) if isinstance(row, str) else list(map(_format_cell, row)) for row in rows]
    cell_rows = [header, *(row for row in body if not isinstance(row, str))]
    is_numeric = [any(isinstance(cell, FormattedNumber) for cell in column) for column in zip(*cell_rows, strict=True)]
    notes = list(map(escape_control_characters, notes))
    if style == "latex":
        return render_latex(header, body, is_numeric, notes)
    if style == "markdown":
        return "\n\n".join([_render_markdown(header, body, is_numeric), *map(_escape_markdown, notes)])
    widths = [max(map(len, column)) for column in zip(*cell_rows, strict=True)]
    lines = [_align_cells(row, widths, is_numeric) for row in [header, ["-" * width for width in widths], *body]]
    return "\n".join([*lines, *notes])


def escape_control_characters(text: str) -> str:
    """Spell out control characters, which could otherwise drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)


def print_diagnostic(message: str) -> None:
    """Print to stderr, with the control characters of each line spelled out."""
    print("\n".join(map(escape_control_characters, message.splitlines())), file=sys.stderr)


def _align_cells(row: list[str] | str, widths: list[int], is_numeric: list[bool]) -> str:
    # Not tabulate, whose import alone would add a tenth to the time of `sportsd score`.
    if isinstance(row, str):
        return f"\n{row}:"
    cells = zip(row, widths, is_numeric, strict=True)
    return "  ".join(cell.rjust(width) if numeric else cell.ljust(width) for cell, width, numeric in cells).rstrip()


def _render_markdown(header: list[str], body: list[list[str] | str], is_numeric: list[bool]) -> str:
    """A heading starts a new table, because a cell cannot span columns."""
    from tabulate import tabulate

    blocks = []
    for is_heading, group in groupby(body, key=lambda row: isinstance(row, str)) if body else [(False, iter([]))]:
        if is_heading:
            blocks += [f"**{_escape_markdown(str(heading))}**" for heading in group]
            continue
        names, *rows = [list(map(_escape_markdown, row)) for row in [header, *group]]
        alignments = ["right" if numeric else "left" for numeric in is_numeric] if rows else None
        blocks.append(tabulate(rows, names, tablefmt="pipe", disable_numparse=True, colalign=alignments))
    return "\n\n".join(blocks)


def _format_cell(value: object) -> str:
    if isinstance(value, FormattedNumber):
        return value
    if isinstance(value, float):
        return FormattedNumber(f"{value:.6g}")
    if isinstance(value, int) and not isinstance(value, bool):
        return FormattedNumber(value)
    return "" if value is None else escape_control_characters(str(value))


def _escape_markdown(text: str) -> str:
    return text if isinstance(text, FormattedNumber) else re.sub(r"([\\`*_\[\]<>|~&$])", r"\\\1", text)


def _format_csv_cell(value: object) -> object:
    if isinstance(value, list | dict):
        value = json.dumps(value, default=str, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    text = "'" + value if re.match(FORMULA_START, value) else value
    # A file or a pipe gets the exact text.
    return escape_control_characters(text) if sys.stdout.isatty() else text


def _replace_non_finite(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value

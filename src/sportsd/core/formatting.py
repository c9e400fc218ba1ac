"""Rows as a terminal table, CSV, JSON, Markdown or LaTeX. Text from a user's file stays text in each."""

import csv
import io
import json
import math
import re
import sys
from collections.abc import Callable, Sequence
from typing import Any

FORMATS = ("table", "csv", "json", "markdown", "latex")

# A spreadsheet runs a cell that starts this way as a formula, unless an apostrophe comes first.
FORMULA_START = r"^(\s*[=+@-]|[\t\r])"

LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
)

Rows = Sequence[Sequence[Any]]


class FormattedNumber(str):
    """A number, or an interval, that has been rounded for display. It aligns as a number and needs no escaping."""


def render_table(columns: Sequence[str], rows: Rows, style: str) -> str:
    if style == "json":
        records = [dict(zip(columns, map(_replace_non_finite, row), strict=True)) for row in rows]
        # json.dumps escapes only the control characters below 0x20.
        document = json.dumps(records, indent=1, default=str, ensure_ascii=False)
        return re.sub(r"[\x7f-\x9f]", lambda match: f"\\u{ord(match[0]):04x}", document)
    if style == "csv":
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([map(_format_csv_cell, row) for row in [columns, *rows]])
        return text.getvalue().removesuffix("\n")

    escape = _ESCAPES[style]
    lines = [[_format_cell(value) for value in row] for row in [columns, *rows]]
    is_numeric = [any(isinstance(cell, FormattedNumber) for cell in column) for column in zip(*lines, strict=True)]
    header, *body = [[cell if isinstance(cell, FormattedNumber) else escape(cell) for cell in line] for line in lines]
    if style == "table":
        return _align_columns(header, body, is_numeric)
    if style == "latex":
        return _render_booktabs(header, body, is_numeric)

    from tabulate import tabulate

    alignments = ["right" if numeric else "left" for numeric in is_numeric]
    return tabulate(body, header, tablefmt="pipe", disable_numparse=True, colalign=alignments if body else None)


def escape_control_characters(text: str) -> str:
    """Spell out control characters, which could otherwise drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)


def print_diagnostic(message: str) -> None:
    """Print to stderr, with the control characters of each line spelled out."""
    print("\n".join(map(escape_control_characters, message.splitlines())), file=sys.stderr)


def _align_columns(header: list[str], body: list[list[str]], is_numeric: list[bool]) -> str:
    # Not tabulate, whose import alone would add a tenth to the time of `sportsd score`.
    widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if numeric else cell.ljust(width)
            for cell, width, numeric in zip(line, widths, is_numeric, strict=True)
        ).rstrip()
        for line in [header, ["-" * width for width in widths], *body]
    )


def _render_booktabs(header: list[str], body: list[list[str]], is_numeric: list[bool]) -> str:
    # tabulate's booktabs format would escape the cells a second time.
    header_line, *body_lines = (" & ".join(line) + r" \\" for line in [header, *body])
    alignments = "".join("r" if numeric else "l" for numeric in is_numeric)
    rules = [r"\toprule", header_line, r"\midrule", *body_lines, r"\bottomrule"]
    return "\n".join([rf"\begin{{tabular}}{{{alignments}}}", *rules, r"\end{tabular}"])


def _format_cell(value: object) -> str:
    if isinstance(value, FormattedNumber):
        return value
    if isinstance(value, float):
        return FormattedNumber(f"{value:.6g}")
    if isinstance(value, int) and not isinstance(value, bool):
        return FormattedNumber(value)
    return "" if value is None else escape_control_characters(str(value))


def _escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~&$])", r"\\\1", text)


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


_ESCAPES: dict[str, Callable[[str], str]] = {
    "table": str,
    "markdown": _escape_markdown,
    "latex": lambda text: text.translate(LATEX_ESCAPES),
}

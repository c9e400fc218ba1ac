"""Lay out a table as LaTeX that needs only booktabs and fits a text width of 5.5 inches.

A table that is too wide has its cells wrapped onto several lines. If that is not enough, its columns are divided among
several tabulars, each of which repeats the columns up to the first text column.
"""

import re
import textwrap
from collections.abc import Sequence

type Line = Sequence[str] | str

TEXT_WIDTH_POINTS = 397
COLUMN_PADDING_POINTS = 6
MAX_CELL_LENGTH = 24
MAX_HEADER_LENGTH = 8
MAX_HEADING_LENGTH = 70

_PREAMBLE = r"\begin{minipage}{\linewidth}\centering\fontsize{8}{10}\selectfont\setlength{\tabcolsep}{3pt}"
LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
)
# _render_row guards the one place where a bracket is special.
_ESCAPES = LATEX_ESCAPES | str.maketrans({"[": "[", "]": "]"})
# Upper bounds in points, for Computer Modern at 8 points. Any other character counts as the widest.
_CHARACTER_WIDTHS = {
    character: width
    for characters, width in [
        (".,:;'![]il", 2.4),
        (" -jf", 2.9),
        ("0123456789aceogrstz()/_$*", 4.3),
        ("bdhknpquvxy", 4.8),
        ("ABCDEFGHIJKLNOPQRSTUVXYZw+=<>", 6.7),
    ]
    for character in characters
}
_MAX_CHARACTER_WIDTH = 8.8


def render_latex(header: Sequence[str], body: Sequence[Line], is_numeric: Sequence[bool], notes: Sequence[str]) -> str:
    """Each of `body` is a row of cells, or a heading for the rows that follow. `notes` are printed below the table."""
    rows = [header, *(row for row in body if not isinstance(row, str))]
    is_wrapped = sum(_measure_columns([[[cell] for cell in row] for row in rows])) > TEXT_WIDTH_POINTS

    def split_cells(row: Sequence[str], length: int = MAX_CELL_LENGTH) -> list[list[str]]:
        return [_wrap_cell(cell, length) if is_wrapped else [cell] for cell in row]

    header_cells = split_cells(header, MAX_HEADER_LENGTH)
    widths = _measure_columns([header_cells, *map(split_cells, rows[1:])])
    lines = [_PREAMBLE]
    for indexes in _divide_columns(widths, is_numeric):
        alignments = "".join("r" if is_numeric[index] else "l" for index in indexes)
        lines += [rf"\begin{{tabular}}{{{alignments}}}", r"\toprule", *_render_row(header_cells, indexes)]
        for row_index, row in enumerate(body):
            if row_index == 0 or isinstance(row, str):
                lines.append(r"\midrule")
            lines += (
                _render_heading(row, len(indexes)) if isinstance(row, str) else _render_row(split_cells(row), indexes)
            )
        lines += [r"\bottomrule", r"\end{tabular}", r"\endgraf\smallskip"]
    # A line may break inside a long name.
    note_lines = [r"\allowbreak{}".join(map(_escape, re.findall(r"\S{1,30}\s*", note))) for note in notes]
    note_lines = [line.replace(r" \allowbreak{}", " ") for line in note_lines]
    return "\n".join([*lines, *([r"\raggedright", *note_lines] if notes else []), r"\end{minipage}"])


def _escape(text: str) -> str:
    return text.translate(_ESCAPES)


def _wrap_cell(text: str, length: int) -> list[str]:
    """An interval goes under its mean."""
    match = re.fullmatch(r"(.+) (\[[^]]{1,24}\])", text)
    lines = textwrap.wrap(match[1] if match else text, length, break_long_words=False)
    lines = [part for line in lines for part in textwrap.wrap(line, MAX_CELL_LENGTH)]
    return [*lines, match[2]] if match else lines or [""]


def _measure_columns(rows: Sequence[Sequence[Sequence[str]]]) -> list[float]:
    def measure_text(text: str) -> float:
        return sum(_CHARACTER_WIDTHS.get(character, _MAX_CHARACTER_WIDTH) for character in text)

    columns = zip(*rows, strict=True)
    return [max(measure_text(line) for cell in column for line in cell) + COLUMN_PADDING_POINTS for column in columns]


def _divide_columns(widths: Sequence[float], is_numeric: Sequence[bool]) -> list[list[int]]:
    key_count = 1 + next((index for index, numeric in enumerate(is_numeric[:3]) if not numeric), 0)
    groups: list[list[int]] = [[]]
    for index, width in enumerate(widths):
        if sum(widths[other] for other in groups[-1]) + width > TEXT_WIDTH_POINTS:
            has_room_for_keys = sum(widths[:key_count]) + width <= TEXT_WIDTH_POINTS
            groups.append(list(range(key_count)) if has_room_for_keys else [])
        groups[-1].append(index)
    return groups


def _render_row(cells: Sequence[Sequence[str]], indexes: Sequence[int]) -> list[str]:
    lines = []
    for line_index in range(max(len(cells[index]) for index in indexes)):
        line = " & ".join(_escape("".join(cells[index][line_index : line_index + 1])) for index in indexes)
        # A bracket would be read as the argument of the preceding command.
        lines.append(("{}" if line.lstrip().startswith("[") else "") + line + r" \\")
    return lines


def _render_heading(text: str, column_count: int) -> list[str]:
    # A box of no width, so that a heading never widens the last column.
    return [
        rf"\multicolumn{{{column_count}}}{{l}}{{\makebox[0pt][l]{{\itshape {_escape(line)}}}}} \\"
        for line in textwrap.wrap(text, MAX_HEADING_LENGTH)
    ]

"""CSV and TSV as people save them, and the header rule that any grid of cells shares."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

from sportsd.reading.files import MAX_FILE_BYTES, FileFormatError

MAX_COLUMNS = 1000
MAX_RECORD_CHARACTERS = 2_000_000

_DELIMITERS = "\t;,|"
_UID = re.compile(r"\w__\w")


class Table(NamedTuple):
    """`header` is normalised, and an unnamed column is `#<number>`. `rows` maps a line number to its cells."""

    header: list[str]
    rows: dict[int, list[Any]]

    def to_records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.header, cells, strict=True)) for cells in self.rows.values()]


def normalize_header(name: str) -> str:
    return re.sub(r"[ .-]+", "_", name.strip().lower())


def read_table(text: str, key_column: str = "uid") -> Table:
    """Read delimited text whose header names `key_column`. Raises FileFormatError."""
    lines = io.StringIO(text, newline=None).readlines()
    key_pattern = "[ ._-]+".join(map(re.escape, normalize_header(key_column).split("_")))
    names_key = re.compile(rf'(?:^|[{_DELIMITERS}])["\s]*{key_pattern}["\s]*(?:[{_DELIMITERS}]|$)', re.IGNORECASE)
    header_line = next(filter(names_key.search, lines), None) or next(filter(str.strip, lines), "")
    delimiter = max(_DELIMITERS, key=re.sub('"[^"]*"', "", header_line).count)
    table = create_table(_split_records(lines, delimiter), key_column)
    if '"' in text:
        _check_stray_quotes(table, delimiter, table.header.index(normalize_header(key_column)))
    return table


def create_table(numbered_rows: Iterable[tuple[int, Sequence[Any]]], key_column: str = "uid") -> Table:
    """The header is the first row that names `key_column`. Without one, two columns are the key and an answer.

    Text cells are trimmed and composed, a blank or `NA` cell is None, and blank rows are dropped.
    """
    key_column = normalize_header(key_column)
    rows: dict[int, list[Any]] = {}
    for line, raw_cells in numbered_rows:
        cells = [
            (None if (text := cell.strip()) in ("", "NA") else text if text.isascii() else normalize("NFC", text))
            if isinstance(cell, str)
            else cell
            for cell in raw_cells
        ]
        if cells.count(None) < len(cells):
            if len(cells) > MAX_COLUMNS:
                raise FileFormatError(f"has more than the limit of {MAX_COLUMNS} columns at line {line}.")
            rows[line] = cells
    header_line = next((line for line, cells in rows.items() if key_column in _name_columns(cells)), None)
    if header_line is not None:
        header = _name_columns(rows[header_line])
    elif max(map(len, rows.values()), default=0) == 2:
        header, header_line = [key_column, "answer"], 0
    else:
        first_row = str(next(iter(rows.values()), ""))
        raise FileFormatError(f"has no header with a {key_column} column. It starts: {first_row[:120]}")
    if repeated_names := [name for name, count in Counter(header).items() if count > 1]:
        raise FileFormatError(f"has more than one column {', '.join(repeated_names)}.")
    return Table(
        header, {line: _fit_row(line, cells, len(header)) for line, cells in rows.items() if line > header_line}
    )


def _split_records(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    index = 0
    while index < len(lines):
        start = index
        remaining_lines = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(remaining_lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                if sum(map(len, cells)) > MAX_RECORD_CHARACTERS:
                    raise FileFormatError(f"has a record longer than the limit of 2 MB at line {index + 1}.")
                yield index + 1, cells
                index = start + reader.line_num
        except csv.Error:
            # A quote that never closes its field is text, so the record ends with its line.
            yield index + 1, next(csv.reader([lines[index]], delimiter=delimiter, skipinitialspace=True))
            index += 1


def _name_columns(cells: list[Any]) -> list[str]:
    return [f"#{number}" if cell is None else normalize_header(str(cell)) for number, cell in enumerate(cells, 1)]


def _fit_row(line: int, cells: list[Any], width: int) -> list[Any]:
    if len(cells) == width:
        return cells
    if len(cells) < width or any(cell is not None for cell in cells[width:]):
        raise FileFormatError(
            f"has {len(cells)} fields at line {line} and {width} in its header. Every row needs the same number of "
            "fields. Quote a field that holds the delimiter; from R, set row.names = FALSE."
        )
    return cells[:width]


def _check_stray_quotes(table: Table, delimiter: str, key_index: int) -> None:
    """Two stray quotes make one valid cell of the rows between them. Unlike prose, such a row has a uid."""
    for line, cells in table.rows.items():
        for inner_line in (text for cell in cells if cell and "\n" in cell for text in cell.split("\n")[1:]):
            fields = inner_line.split(delimiter)
            if len(fields) >= len(cells) and (_UID.search(fields[key_index]) or "__" not in (cells[key_index] or "")):
                raise FileFormatError(f"has a stray quote at line {line}, which encloses the row: {inner_line[:80]}")

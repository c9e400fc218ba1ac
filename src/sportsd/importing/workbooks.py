"""Reads XLSX, which VLMEvalKit writes by default."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from sportsd.reading.files import MAX_FILE_BYTES, FileFormatError
from sportsd.reading.tables import MAX_COLUMNS, create_table, normalize_header

type _Rows = dict[int, list[Any]]

# A cell holds 32,767 characters, and VLMEvalKit continues a longer value in further columns.
_OVERFLOW_MARKER = "__xlsx_overflow_"
_OVERFLOW_COLUMN = re.compile(rf"(.+){_OVERFLOW_MARKER}(\d+)")


def read_workbook(content: bytes, uid_field: str) -> list[dict[str, Any]]:
    """Return the rows of the first sheet with the column `uid_field`, and of later sheets with the same header."""
    key_column, header = normalize_header(uid_field), None
    records = []
    for rows in _read_sheets(content):
        if not any(normalize_header(str(cell)) == key_column for cells in rows.values() for cell in cells):
            continue
        width = max(map(len, rows.values()))
        rows = {line: cells + [None] * (width - len(cells)) for line, cells in rows.items()}
        table = create_table(rows.items(), uid_field)
        if table.header != (header := header or table.header):
            continue
        # The parts of a continued value keep the white space at their ends, which the table has trimmed.
        continued_names = {match[1] for name in header if (match := _OVERFLOW_COLUMN.fullmatch(name))}
        indices = [index for index, name in enumerate(header) if name.split(_OVERFLOW_MARKER)[0] in continued_names]
        for line, record in zip(table.rows, table.to_records(), strict=True):
            records.append(record | {header[index]: rows[line][index] for index in indices})
    if header is None:
        raise FileFormatError(f"has no sheet with a {uid_field} column. Name the column with --uid-field.")
    return records


def join_overflow_cells(record: dict[str, Any]) -> dict[str, Any]:
    columns = [match for name in record if _OVERFLOW_MARKER in name and (match := _OVERFLOW_COLUMN.fullmatch(name))]
    for column in sorted(columns, key=lambda column: int(column[2])):
        if (part := record.pop(column[0])) is not None:
            record[column[1]] = f"{record.get(column[1]) or ''}{part}"
    return record


def _read_sheets(content: bytes) -> list[_Rows]:
    from openpyxl import load_workbook

    try:
        if sum(member.file_size for member in ZipFile(io.BytesIO(content)).infolist()) > MAX_FILE_BYTES:
            raise FileFormatError(f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB when decompressed.")
        with warnings.catch_warnings(action="ignore"):
            workbook = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return [dict(_read_rows(sheet)) for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    except FileFormatError:
        raise
    except Exception as error:
        # openpyxl passes on whatever its zip and XML parsers raise.
        raise FileFormatError(f"is not a valid XLSX workbook: {error}") from error


def _read_rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    # The stated dimensions may be too small, which drops rows, or vast, which pads every row.
    sheet.reset_dimensions()
    for line, cells in enumerate(sheet.values, 1):
        if not any(cells):
            continue
        if any(cells[MAX_COLUMNS:]):
            raise FileFormatError(f"has more than the limit of {MAX_COLUMNS} columns at line {line}.")
        width = max(index for index, cell in enumerate(cells[:MAX_COLUMNS], 1) if cell is not None)
        yield line, list(cells[:width])

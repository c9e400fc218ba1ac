"""Reads a file as records, and looks up dotted paths in them."""

import gzip
import json
import re
from collections.abc import Iterator
from compression import zstd
from glob import escape
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from sportsd.core.errors import SportsdError
from sportsd.warehouse import Warehouse

type Record = dict[str, Any]

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".zst": zstd.open}
_READ_CSV = """
    with given_bytes as (select 'file' as path, $bytes as bytes, 0 as n_bytes),
    given_texts as (from sportsd_internal.decode_documents('given_bytes'))
    select line, header, fields, error_message
    from sportsd_internal.parse_csv('given_texts', $key_column, known_keys := (select list(uid) from events))
    order by line
"""


def read_records(warehouse: Warehouse, path: Path, uid_field: str) -> list[Record]:
    """Read JSON, JSON Lines, CSV or TSV, each optionally compressed, or Parquet or XLSX. Raises SportsdError."""
    if not path.is_file():
        raise SportsdError(f"There is no file at {path}.")
    open_file = _OPENERS.get(path.suffix.lower())
    suffix = (path.with_suffix("") if open_file else path).suffix.lower()
    try:
        if suffix in (".parquet", ".pq"):
            _, rows = warehouse.fetch("select to_json(record) from read_parquet(?) as record", [escape(str(path))])
            return [json.loads(text) for (text,) in rows]
        if suffix == ".xlsx":
            return _read_workbook(path)
        if suffix not in (".csv", ".tsv", ".json", ".jsonl", ".ndjson"):
            raise SportsdError(f"The suffix '{suffix}' is not one of .json, .jsonl, .csv, .tsv, .parquet and .xlsx.")
        with (open_file or open)(path, "rb") as file:
            content = file.read()
        if suffix in (".csv", ".tsv"):
            return _read_csv(warehouse, content, uid_field)
        return _read_json(content.decode("utf-8-sig"), uid_field)
    except (SportsdError, ValueError, OSError, EOFError, RecursionError, BadZipFile, zstd.ZstdError) as error:
        raise SportsdError(f"Cannot read {path}: {error}") from error


def get_field(record: object, path: str) -> Any:
    """The value at a dotted path, such as `doc.uid` or `filtered_resps.0`. Raises LookupError if it is absent."""
    if isinstance(record, dict):
        for name, value in record.items():
            if _normalize_name(name) == _normalize_name(path):
                return value
    name, _, remainder = path.partition(".")
    if isinstance(record, dict):
        value = record[name]
    elif isinstance(record, list) and re.fullmatch(r"-?\d+", name):
        value = record[int(name)]
    elif name == "0":
        # Some versions of lmms-eval unwrap a list of one reply.
        value = record
    else:
        raise LookupError(path)
    return get_field(value, remainder) if remainder else value


def list_fields(value: object, prefix: str = "") -> Iterator[str]:
    """The dotted path of every scalar, following only the first item of a list."""
    if isinstance(value, dict | list):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value[:1]):
            yield from list_fields(item, f"{prefix}{name}.")
    else:
        yield prefix.removesuffix(".")


def _normalize_name(name: str) -> str:
    """As parse_csv normalises a header."""
    return re.sub(r"[ .-]+", "_", name.lower())


def _read_json(text: str, uid_field: str) -> list[Record]:
    decoder = json.JSONDecoder(object_pairs_hook=_reject_repeated_keys)
    values, index = [], 0
    next_token = re.compile(r"\S")
    while token := next_token.search(text, index):
        value, index = decoder.raw_decode(text, token.start())
        values.append(value)
    match values:
        case [list() as records]:
            values = records
        case [dict() as entries] if uid_field == "uid" and "uid" not in entries:
            values = [
                (item if isinstance(item, dict) else {"answer": item}) | {"uid": uid} for uid, item in entries.items()
            ]
    for number, value in enumerate(values, 1):
        if not isinstance(value, dict):
            raise ValueError(f"record {number} is not a JSON object.")
    return values


def _reject_repeated_keys(pairs: list[tuple[str, Any]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        names = [name for name, _ in pairs]
        raise ValueError(f"an object holds the key {max(record, key=names.count)!r} more than once.")
    return record


def _read_csv(warehouse: Warehouse, content: bytes, uid_field: str) -> list[Record]:
    key_column = r"[ ._-]+".join(map(re.escape, _normalize_name(uid_field).split("_")))
    rows = warehouse.rows(_READ_CSV, {"bytes": content, "key_column": key_column})
    for row in rows:
        if row["error_message"]:
            raise ValueError(f"it {row['error_message']}")
    _reject_repeated_keys([(name, None) for name in rows[0]["header"] if name])
    return [row["fields"] for row in rows[1:]]


def _read_workbook(path: Path) -> list[Record]:
    """The first sheet, whose first row is the header. VLMEvalKit writes this format by default."""
    from openpyxl import load_workbook

    with path.open("rb") as file:
        rows = [row for row in load_workbook(file, read_only=True, data_only=True).worksheets[0].values if any(row)]
    return [
        _reject_repeated_keys([(str(name), cell) for name, cell in zip(rows[0], row, strict=False) if name])
        for row in rows[1:]
    ]

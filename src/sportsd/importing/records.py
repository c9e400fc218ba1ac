"""Reads a file as records, and looks up dotted paths in them."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sportsd.importing.workbooks import join_overflow_cells, read_workbook
from sportsd.reading.files import (
    COMPRESSION_MODULES,
    MAX_FILE_BYTES,
    RESPONSE_SUFFIXES,
    TABLE_SUFFIXES,
    FileFormatError,
    decode_text,
    read_decompressed_bytes,
)
from sportsd.reading.json_records import read_json_records
from sportsd.reading.tables import MAX_COLUMNS, normalize_header, read_table

type Record = dict[str, Any]

_PARQUET_SUFFIXES = (".parquet", ".pq")


def read_records(path: Path, uid_field: str) -> list[Record]:
    """Read JSON, JSON Lines, CSV, TSV, Parquet or XLSX, each optionally compressed. Raises FileFormatError."""
    suffix = (path.with_suffix("") if path.suffix.lower() in COMPRESSION_MODULES else path).suffix.lower()
    if suffix not in (*RESPONSE_SUFFIXES, *_PARQUET_SUFFIXES, ".xlsx"):
        raise FileFormatError(f"has the suffix '{suffix}', and not .json, .jsonl, .csv, .tsv, .parquet or .xlsx.")
    content = read_decompressed_bytes(path)
    if suffix in _PARQUET_SUFFIXES:
        records = _read_parquet(content)
    elif suffix == ".xlsx":
        records = read_workbook(content, uid_field)
    elif suffix in TABLE_SUFFIXES:
        records = read_table(decode_text(content), uid_field).to_records()
    else:
        records = _read_json(decode_text(content), uid_field)
    if not records:
        raise FileFormatError("holds no records.")
    return list(map(join_overflow_cells, records))


def get_field(record: object, path: str) -> Any:
    """Return the value at a dotted path, such as `doc.uid` or `filtered_resps.0`, or None if it is absent."""
    name, _, remainder = path.partition(".")
    if isinstance(record, dict):
        if path in record:
            return record[path]
        if name not in record:
            # A table has normalised its header, which may hold a whole path.
            header = normalize_header(path)
            return next((value for key, value in record.items() if normalize_header(key) == header), None)
        value = record[name]
    elif isinstance(record, list) and re.fullmatch(r"-?\d+", name):
        value = record[int(name)] if -len(record) <= int(name) < len(record) else None
    else:
        # Some versions of lmms-eval unwrap a list of one reply.
        value = record if name == "0" else None
    return get_field(value, remainder) if remainder else value


def describe_fields(record: Record) -> str:
    return f"The first record has: {', '.join(list(_list_fields(record))[:40])}."


def _list_fields(value: object, prefix: str = "") -> Iterator[str]:
    """Yield the dotted path of every scalar, following only the first item of a list."""
    if isinstance(value, dict | list) and len(prefix) < 200:
        for name, item in value.items() if isinstance(value, dict) else enumerate(value[:1]):
            yield from _list_fields(item, f"{prefix}{name}.")
    else:
        yield prefix.removesuffix(".")


def _read_json(text: str, uid_field: str) -> list[Record]:
    # A file with one batch result is a record too, although it has no uid.
    json_records = read_json_records(text, "custom_id" if uid_field == "uid" and '"custom_id"' in text else uid_field)
    for source in {record.text or text for record in json_records}:
        json.loads(source, object_pairs_hook=_reject_repeated_keys)
    records = []
    for number, (uid, value, _) in enumerate(json_records, 1):
        if uid is not None:
            value = (value if isinstance(value, dict) else {"answer": value}) | {"uid": uid}
        if not isinstance(value, dict):
            raise FileFormatError(f"has a record that is not a JSON object: record {number}.")
        records.append(value)
    return records


def _reject_repeated_keys(pairs: list[tuple[str, Any]]) -> None:
    names: set[str] = set()
    for name, _ in pairs:
        if name in names:
            raise FileFormatError(f"has an object that holds the key {name[:120]!r} more than once.")
        names.add(name)


def _read_parquet(content: bytes) -> list[Record]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(io.BytesIO(content))
        if len(file.schema_arrow) > MAX_COLUMNS:
            raise FileFormatError(f"has more than the limit of {MAX_COLUMNS} columns.")
        batches, byte_count = [], 0
        # A small file can hold many copies of a long value, so the limit applies batch by batch.
        for batch in file.iter_batches(batch_size=64):
            batches.append(batch)
            if (byte_count := byte_count + batch.nbytes + 8 * batch.num_rows * batch.num_columns) > MAX_FILE_BYTES:
                raise FileFormatError(f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB when decompressed.")
        return [record for batch in batches for record in batch.to_pylist(maps_as_pydicts="strict")]
    except (pa.ArrowException, OSError, KeyError, ValueError) as error:
        raise FileFormatError(f"is not a valid Parquet file: {error}") from error

"""The bodies of the Python staging models: what the reader finds in a release, as DuckDB relations."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sportsd.core.json_text import serialize_json
from sportsd.reading.files import FileFormatError, decode_text, hash_bytes, read_bytes
from sportsd.reading.listing import (
    KeyFile,
    ResponsePath,
    describe_read_error,
    list_key_files,
    list_media_files,
    list_response_paths,
)
from sportsd.reading.run_records import read_run_record
from sportsd.reading.subsets import read_subset
from sportsd.reading.tables import Table, read_table
from sportsd.warehouse.connection import Connection

# A DuckDBPyRelation. Those that dbt passes in are stg_sportsd__settings, which is empty under `--empty`.
type Relation = Any

_TEXT = "VARCHAR"
_CONTENT_COLUMNS = {"content": _TEXT, "header": [_TEXT], "lines": ["BIGINT"], "cells": [[_TEXT]]}


def stage_key_files(connection: Connection, settings: Relation) -> Relation:
    rows = (
        file._asdict() | _read_key_file(file)
        for release, values in settings.fetchall()
        for file in list_key_files(Path(release), json.loads(values)["subset"])
    )
    columns = dict.fromkeys([*KeyFile._fields, "content_hash", "error_message"], _TEXT)
    return _create_relation(connection, columns | _CONTENT_COLUMNS, rows)


def stage_media(connection: Connection, settings: Relation) -> Relation:
    rows = (file._asdict() for release, _ in settings.fetchall() for file in list_media_files(Path(release)))
    columns = dict.fromkeys(["path", "normal_path", "split", "uid"], _TEXT)
    return _create_relation(connection, columns | dict.fromkeys(["is_frame", "is_lfs_pointer"], "BOOLEAN"), rows)


def stage_response_paths(connection: Connection, settings: Relation) -> Relation:
    reader_hash = hash_bytes(b"".join(map(Path.read_bytes, sorted(Path(__file__).parents[1].glob("reading/*.py")))))
    rows = []
    for release, text in settings.fetchall():
        values = json.loads(text)
        directories, exclusions = (list(map(str, values[name])) for name in ("responses", "exclude"))
        for file in list_response_paths(Path(release), directories, exclusions):
            rows.append(file._asdict() | _read_metadata(file) | {"reader_hash": reader_hash})
    columns = dict.fromkeys([*ResponsePath._fields, "reader_hash"], _TEXT)
    other_types = {"exclusions": [_TEXT], "n_bytes": "BIGINT", "mentions_reasoning": "BOOLEAN"}
    return _create_relation(connection, columns | other_types | _CONTENT_COLUMNS, rows)


def _read_key_file(file: KeyFile) -> dict[str, object]:
    row: dict[str, object] = {}
    try:
        if file.role == "subset":
            events = dict(enumerate(map(list, read_subset(Path(file.path))), 1))
            return _describe_table(Table(["split", "uid"], events))
        content = read_bytes(Path(file.path))
        row["content_hash"] = hash_bytes(content)
        if file.path.endswith(".csv"):
            row |= _describe_table(read_table(decode_text(content)))
        elif file.role == "generation":
            row["content"] = decode_text(content)
    except (FileFormatError, OSError) as error:
        row["error_message"] = describe_read_error(error)
    return row


def _read_metadata(file: ResponsePath) -> dict[str, object]:
    try:
        if file.content_hash and file.role == "run_record":
            return {"content": read_run_record(Path(file.path))}
        if file.content_hash and file.role == "run_attributes":
            return _describe_table(read_table(decode_text(read_bytes(Path(file.path))), "contestant"))
    except (FileFormatError, OSError) as error:
        return {"error_message": describe_read_error(error)}
    return {}


def _describe_table(table: Table) -> dict[str, object]:
    return {"header": table.header, "lines": list(table.rows), "cells": list(table.rows.values())}


def _create_relation(connection: Connection, columns: Mapping[str, object], rows: Iterable[object]) -> Relation:
    """`columns` is a from_json structure. One JSON parameter binds far faster than a value for each cell."""
    connection.execute(
        "create or replace temporary table sportsd_staged_rows as "
        f"select unnest(from_json(?, '{json.dumps([columns])}'), max_depth := 2)",
        [serialize_json(list(rows))],
    )
    return connection.table("sportsd_staged_rows")

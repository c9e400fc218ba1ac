"""Streams the files of the runs that incremental_by_run is loading into DuckDB, as Arrow batches."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from sportsd.core.errors import SportsdError
from sportsd.reading.files import FileFormatError, decode_text, hash_bytes, read_bytes
from sportsd.reading.probe_lists import Document, split_documents
from sportsd.reading.replies import ReplyRow, read_replies
from sportsd.warehouse.connection import Connection

# DuckDB parses a whole batch at once, in about ten times its size.
_BATCH_BYTES = 3_000_000

type Row = tuple[object, ...]


class RunFile(NamedTuple):
    run_id: int
    run_name: str
    split: str
    path: str
    role: str
    content_hash: str


def register_stream(connection: Connection, stream_name: str, files_query: str) -> None:
    """Make `sportsd_stream` read the files of `files_query`, which selects a RunFile. It can be scanned once."""
    columns, read_rows = _STREAMS[stream_name]
    schema = pa.schema(
        {"run_id": pa.uint64()} | dict.fromkeys(["run_name", "split", *columns, "error_message"], pa.utf8())
    )
    files = [RunFile(*row) for row in connection.execute(files_query).fetchall()]
    reader = pa.RecordBatchReader.from_batches(schema, _create_batches(files, read_rows, schema))
    connection.register("sportsd_stream", reader.__arrow_c_stream__())


def _create_batches(
    files: list[RunFile], read_rows: Callable[[RunFile, str], Iterable[Row]], schema: pa.Schema
) -> Iterator[pa.RecordBatch]:
    rows: list[Row] = []
    byte_count = 0
    for file in files:
        content = read_bytes(Path(file.path))
        # run_id is made from the listed hash, so other bytes must never be stored under it.
        if hash_bytes(content) != file.content_hash:
            raise SportsdError(f"{file.path} changed during the build. Build again.")
        try:
            rows += [(*file[:3], *row, None) for row in read_rows(file, decode_text(content))]
        except FileFormatError as error:
            rows.append((*file[:3], *[None] * (len(schema) - 4), str(error).encode(errors="replace").decode()))
        byte_count += len(content)
        if rows and (byte_count >= _BATCH_BYTES or file is files[-1]):
            yield pa.record_batch(list(map(list, zip(*rows, strict=True))), schema=schema)
            rows, byte_count = [], 0


_STREAMS: dict[str, tuple[Iterable[str], Callable[[RunFile, str], Iterable[Row]]]] = {
    "documents": (Document._fields, lambda file, text: split_documents(text, file.path)),
    "replies": (
        ReplyRow._fields,
        lambda file, text: read_replies(text, file.path, is_response_file=file.role == "response"),
    ),
}

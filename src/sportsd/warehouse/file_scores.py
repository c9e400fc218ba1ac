"""The steps of score_documents(), one at a time, so that they hold few documents and skip what is not needed."""

from collections.abc import Callable, Iterator, Mapping
from threading import Lock

from sportsd.core.errors import SportsdError
from sportsd.reading.files import name_file_in_errors
from sportsd.reading.probe_lists import Document, split_documents
from sportsd.warehouse.connection import Connection
from sportsd.warehouse.response_files import Source

# DuckDB parses a batch at once, in about ten times its size.
_BATCH_LENGTH = 3_000_000

_IDENTIFY_FILES = """
    create temporary table identified_files as
    with listed_files as (select unnest($paths) as path, unnest($records::varchar[]) as record)
    from sportsd_internal.identify_files('listed_files', $split::varchar)
"""
_CHECK_RECORDS = """
    with file_records as (select path as file, split, record from identified_files)
    select file, detail from sportsd_internal.check_run_records('file_records') where is_error order by file
"""
_COLUMNS = {"run_id": "ubigint", "split": "varchar"} | dict.fromkeys(Document._fields, "varchar")
_MATCH_DOCUMENTS = f"""
    with file_documents as (select {", ".join(f"unnest(?::{type}[]) as {name}" for name, type in _COLUMNS.items())}),
    staged_rows as (from sportsd_internal.stage_documents('file_documents')),
    rows_with_splits as ({{rows_with_splits}})
    from sportsd_internal.match_responses('rows_with_splits')
"""
_RESOLVE_RATINGS = "from sportsd_internal.resolve_ratings('matched_rows')"
_NO_RATINGS = "from sportsd_internal.int_resolved_ratings where false"
_SCORE_MATCHED = """
    create temporary table file_scores as
    with resolved_ratings as ({resolved_ratings})
    from sportsd_internal.score_matched('matched_rows', 'resolved_ratings', 'identified_files', ?::varchar)
"""


def create_file_scores(
    cursor: Connection,
    records: Mapping[str, str | None],
    read: Callable[[str], Source],
    probe: str | None,
    split: str | None,
    *,
    reading_lock: Lock,
) -> None:
    """Create the temporary table file_scores. `records` maps each path to its run record.

    Reading holds the GIL. Threads that share `reading_lock` take turns, and so one reads while another queries.
    """
    cursor.execute(_IDENTIFY_FILES, {"paths": list(records), "records": list(records.values()), "split": split})
    if any(records.values()):
        for file, detail in cursor.execute(_CHECK_RECORDS).fetchall():
            raise SportsdError(f"{file} {detail}")
    files = cursor.execute("select path, run_id, split from identified_files").fetchall()
    [(expected_probe,)] = cursor.execute("select coalesce(?, settings ->> 'probe') from release", [probe]).fetchall()
    has_splits = all(split for _, _, split in files)
    query = _MATCH_DOCUMENTS.format(
        rows_with_splits="from staged_rows" if has_splits else "from sportsd_internal.assign_splits('staged_rows')"
    )
    pending_files, statement = iter(files), "create temporary table matched_rows as"
    while rows := _read_batch(pending_files, read, expected_probe, reading_lock):
        cursor.execute(statement + query, list(map(list, zip(*rows, strict=True))))
        statement = "insert into matched_rows"
    irregular_rows = cursor.execute("select 1 from matched_rows where not is_regular limit 1").fetchall()
    cursor.execute(_SCORE_MATCHED.format(resolved_ratings=_RESOLVE_RATINGS if irregular_rows else _NO_RATINGS), [probe])


def _read_batch(
    files: Iterator[tuple[str, int, str | None]], read: Callable[[str], Source], probe: str, lock: Lock
) -> list[tuple[object, ...]]:
    rows: list[tuple[object, ...]] = []
    length = 0
    with lock:
        for path, run_id, split in files:
            with name_file_in_errors(path):
                documents = split_documents(*read(path), probe)
            rows += [(run_id, split, *document) for document in documents]
            length += sum(len(text) for document in documents for text in document if text)
            if length >= _BATCH_LENGTH:
                break
    return rows

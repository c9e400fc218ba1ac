"""Scores files on a warehouse of an earlier stored format, by the function that it stores."""

import glob
import json
from collections.abc import Callable, Mapping
from pathlib import Path

from sportsd.core.errors import OutdatedWarehouseError
from sportsd.reading.files import RESPONSE_SUFFIXES
from sportsd.warehouse.connection import Connection, get_format_version, quote_literal
from sportsd.warehouse.response_files import Source, read_keyed_json

_SCORE_FILES = {
    1: "from sportsd_internal.score_files($paths, $probe::varchar, $split::varchar)",
    2: """
        with file_bytes as (from sportsd_internal.read_files($paths)),
        file_documents as (
            select path, decode(bytes) as content, null as error_message, true as is_canonical from file_bytes
        )
        from sportsd_internal.score_documents('file_documents', 'file_bytes', $probe::varchar, $split::varchar)
    """,
}


def create_file_scores(
    cursor: Connection,
    records: Mapping[str, str | None],
    read: Callable[[str], Source],
    probe: str | None,
    split: str | None,
) -> None:
    """As in file_scores.py. The warehouse's function reads only from files."""
    import tempfile

    [(key_hash,)] = cursor.execute("select key_hash from release").fetchall()
    for path, record in records.items():
        if record and '"release_key_hash"' in record and json.dumps(key_hash) not in record:
            raise OutdatedWarehouseError(
                f"{path} is from a run with another answer key. Checking its letters needs a newer warehouse. "
                "Run: sportsd build"
            )
    with tempfile.TemporaryDirectory() as directory:
        # The copies keep their directories, from which the function takes splits and runs.
        copies = {path: Path(directory, *Path(path).absolute().parts[1:]) for path in records}
        for path, copy in copies.items():
            copies[path] = copy = copy.with_suffix(".json") if copy.suffix.lower() in RESPONSE_SUFFIXES else copy
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(read_keyed_json(path, read), encoding="utf-8")
        version = get_format_version(cursor, "warehouse", Path())
        paths = [str(copy) if version == 1 else glob.escape(str(copy)) for copy in copies.values()]
        cursor.execute(
            f"""
            create temporary table file_scores as
            select * rename (refusal as validation_error) from ({_SCORE_FILES[version]});
            """,
            {"paths": paths, "probe": probe, "split": split},
        )
    cursor.execute("alter table file_scores add column if not exists warning varchar")
    for path, copy in copies.items():
        cursor.execute(
            f"update file_scores set file = replace(file, {quote_literal(str(copy))}, {quote_literal(path)})"
        )

"""Gives SQL's score_responses() the Python reader, so that it takes every format that a build does."""

import json

from sportsd.warehouse.connection import Connection
from sportsd.warehouse.response_files import find_run_record, list_response_files, read_keyed_json

# A temporary macro takes precedence over the stored one, which reads only keyed JSON. A relation name that depends
# on `files` stops DuckDB from binding the body early, when it would take `split` for a column as well as a parameter.
_DEFINITION = """
    create temporary macro score_responses(files, probe := null, split := null) as table (
        with listed_files as materialized (
            select unnest(sportsd_read_files(to_json(files)), recursive := true)
        ),
        identified_files as (from sportsd_internal.identify_files('listed_files', split)),
        file_documents as (
            select run_id, identified_files.split, content
            from listed_files inner join identified_files using (path)
        )
        from sportsd_internal.score_documents(
            'file_documents' || left(to_json(files), 0), 'identified_files', probe, ''
        )
    )
"""


def define_score_responses(connection: Connection) -> None:
    file_type = connection.dtype("struct(path varchar, record varchar, content varchar)[]")
    connection.create_function("sportsd_read_files", _read_files, ["varchar"], file_type, side_effects=True)
    connection.execute(_DEFINITION)


def _read_files(patterns_json: str) -> list[dict[str, str | None]]:
    patterns = json.loads(patterns_json)
    return [
        {"path": path, "record": find_run_record(path), "content": read_keyed_json(path)}
        for path in list_response_files(patterns if isinstance(patterns, list) else [patterns])
    ]

"""The adapter for warehouses of earlier stored formats, which open read-only and so stay as they are.

Temporary views give them the columns that today's commands read. Whatever else they lack needs `sportsd build`.
"""

import glob
import json
from collections.abc import Callable, Mapping
from pathlib import Path

from sportsd.core.errors import OutdatedWarehouseError
from sportsd.reading.documents import RESPONSE_SUFFIXES
from sportsd.warehouse.connection import Connection, get_format_version, quote_literal

_TEXT = "null::varchar"
_EVENT_COUNT = "(select count(*) from warehouse.main.events)"
# The value of each column where it is absent.
_ADDED_COLUMNS = {
    "release": {
        "is_generated": "false",
        "notice": "if(is_sample, 'SYNTHETIC SAMPLE DATA: these are not SportsD results', null)",
        "n_events": _EVENT_COUNT,
        "n_release_events": _EVENT_COUNT,
        "subset": _TEXT,
        "value_definition": _TEXT,
    },
    "events": {"stability": "null::double"}
    | dict.fromkeys(["game_name", "team_name", "player_name", "stimulus_hash"], _TEXT),
    "option_features": dict.fromkeys(["offside_line", "offside_margin"], "null::double"),
    "positions": {"is_keeper": "null::boolean"},
    "experiment_metrics": {
        "step_label": "checkpoint_step::varchar",
        "note": _TEXT,
        "contestants": """(
            select list(contestant order by contestant) from warehouse.main.runs
            where runs.experiment = experiment_metrics.experiment and runs.condition = experiment_metrics.condition
                and runs.checkpoint_step is not distinct from experiment_metrics.checkpoint_step
        )""",
    },
}
# The columns of each mart that is empty where it is absent.
_ADDED_MARTS = {
    "positions": "split text, uid text, player_index int, role text, action text, pitch_x double, pitch_y double",
    "replies": "contestant text, split text, uid text, text text, reasoning text, stop_reason text, output_tokens int",
}
# With no groups, partial runs are listed without ranks.
_ADD_PARTIAL_GROUPS = """
    create temporary macro partial_groups() as table select 0 as group_id, []::varchar[] as contestants where false
"""
_LIST_COLUMNS = """
    select table_name, list(column_name) from duckdb_columns()
    where database_name = 'warehouse' and schema_name = 'main'
    group by table_name
"""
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


def add_missing_objects(connection: Connection) -> None:
    """Adapt the database that is attached as `warehouse`."""
    columns = dict(connection.execute(_LIST_COLUMNS).fetchall())
    connection.execute(_ADD_PARTIAL_GROUPS)
    for mart, definition in _ADDED_MARTS.items():
        if mart not in columns:
            connection.execute(f"create temporary table {mart} ({definition})")
    for mart, values in _ADDED_COLUMNS.items():
        if mart in columns:
            added = [f"{value} as {name}" for name, value in values.items() if name not in columns[mart]]
            connection.execute(
                f"create temporary view {mart} as select *, {', '.join(added)} from warehouse.main.{mart}"
            )


def drop_added_objects(connection: Connection) -> None:
    connection.execute("drop macro table if exists temp.partial_groups")
    query = "select table_name, table_type = 'VIEW' from information_schema.tables where table_catalog = 'temp'"
    for name, is_view in connection.execute(query).fetchall():
        if name in _ADDED_MARTS | _ADDED_COLUMNS:
            connection.execute(f"drop {'view' if is_view else 'table'} temp.{name}")


def create_file_scores(
    cursor: Connection,
    records: Mapping[str, str | None],
    read: Callable[[str], str],
    probe: str | None,
    split: str | None,
) -> None:
    """As in scoring.py, but by the warehouse's own function, which reads only from files."""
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
            copy.write_text(read(path), encoding="utf-8")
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

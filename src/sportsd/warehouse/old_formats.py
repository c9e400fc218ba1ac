"""The adapter for warehouses of earlier stored formats, which open read-only and so stay as they are.

Temporary views give them the columns that today's commands read. Whatever else they lack needs `sportsd build`.
"""

from sportsd.warehouse.connection import Connection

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

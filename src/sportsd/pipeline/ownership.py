"""Distinguishes the objects that a build created from those that a user added."""

import json
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from sportsd.core.errors import SportsdError
from sportsd.core.version import FORMAT_VERSION
from sportsd.warehouse.connection import Connection, attach, create_connection, quote_identifier, quote_literal

# Every later version reads this table to upgrade a warehouse, so it may gain columns but never lose one.
OWNED_OBJECTS = "sportsd_internal.owned_objects"

_LIST_OBJECTS = """
    select distinct kind, schema_name, name, comment
    from (
        select 'table', database_name, schema_name, table_name, comment from duckdb_tables()
        union all select 'view', database_name, schema_name, view_name, comment from duckdb_views() where not internal
        union all select if(function_type = 'table_macro', 'macro table', 'macro'), database_name, schema_name,
            function_name, comment from duckdb_functions() where not internal
        union all select 'sequence', database_name, schema_name, sequence_name, comment from duckdb_sequences()
        union all select 'type', database_name, schema_name, type_name, comment from duckdb_types() where not internal
        union all select 'schema', database_name, schema_name, '', null from duckdb_schemas()
            where schema_name <> 'main'
    ) as objects (kind, database_name, schema_name, name, comment)
    where database_name = coalesce(?, current_database())
"""

# A schema and a name, in lower case.
type RelationName = tuple[str, str]


class CatalogObject(NamedTuple):
    kind: str
    schema: str
    name: str
    comment: str | None

    @property
    def relation_name(self) -> RelationName:
        return self.schema.lower(), self.name.lower()

    @property
    def sql_name(self) -> str:
        return f"{quote_identifier(self.schema)}.{quote_identifier(self.name)}"

    @property
    def is_public(self) -> bool:
        return self.kind != "schema" and self.schema != "sportsd_internal"


class Inventory(NamedTuple):
    """The objects of a published warehouse, by what created them."""

    package_objects: list[CatalogObject]
    custom_models: list[CatalogObject]
    user_objects: list[CatalogObject]


def list_objects(connection: Connection, database: str | None = None) -> list[CatalogObject]:
    return [CatalogObject(*row) for row in connection.execute(_LIST_OBJECTS, [database]).fetchall()]


def is_sportsd_warehouse(connection: Connection, database: str) -> bool:
    query = "from duckdb_tables() where database_name = ? and schema_name || '.' || table_name = ?"
    return bool(connection.execute(query, [database, OWNED_OBJECTS]).fetchall())


def drop_obsolete_objects(working: Connection, model_names: Collection[RelationName]) -> None:
    """dbt never drops the relation of a deleted model, which would otherwise be published as if it were current."""
    for item in list_objects(working):
        if item.is_public and item.kind in ("table", "view", "macro table") and item.relation_name not in model_names:
            working.execute(f"drop {item.kind} {item.sql_name}")


def record_publication(working: Connection, warehouse: Path, custom_names: Collection[RelationName]) -> None:
    """Store the format version and the list of objects that the build owns."""
    working.execute(f"""
        create or replace table sportsd_internal.publication as
        select {FORMAT_VERSION} as format_version, {quote_literal(str(warehouse))} as warehouse_path;
        create or replace table {OWNED_OBJECTS} (
            kind varchar, schema_name varchar, name varchar, comment varchar, is_custom boolean
        );
    """)
    objects = list_objects(working)
    for index, item in enumerate(objects):
        if item.is_public and item.comment is None:
            working.execute(f"comment on {item.kind} {item.sql_name} is ''")
            objects[index] = item._replace(comment="")
    _insert_owned_objects(working, OWNED_OBJECTS, objects, custom_names)


def read_inventory(connection: Connection, database: str) -> Inventory:
    """`create or replace` discards an object's comment, which is how a user's replacement of a mart is detected."""
    result = connection.execute(f"from {database}.{OWNED_OBJECTS}")
    columns = [column[0] for column in result.description]
    records = {row[:3]: dict(zip(columns, row, strict=True)) for row in result.fetchall()}
    inventory = Inventory([], [], [])
    for item in list_objects(connection, database):
        record = records.get(item[:3])
        # Format 1 recorded no comments, but gave one to every public object.
        if record is None or (item.is_public and item.comment != record.get("comment", item.comment or "")):
            inventory.user_objects.append(item)
        else:
            (inventory.custom_models if record.get("is_custom") else inventory.package_objects).append(item)
    return inventory


def copy_retained_objects(old_copy: Path, new: Path, inventory: Inventory, stale_models: list[CatalogObject]) -> None:
    """Drop what the build replaces from a disposable copy of the old warehouse, and copy the rest into `new`."""
    with create_connection() as connection:
        attach(connection, old_copy, "old", read_only=False)
        attach(connection, new, "new", read_only=False)
        built_names = connection.execute(f"select lower(schema_name), lower(name) from new.{OWNED_OBJECTS}").fetchall()
        for item in inventory.user_objects:
            if item.kind != "schema" and item.relation_name in built_names:
                raise SportsdError(
                    f"The warehouse holds your own '{item.name}' ({item.kind}), and the build creates an object of "
                    "that name. Rename or drop yours."
                )
        for item in inventory.package_objects + inventory.custom_models:
            if item.kind != "schema" and item not in stale_models:
                connection.execute(f"drop {item.kind} old.{item.sql_name}")
        connection.execute("copy from database old to new")
        stale_names = [item.relation_name for item in stale_models]
        _insert_owned_objects(connection, f"new.{OWNED_OBJECTS}", stale_models, stale_names)
        connection.execute("checkpoint new")


def _insert_owned_objects(
    connection: Connection, table: str, objects: Iterable[CatalogObject], custom_names: Collection[RelationName]
) -> None:
    rows = json.dumps([[*item, item.relation_name in custom_names] for item in objects])
    connection.execute(
        f"""
        insert into {table}
        select row[1], row[2], row[3], row[4], row[5]
        from unnest({quote_literal(rows)}::json::varchar[][]) as rows (row)
        """
    )

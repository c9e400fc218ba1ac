"""Replaces the warehouse with the working database in one rename."""

import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from sportsd.core.atomic_write import replace_file
from sportsd.core.errors import SportsdError
from sportsd.pipeline.ownership import (
    CatalogObject,
    RelationName,
    copy_retained_objects,
    is_sportsd_warehouse,
    list_objects,
    read_inventory,
)
from sportsd.warehouse.connection import Connection, attach, create_connection, get_format_version


def publish(
    working: Connection, working_path: Path, warehouse: Path, custom_names: Collection[RelationName] = ()
) -> list[CatalogObject]:
    """Copy the working database, add the user's objects from the old warehouse, and rename the copy over it.

    Call record_publication() first. Returns the old warehouse's custom models that are not in `custom_names`.
    """
    working.execute("checkpoint")
    new, old_copy = working_path.with_name("new.duckdb"), working_path.with_name("old.duckdb")
    try:
        remove_databases(new, old_copy)
        shutil.copyfile(working_path, new)
        with attach_old_warehouse(warehouse) as connection:
            if connection is None:
                replace_file(new, warehouse)
                return []
            inventory = read_inventory(connection, "old")
            stale_models = [item for item in inventory.custom_models if item.relation_name not in custom_names]
            # Closing any descriptor of a file releases this process's lock on it, so this one outlives the rename.
            with warehouse.open("rb") as source:
                if inventory.user_objects or stale_models:
                    with old_copy.open("wb") as destination:
                        shutil.copyfileobj(source, destination)
                    copy_retained_objects(old_copy, new, inventory, stale_models)
                shutil.copymode(warehouse, new)
                replace_file(new, warehouse)
            return stale_models
    finally:
        remove_databases(new, old_copy)


@contextmanager
def attach_old_warehouse(warehouse: Path) -> Iterator[Connection | None]:
    """Attach the warehouse as `old`, or yield None if there is none. The read lock excludes writers only.

    Raises SportsdError if replacing the file would destroy something that a build does not own.
    """
    log = Path(f"{warehouse}.wal")
    if not warehouse.exists() or warehouse.stat().st_size == 0:
        if log.exists():
            # DuckDB would replay it into the new file. It may be the only copy of someone's data, so it is kept.
            log.rename(f"{log}.orphaned-{time.time_ns()}")
        yield None
        return
    with create_connection() as connection:
        attach(connection, warehouse, "old")
        is_warehouse = is_sportsd_warehouse(connection, "old")
        # Connecting to the path before the first build leaves an empty database, which may be replaced.
        if not is_warehouse and list_objects(connection, "old"):
            raise SportsdError(
                f"{warehouse} holds a database that sportsd did not make. Choose another path with SPORTSD_DB or --db."
            )
        get_format_version(connection, "old", warehouse)
        if log.exists():
            connection.execute("detach old")
            attach(connection, warehouse, "old", read_only=False)
            connection.execute("checkpoint old; detach old")
            attach(connection, warehouse, "old")
            if log.exists():
                raise SportsdError(f"Another process is writing to {warehouse}. Close it and build again.")
        yield connection if is_warehouse else None


def remove_databases(*databases: Path) -> None:
    for database in databases:
        database.unlink(missing_ok=True)
        Path(f"{database}.wal").unlink(missing_ok=True)

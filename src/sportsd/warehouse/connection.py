"""Opening DuckDB files, and quoting for the SQL clauses that take no parameter."""

import os
from pathlib import Path
from typing import Any

# The engine that `duckdb` re-exports. The rest of that package would add a third to `sportsd score`.
import _duckdb as duckdb

from sportsd.core.errors import SportsdError
from sportsd.core.version import FORMAT_VERSION

DUCKDB_VERSION: str = duckdb.__version__
Connection = duckdb.DuckDBPyConnection
DatabaseError = duckdb.Error
MISSING_OBJECT_ERRORS = (duckdb.CatalogException, duckdb.BinderException)


def quote_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def create_connection() -> Connection:
    """An in-memory database that never downloads an extension by itself."""
    return duckdb.connect(config={"autoinstall_known_extensions": False})


def fetch_rows(connection: Connection, query: str) -> list[dict[str, Any]]:
    result = connection.execute(query)
    columns = [column[0] for column in result.description]
    return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def attach(connection: Connection, path: Path, name: str, *, read_only: bool = True) -> None:
    """Attach a DuckDB file. Raises SportsdError if it is locked, corrupt or another kind of file."""
    try:
        connection.execute(f"attach {quote_literal(str(path))} as {name} (type duckdb, read_only {read_only})")
    except duckdb.Error as error:
        if isinstance(error, duckdb.ResourceInUseException) or _is_locked(path, exclusive=not read_only):
            raise SportsdError(
                f"Another connection has {path} open{' for writing' if read_only else ''}. Close it and try again. "
                "Open the warehouse with sportsd.connect(), or read-only, to leave it unlocked."
            ) from error
        with path.open("rb") as file:
            is_duckdb_file = file.read(12).endswith(b"DUCK")
        if is_duckdb_file:
            raise SportsdError(
                f"{path} is corrupt, or from an incompatible DuckDB version. Restore a copy, or move it away and run: "
                f"sportsd build RELEASE\n{error}"
            ) from error
        raise SportsdError(f"{path} is not a sportsd warehouse: {error}") from error


def get_format_version(connection: Connection, database: str, path: Path) -> int:
    """The stored format of an attached warehouse. Raises SportsdError if it is newer than FORMAT_VERSION."""
    try:
        [(version,)] = connection.execute(
            f"select format_version from {database}.sportsd_internal.publication"
        ).fetchall()
    except duckdb.CatalogException:
        return 1
    if version > FORMAT_VERSION:
        raise SportsdError(
            f"{path} has stored format {version}, and this sportsd reads formats up to {FORMAT_VERSION}. "
            "Upgrade sportsd."
        )
    return int(version)


def _is_locked(path: Path, *, exclusive: bool) -> bool:
    """DuckDB raises IOException both for a lock conflict and for a truncated file."""
    if os.name != "posix":
        return False
    import fcntl

    with path.open("rb+" if exclusive else "rb") as file:
        try:
            fcntl.lockf(file, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        except BlockingIOError, PermissionError:
            return True
    return False

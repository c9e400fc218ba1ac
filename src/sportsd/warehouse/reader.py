"""Runs SQL on the newest published warehouse, from any thread or forked process."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakSet

from sportsd.core.errors import OutdatedWarehouseError, SportsdError
from sportsd.core.version import FORMAT_VERSION
from sportsd.warehouse import old_formats
from sportsd.warehouse.connection import (
    MISSING_OBJECT_ERRORS,
    Connection,
    DatabaseError,
    attach,
    create_connection,
    get_format_version,
)

if TYPE_CHECKING:
    import pyarrow as pa

type Parameters = Sequence[object] | Mapping[str, object] | None

_ERROR_PREFIX = re.compile(r"^Invalid Input Error: (Python exception occurred while executing the UDF: \w+: )?")


class _Session:
    """The connection of one process, and the lock that its threads share."""

    def __init__(self) -> None:
        self.lock = RLock()
        self.connection = create_connection()
        self.attached_file: tuple[int, int] | None = None
        self.format_version = FORMAT_VERSION
        self.snapshot_depth = 0
        self.has_score_responses = False
        _live_sessions.add(self)


_live_sessions: WeakSet[_Session] = WeakSet()


def _leak_inherited_connections() -> None:
    """Destroying a connection in a forked child joins threads that do not exist there, even at interpreter exit."""
    for session in _live_sessions:
        import ctypes

        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session.connection))


if os.name == "posix":
    os.register_at_fork(after_in_child=_leak_inherited_connections)


def _convert_numpy_values(value: Any) -> Any:
    """Replace NumPy and pandas scalars and arrays, at any depth, with the Python values that DuckDB can bind."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _convert_numpy_values(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_convert_numpy_values(item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value


class WarehouseReader:
    """A read-only connection. It never blocks a build, and each query sees the newest one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._sessions = {os.getpid(): _Session()}
        with self._use_session():
            pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        return type(self), (self.path,)

    def close(self) -> None:
        session = self._get_session()
        with session.lock:
            session.connection.close()

    def query(self, sql: str, parameters: Parameters = None) -> pa.Table:
        """Run SQL into an Arrow table. Values go in `parameters`, for `?` or `$name`."""
        import duckdb  # noqa: F401  Relations are defined in the part of the package that `connection` omits.
        import pyarrow as pa

        with self._use_session(sql) as session:
            relation = session.connection.sql(sql, params=_convert_numpy_values(parameters))
            return pa.table({}) if relation is None else relation.to_arrow_table()

    def fetch(self, sql: str, parameters: Parameters = None) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Run SQL into column names and tuples, without loading Arrow."""
        with self._use_session(sql) as session:
            result = session.connection.execute(sql, _convert_numpy_values(parameters))
            return [column[0] for column in result.description], result.fetchall()

    def rows(self, sql: str, parameters: Parameters = None) -> list[dict[str, Any]]:
        """Run SQL into one dict per row."""
        columns, rows = self.fetch(sql, parameters)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    @property
    def is_outdated(self) -> bool:
        """Whether the warehouse has an older stored format, and so lacks the newer marts and functions."""
        with self._use_session() as session:
            return session.format_version < FORMAT_VERSION

    @contextmanager
    def hold_snapshot(self) -> Iterator[None]:
        """Make every query in the block read the same build. Other threads wait."""
        with self._use_session() as session:
            session.snapshot_depth += 1
            try:
                yield
            finally:
                session.snapshot_depth -= 1

    @contextmanager
    def open_cursors(self) -> Iterator[Callable[[], Connection]]:
        """Yield a function that opens a cursor on one build. Each has its own temporary tables, for its own thread."""
        with self.hold_snapshot(), self._use_session() as session:
            yield lambda: session.connection.cursor().execute("use warehouse")

    @contextmanager
    def override_setting(self, name: str, value: str) -> Iterator[None]:
        """Set a DuckDB option for the block. Other threads wait, so it applies to this thread's queries only."""
        with self._use_session() as session:
            session.connection.execute(f"set {name} = ?", [value])
            try:
                yield
            finally:
                session.connection.execute(f"reset {name}")

    def _get_session(self) -> _Session:
        process_id = os.getpid()
        return self._sessions.get(process_id) or self._sessions.setdefault(process_id, _Session())

    @contextmanager
    def _use_session(self, sql: str = "") -> Iterator[_Session]:
        session = self._get_session()
        with session.lock:
            try:
                if not session.snapshot_depth:
                    self._attach_published_database(session)
                # Defining it imports NumPy, so only a query that calls it pays for that.
                needs_definition = not session.has_score_responses and session.format_version == FORMAT_VERSION
                if needs_definition and "score_responses" in sql.lower():
                    from sportsd.warehouse.score_responses import define_score_responses

                    define_score_responses(session.connection)
                    session.has_score_responses = True
                yield session
            except DatabaseError as error:
                message = _ERROR_PREFIX.sub("", str(error))
                if isinstance(error, MISSING_OBJECT_ERRORS) and session.format_version < FORMAT_VERSION:
                    raise OutdatedWarehouseError(f"{message}\n{self._describe_upgrade()}") from error
                raise SportsdError(message) from error
            except RuntimeError as error:
                # After Ctrl-C, DuckDB raises this and leaves the query running, which would block close().
                session.connection.interrupt()
                if str(error) == "Query interrupted":
                    raise KeyboardInterrupt from None
                raise

    def _attach_published_database(self, session: _Session) -> None:
        """A build renames a new file over the old one, which an attached database would never detect."""
        if not self.path.is_file():
            raise SportsdError(f"There is no warehouse at {self.path}. Create one with: sportsd build RELEASE")
        status = self.path.stat()
        if session.attached_file == (status.st_ino, status.st_mtime_ns):
            return
        session.attached_file = None
        if session.format_version < FORMAT_VERSION:
            old_formats.drop_added_objects(session.connection)
        session.connection.execute("use memory; detach database if exists warehouse")
        attach(session.connection, self.path, "warehouse")
        try:
            session.format_version = self._validate_warehouse(session.connection)
        except SportsdError:
            session.connection.execute("use memory; detach warehouse")
            raise
        if session.format_version < FORMAT_VERSION:
            old_formats.add_missing_objects(session.connection)
        session.attached_file = (status.st_ino, status.st_mtime_ns)

    def _validate_warehouse(self, connection: Connection) -> int:
        try:
            connection.execute("use warehouse; select package_version, folder from release")
        except MISSING_OBJECT_ERRORS as error:
            raise SportsdError(
                f"{self.path} is not a sportsd warehouse. Create one with: sportsd build RELEASE"
            ) from error
        return get_format_version(connection, "warehouse", self.path)

    def _describe_upgrade(self) -> str:
        from shlex import quote

        return (
            f"{self.path} was built by an earlier sportsd and lacks the newer marts and functions. To upgrade it, "
            f"keeping its runs, its settings and your own objects, run: sportsd build --db {quote(str(self.path))}"
        )

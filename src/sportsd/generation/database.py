"""Open the DuckDB databases that generation works in, and run the files in sql/."""

import glob
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection as Connection

from sportsd.core.errors import SportsdError
from sportsd.core.pitch import GOAL_WIDTH, LENGTH, WIDTH
from sportsd.generation import settings

__all__ = ["Connection", "CorruptFilesError", "escape_paths", "fetch_rows", "open_database", "read_files", "run_sql"]

_READ_ERRORS = (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.IOException)


class CorruptFilesError(SportsdError):
    def __init__(self, causes: dict[Path, str]) -> None:
        self.causes = causes
        lines = "".join(f"\n  {path}: {cause}" for path, cause in causes.items())
        super().__init__(f"Cannot read StatsBomb data from:{lines}\nReplace each file, or remove it to skip its games.")


def open_database(scratch_directory: Path, *, seed: int = 0) -> Connection:
    """An in-memory database that has the macros and variables, and spills to `scratch_directory`."""
    # With one thread, floating-point sums do not depend on scheduling. Callers parallelise over games instead.
    connection = duckdb.connect(
        config={"threads": 1, "memory_limit": "500MB", "temp_directory": mkdtemp(dir=scratch_directory)}
    )
    connection.execute("set enable_progress_bar = false")
    for name, value in {
        "pitch_length": float(LENGTH),
        "pitch_width": float(WIDTH),
        "goal_width": GOAL_WIDTH,
        "shot_range": settings.SHOT_RANGE,
        "label_horizon": settings.LABEL_HORIZON,
        "ev_decimals": settings.EV_DECIMALS,
        "seed": str(seed),
    }.items():
        connection.execute(f"set variable {name} = ?", [value])
    return run_sql(connection, "macros")


def run_sql(connection: Connection, name: str, **parameters: object) -> Connection:
    """Execute sql/<name>.sql with bound `parameters`."""
    return connection.execute(_read_sql(name), parameters)


def fetch_rows(result: Connection) -> list[dict[str, Any]]:
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def read_files(connection: Connection, name: str, paths: Sequence[Path]) -> None:
    """Load `paths` with sql/<name>.sql. Raises CorruptFilesError with every file that fails to load by itself."""
    causes = {path: "the file is empty or truncated" for path in paths if _is_truncated(path)}
    try:
        run_sql(connection, name, paths=escape_paths(paths))
    except _READ_ERRORS:
        for path in paths:
            try:
                run_sql(connection, name, paths=escape_paths([path]))
            except _READ_ERRORS as error:
                causes[path] = str(error).splitlines()[0].replace(f' in file "{path}"', "")[:200]
        if not causes:
            raise
    if causes:
        raise CorruptFilesError(causes)


def escape_paths(paths: Iterable[Path]) -> list[str]:
    """DuckDB reads a path as a glob pattern."""
    return [glob.escape(str(path)) for path in paths]


def _is_truncated(path: Path) -> bool:
    """DuckDB reads a blank file, or one that ends at the comma after a record, as a complete array."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 4096, 0))
        tail = file.read()
    return not tail if path.suffix == ".gz" else not tail.rstrip().endswith(b"]")


@cache
def _read_sql(name: str) -> str:
    return files(__package__).joinpath("sql", f"{name}.sql").read_text(encoding="utf-8")

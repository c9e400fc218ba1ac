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

from sportsd.core.pitch import BOXES, GOAL_WIDTH, LENGTH, WIDTH
from sportsd.generation import settings

__all__ = ["DATA_DIRECTORY", "Connection", "escape_paths", "fetch_rows", "open_database", "read_files", "run_sql"]

DATA_DIRECTORY = Path(__file__).parent / "data"
_READ_ERRORS = (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.IOException)


def open_database(scratch_directory: Path) -> Connection:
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
        "box_depth": BOXES[0][0],
        "box_width": BOXES[0][1],
        "shot_range": settings.SHOT_RANGE,
        "label_horizon": settings.LABEL_HORIZON,
        "ev_decimals": settings.EV_DECIMALS,
        "realized_seconds": settings.REALIZED_SECONDS,
    }.items():
        connection.execute(f"set variable {name} = ?", [value])
    return run_sql(connection, "macros")


def run_sql(connection: Connection, name: str, **parameters: object) -> Connection:
    """Execute sql/<name>.sql with bound `parameters`."""
    return connection.execute(_read_sql(name), parameters)


def fetch_rows(result: Connection) -> list[dict[str, Any]]:
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def read_files(connection: Connection, name: str, paths: Sequence[Path]) -> dict[Path, str]:
    """Load the valid files of `paths` with sql/<name>.sql, and return the error message of each corrupt one."""

    def load_files(candidates: Sequence[Path]) -> None:
        # read_json rejects an empty list of paths.
        valid_paths = [path for path in candidates if path not in errors] or [DATA_DIRECTORY / "empty.json"]
        run_sql(connection, name, paths=escape_paths(valid_paths))

    errors = {path: "the file is empty or truncated" for path in paths if _is_truncated(path)}
    try:
        load_files(paths)
    except _READ_ERRORS:
        for path in paths:
            try:
                load_files([path])
            except _READ_ERRORS as error:
                errors[path] = str(error).splitlines()[0].replace(f' in file "{path}"', "")[:200]
        load_files(paths)
    return errors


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

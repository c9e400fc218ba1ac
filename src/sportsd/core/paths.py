"""Where the warehouse and the dbt project are."""

import os
from pathlib import Path

from sportsd.core.errors import SportsdError

type StrPath = str | os.PathLike[str]


def get_warehouse_path(db: StrPath | None = None) -> Path:
    """`db`, or else $SPORTSD_DB, or else sportsd.duckdb, from the current directory."""
    return Path(db or os.environ.get("SPORTSD_DB") or "sportsd.duckdb").expanduser().absolute()


def get_cache_directory(warehouse: Path) -> Path:
    """A build's private files. It is beside the real file, so that one rename can publish."""
    if "?" in str(warehouse.resolve()):
        raise SportsdError(f"DuckDB cannot write to a path that holds a '?': {warehouse}. Choose another warehouse.")
    return Path(f"{warehouse.resolve()}.work")


def get_project_directory() -> Path:
    """The dbt project: inside the package when installed from a wheel, and above it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "project" if (package / "project").is_dir() else package.parents[1]

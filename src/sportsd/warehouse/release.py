"""The one query on the `release` mart."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from sportsd.warehouse.warehouse import Warehouse


class ReleaseInfo(NamedTuple):
    """What a warehouse was built from. Show `notice`, unless it is None, wherever its results appear."""

    directory: Path
    is_sample: bool
    is_generated: bool
    notice: str | None
    settings: dict[str, Any]
    content_hash: str
    key_hash: str
    package_version: str
    n_response_files: int
    n_events: int
    n_release_events: int
    subset: str | None
    value_definition: str | None


def get_release_info(warehouse: Warehouse) -> ReleaseInfo:
    [row] = warehouse.rows("from release")
    row |= {"directory": Path(row["folder"]), "settings": json.loads(row["settings"])}
    return ReleaseInfo(*(row[name] for name in ReleaseInfo._fields))

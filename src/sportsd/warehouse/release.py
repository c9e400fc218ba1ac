"""The one query on the `release` mart."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from sportsd.warehouse.warehouse import Warehouse

# Stored format 1 has no `notice` column.
_FORMAT_1_SAMPLE_NOTICE = "SYNTHETIC SAMPLE DATA: these are not SportsD results"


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


def get_release_info(warehouse: Warehouse) -> ReleaseInfo:
    [row] = warehouse.rows("from release")
    row = {"is_generated": False, "notice": _FORMAT_1_SAMPLE_NOTICE if row["is_sample"] else None} | row
    row |= {"directory": Path(row["folder"]), "settings": json.loads(row["settings"])}
    return ReleaseInfo(*(row[name] for name in ReleaseInfo._fields))

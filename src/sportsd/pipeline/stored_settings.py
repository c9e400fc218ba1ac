"""Reads what a warehouse was built from, for the next build to reuse."""

import json
import os
from pathlib import Path
from shlex import quote
from typing import NamedTuple

from sportsd.core.errors import SportsdError
from sportsd.pipeline.request import Request, make_absolute
from sportsd.warehouse.connection import Connection, get_format_version


class BuildRecord(NamedTuple):
    """`request` has every setting, defaults included. `run_ids` maps each model run to a hash of its files."""

    request: Request
    is_sample: bool
    run_ids: dict[str, int]
    format_version: int


def read_build_record(connection: Connection, database: str, warehouse: Path) -> BuildRecord:
    """Read the attached `database`. Directories that moved together with `warehouse` get their new paths."""
    format_version = get_format_version(connection, database, warehouse)
    [(release, is_sample, settings_json)] = connection.execute(
        f"select folder, is_sample, settings from {database}.main.release"
    ).fetchall()
    settings = json.loads(settings_json)
    if format_version == 1:
        settings["responses"], working_directory = _resolve_format_1_paths(connection, database, settings["responses"])
        base_directory = working_directory or warehouse.parent
    else:
        [(stored_path,)] = connection.execute(
            f"select warehouse_path from {database}.sportsd_internal.publication"
        ).fetchall()
        base_directory = Path(stored_path).parent

    def relocate(directory: str) -> str:
        path = Path(make_absolute(base_directory / Path(directory).expanduser()))
        if path.is_relative_to(base_directory):
            moved_path = warehouse.parent / path.relative_to(base_directory)
            return str(moved_path if moved_path.exists() else path)
        return str(path)

    if settings.get("subset"):
        settings["subset"] = relocate(settings["subset"])
    runs = f"select contestant, run_id from {database}.sportsd_internal.int_runs where kind = 'model'"
    return BuildRecord(
        settings | {"release": relocate(release), "responses": list(map(relocate, settings["responses"]))},
        is_sample,
        dict(connection.execute(runs).fetchall()),
        format_version,
    )


def complete_request(request: Request, explicit: Request, previous: BuildRecord | None, sample: Path) -> Request:
    """Default the release to the bundled `sample`. Raises SportsdError if remembered inputs would be lost."""
    release = request.get("release")
    if previous and not release and not previous.is_sample:
        raise SportsdError(
            f"The warehouse holds results from {previous.request['release']}, and no release was named, so they "
            "would be replaced by the sample. Name the release: sportsd build RELEASE --fresh"
        )
    # The sample of an installed copy moves with each new environment.
    if not release or ("release" not in explicit and Path(release).match("sportsd/project/sample")):
        release = str(sample)
    if "release" not in explicit and not Path(release).is_dir():
        raise SportsdError(
            f"The remembered release {release} is missing. Restore it, or name its new location: sportsd build RELEASE"
        )
    for directory in request.get("responses") or []:
        if directory not in explicit.get("responses", []) and not Path(directory).is_dir():
            raise SportsdError(
                f"The remembered response directory {directory} is missing. Restore it, or remove its runs with "
                f"--forget {quote('responses=' + directory)} (var sportsd_forget). If it moved, also give its new "
                "location with --responses."
            )
    return request | {"release": release}


def _resolve_format_1_paths(
    connection: Connection, database: str, directories: list[str]
) -> tuple[list[str], Path | None]:
    """Absolute response directories, and the build's working directory if they reveal it.

    Format 1 stored each directory as typed, and each file's path both as typed and absolute.
    """
    files = connection.execute(
        f"""
        select path, file from {database}.sportsd_internal.stg_sportsd__files, {database}.main.release
        where role = 'response' and path <> folder || '/' || file
        """
    ).fetchall()
    resolved = {directory: directory for directory in directories}
    working_directory = None
    for directory in directories:
        prefix = directory.rstrip("/") + "/"
        for path, file in files:
            if file.startswith(prefix):
                resolved[directory] = path.removesuffix(file.removeprefix(prefix))
                if path.endswith(suffix := "/" + os.path.normpath(file)):
                    working_directory = Path(path.removesuffix(suffix) or "/")
    return list(resolved.values()), working_directory

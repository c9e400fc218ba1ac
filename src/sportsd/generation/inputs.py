"""Decide which games a release is made from, and record what became of the others."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sportsd.core.errors import SportsdError
from sportsd.generation.catalog import describe_file_errors, read_catalog
from sportsd.generation.database import Connection
from sportsd.generation.exclusion import match_games, read_release_games
from sportsd.generation.extraction import create_views, extract_games
from sportsd.generation.settings import FOLD_COUNT, ProgressCallback

STATUSES = ("used", "without_frames", "without_events", "corrupt", "excluded")


class InputRecord(NamedTuple):
    """`game_ids` is keyed by status, and `corrupt_files` by a path within the data directory."""

    game_ids: dict[str, list[int]]
    corrupt_files: dict[str, str]
    exclusions: list[dict[str, Any]]
    excluded_uuid_count: int


def load_games(
    connection: Connection,
    statsbomb_directory: Path,
    scratch_directory: Path,
    *,
    competitions: Sequence[str],
    excluded_releases: Sequence[str],
    media: bool,
    on_progress: ProgressCallback,
) -> InputRecord:
    """Create the table `matches` and the views of the games to use. Raises SportsdError if those are too few."""
    release_games = read_release_games(excluded_releases)
    uuids = {uuid for game in release_games for uuid in game.event_uuids if uuid}
    catalog = read_catalog(connection, statsbomb_directory, competitions)
    extraction = extract_games(
        catalog.games, scratch_directory, searched_uuids=uuids, media=media, on_progress=on_progress
    )
    usable_ids = {game_id for game_id, status in extraction.statuses.items() if status == "used"}
    exclusions = match_games(connection, release_games, extraction.uuid_matches, usable_ids)
    statuses = extraction.statuses | {
        game_id: "excluded" for exclusion in exclusions for game_id in exclusion.game_ids if game_id in usable_ids
    }
    game_ids = {status: sorted(key for key in statuses if statuses[key] == status) for status in STATUSES}
    file_errors = dict(sorted((catalog.file_errors | extraction.file_errors).items()))
    if len(game_ids["used"]) < FOLD_COUNT:
        counts = ", ".join(f"{len(ids)} {status.replace('_', ' ')}" for status, ids in game_ids.items() if ids)
        raise SportsdError(
            f"Too few games to fit the models: {FOLD_COUNT} with events and 360 frames are needed, and "
            f"{len(game_ids['used'])} of {len(statuses)} can be used ({counts}). Add games or competitions."
            f"{describe_file_errors(file_errors)}"
        )
    create_views(connection, scratch_directory, game_ids["used"])
    return InputRecord(
        game_ids,
        {path.relative_to(catalog.data_directory).as_posix(): message for path, message in file_errors.items()},
        [exclusion._asdict() for exclusion in exclusions],
        len(uuids),
    )

"""Turn each game's files into rows of decisions, options and labels, in parallel batches."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path

from sportsd.generation.catalog import Game
from sportsd.generation.database import Connection, CorruptFilesError, escape_paths, open_database, read_files, run_sql
from sportsd.generation.settings import WORKER_COUNT, ProgressCallback

GAMES_PER_BATCH = 4
STATUSES = ("used", "without_frames", "without_events", "excluded")
_OUTPUT_TABLES = ("cell_labels", "moments", "decisions", "choices", "candidates")


def extract_games(
    connection: Connection,
    games: Sequence[Game],
    scratch_directory: Path,
    *,
    excluded_uuids: Sequence[str],
    media: bool,
    on_progress: ProgressCallback,
) -> dict[str, list[int]]:
    """Create a view in `connection` for each output table, and return the ids of the games by status.

    Raises CorruptFilesError, after every game was tried, so that it lists them all.
    """
    statuses = {
        game.game_id: "without_events" if game.frames_path else "without_frames"
        for game in games
        if not (game.events_path and game.frames_path)
    }
    batches = list(batched((game for game in games if game.game_id not in statuses), GAMES_PER_BATCH, strict=False))
    causes: dict[Path, str] = {}
    executor = ThreadPoolExecutor(WORKER_COUNT)
    try:
        futures = [
            executor.submit(_extract_batch, batch, scratch_directory, excluded_uuids, media) for batch in batches
        ]
        for index, future in enumerate(futures, 1):
            try:
                statuses |= future.result()
            except CorruptFilesError as error:
                causes |= error.causes
            on_progress("Reading games", index, len(batches))
    finally:
        executor.shutdown(cancel_futures=True)
    if causes:
        raise CorruptFilesError(causes)
    for table in _OUTPUT_TABLES if batches else ():
        paths = (_get_output_path(scratch_directory, table, batch) for batch in batches)
        connection.read_parquet(escape_paths(paths), hive_partitioning=False).create_view(table)
    return {status: sorted(game_id for game_id in statuses if statuses[game_id] == status) for status in STATUSES}


def _extract_batch(
    games: Sequence[Game], scratch_directory: Path, excluded_uuids: Sequence[str], media: bool
) -> dict[int, str]:
    with open_database(scratch_directory) as connection:
        _read_games(connection, games)
        excluded_ids = run_sql(connection, "exclusion", event_uuids=" ".join(excluded_uuids)).fetchall()
        connection.execute("delete from events where game_id in ?", [[game_id for (game_id,) in excluded_ids]])
        run_sql(connection, "moments", passes_and_shots_only=not media)
        for name in ("actions", "labels", "decisions", "choices", "candidates"):
            run_sql(connection, name)
        for table in _OUTPUT_TABLES:
            connection.table(table).to_parquet(str(_get_output_path(scratch_directory, table, games)))
        used_ids = connection.execute("select distinct game_id from choices").fetchall()
    return (
        {game.game_id: "without_frames" for game in games}
        | {game_id: "used" for (game_id,) in used_ids}
        | {game_id: "excluded" for (game_id,) in excluded_ids}
    )


def _read_games(connection: Connection, games: Sequence[Game]) -> None:
    causes: dict[Path, str] = {}
    for name, paths in (
        ("events", [game.events_path for game in games]),
        ("frames", [game.frames_path for game in games]),
    ):
        try:
            read_files(connection, name, [path for path in paths if path])
        except CorruptFilesError as error:
            causes |= error.causes
    if causes:
        raise CorruptFilesError(causes)


def _get_output_path(scratch_directory: Path, table: str, games: Sequence[Game]) -> Path:
    return scratch_directory / f"{table}_{games[0].game_id}.parquet"

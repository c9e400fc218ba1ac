"""Turn each game's files into rows of decisions, options and labels, in parallel batches."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path

from sportsd.generation.catalog import Game
from sportsd.generation.database import Connection, escape_paths, open_database, read_files, run_sql
from sportsd.generation.settings import WORKER_COUNT, ProgressCallback

GAMES_PER_BATCH = 7
_OUTPUT_TABLES = ("cell_labels", "moments", "bad_frames", "decisions", "choices", "candidates")


@dataclass
class Extraction:
    """`statuses` is keyed by game id. `uuid_matches` holds a (game id, event_uuid) for each searched uuid found."""

    statuses: dict[int, str] = field(default_factory=dict)
    file_errors: dict[Path, str] = field(default_factory=dict)
    uuid_matches: list[tuple[int, str]] = field(default_factory=list)


def extract_games(
    games: Sequence[Game],
    scratch_directory: Path,
    *,
    searched_uuids: Collection[str],
    media: bool,
    on_progress: ProgressCallback,
) -> Extraction:
    """Write the output tables of `games` to Parquet files in `scratch_directory`."""
    result = Extraction()
    for game in games:
        if not (game.events_path and game.frames_path):
            result.statuses[game.game_id] = "without_events" if game.frames_path else "without_frames"
    complete_games = [game for game in games if game.game_id not in result.statuses]
    batches = list(batched(complete_games, GAMES_PER_BATCH, strict=False))
    # One string binds far faster than a list of them.
    uuid_text = " ".join(searched_uuids)
    executor = ThreadPoolExecutor(WORKER_COUNT)
    try:
        batch_results = executor.map(lambda batch: _extract_batch(batch, scratch_directory, uuid_text, media), batches)
        for index, batch_result in enumerate(batch_results, 1):
            result.statuses |= batch_result.statuses
            result.file_errors |= batch_result.file_errors
            result.uuid_matches += batch_result.uuid_matches
            on_progress("Reading games", index, len(batches))
    finally:
        executor.shutdown(cancel_futures=True)
    return result


def create_views(connection: Connection, scratch_directory: Path, game_ids: Sequence[int]) -> None:
    """Create a view of the games `game_ids` for each table that `extract_games` wrote."""
    for table in _OUTPUT_TABLES:
        paths = escape_paths(sorted(scratch_directory.glob(f"{table}_*.parquet")))
        rows = connection.read_parquet(paths, hive_partitioning=False)
        rows.filter(f"game_id in ({', '.join(map(str, game_ids))})").create_view(table)


def _extract_batch(games: Sequence[Game], scratch_directory: Path, uuid_text: str, media: bool) -> Extraction:
    with open_database(scratch_directory) as connection:
        errors = (
            read_files(connection, "events", [game.events_path for game in games if game.events_path])
            | read_files(connection, "frames", [game.frames_path for game in games if game.frames_path])
            | read_files(connection, "lineups", [game.lineups_path for game in games if game.lineups_path])
        )
        uuid_matches = run_sql(connection, "uuid_matches", event_uuids=uuid_text).fetchall()
        run_sql(connection, "moments", passes_and_shots_only=not media)
        for name in ("actions", "labels", "decisions", "choices", "candidates"):
            run_sql(connection, name)
        for table in _OUTPUT_TABLES:
            connection.table(table).to_parquet(str(scratch_directory / f"{table}_{games[0].game_id}.parquet"))
        used_ids = connection.execute("select distinct game_id from choices").fetchall()
    statuses = (
        {game.game_id: "without_frames" for game in games}
        | {game_id: "used" for (game_id,) in used_ids}
        | {game.game_id: "corrupt" for game in games if game.events_path in errors or game.frames_path in errors}
    )
    return Extraction(statuses, errors, uuid_matches)

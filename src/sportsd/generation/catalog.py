"""Find the games in a StatsBomb directory."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sportsd.core.errors import SportsdError
from sportsd.generation.database import DATA_DIRECTORY, Connection, escape_paths, read_files, run_sql


class Game(NamedTuple):
    """A path is None if the file is absent."""

    game_id: int
    events_path: Path | None
    frames_path: Path | None
    lineups_path: Path | None


class Catalog(NamedTuple):
    """`file_errors` has the error message of each corrupt file under matches/, whose games are not listed."""

    data_directory: Path
    games: list[Game]
    file_errors: dict[Path, str]


def read_catalog(connection: Connection, directory: Path, competitions: Sequence[str] = ()) -> Catalog:
    """Create the table `matches`, and list the games of `competitions` (default: all) in order of id.

    `directory` is StatsBomb's data directory, or the repository that contains it.
    """
    directory = directory.absolute()
    data_directory = directory if (directory / "matches").is_dir() else directory / "data"
    competitions_path = _find_json_file(data_directory / "competitions")
    match_paths = sorted(
        path for suffix in ("json", "json.gz") for path in data_directory.glob(f"matches/*/[!.]*.{suffix}")
    )
    if competitions_path is None or not match_paths:
        raise SportsdError(
            f"{directory} is not in StatsBomb's open-data layout. It needs competitions.json, "
            "matches/<competition>/<season>.json, events/<match>.json and three-sixty/<match>.json."
        )
    # This file decides every game's split, so it cannot be skipped.
    if errors := read_files(connection, "competitions", [competitions_path]):
        raise SportsdError(f"Cannot read {competitions_path}: {errors[competitions_path]}")
    connection.read_csv(escape_paths([DATA_DIRECTORY / "fifa_codes.csv"]), header=True).create_view("fifa_codes")
    errors = read_files(connection, "matches", match_paths)
    selection = "select game_id from matches where list_contains(selectors, lower(trim(?)))"
    game_ids = set() if competitions else set(connection.execute("select game_id from matches").fetchall())
    for competition in competitions:
        if not (selected_ids := connection.execute(selection, [competition]).fetchall()):
            seasons = "".join(f"\n  {season}" for (season,) in run_sql(connection, "seasons").fetchall())
            raise SportsdError(
                f"{directory} has no competition {competition!r}. It has:{seasons}{describe_file_errors(errors)}"
            )
        game_ids.update(selected_ids)
    kinds = ("events", "three-sixty", "lineups")
    games = [
        Game(game_id, *(_find_json_file(data_directory / kind / str(game_id)) for kind in kinds))
        for (game_id,) in sorted(game_ids)
    ]
    return Catalog(data_directory, games, errors)


def describe_file_errors(errors: dict[Path, str]) -> str:
    """Lines to append to an error message that corrupt files may explain."""
    return "".join(f"\nSkipped the corrupt file {path}: {message}" for path, message in errors.items())


def _find_json_file(stem: Path) -> Path | None:
    return next((path for suffix in (".json", ".json.gz") if (path := stem.with_suffix(suffix)).is_file()), None)

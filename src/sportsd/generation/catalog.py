"""Find the games in a StatsBomb directory, and the events of the releases to exclude."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import duckdb

from sportsd.core.errors import SportsdError
from sportsd.generation.database import Connection, escape_paths, read_files, run_sql
from sportsd.release_format import get_key_path


class Game(NamedTuple):
    """A path is None if the file is absent."""

    game_id: int
    events_path: Path | None
    frames_path: Path | None


def find_games(connection: Connection, directory: Path, competitions: Sequence[str] = ()) -> list[Game]:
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
    read_files(connection, "competitions", [competitions_path])
    read_files(connection, "matches", match_paths)
    selection = "select game_id from matches where list_contains(selectors, lower(trim(?)))"
    game_ids = set() if competitions else set(connection.execute("select game_id from matches").fetchall())
    for competition in competitions:
        if not (selected_ids := connection.execute(selection, [competition]).fetchall()):
            seasons = "".join(f"\n  {season}" for (season,) in run_sql(connection, "seasons").fetchall())
            raise SportsdError(f"{directory} has no competition {competition!r}. It has:{seasons}")
        game_ids.update(selected_ids)
    return [
        Game(game_id, *(_find_json_file(data_directory / kind / str(game_id)) for kind in ("events", "three-sixty")))
        for (game_id,) in sorted(game_ids)
    ]


def read_event_uuids(connection: Connection, releases: Sequence[str]) -> list[str]:
    """The lower-cased event_uuid of every event in `releases`."""
    uuids: set[str] = set()
    for release in releases:
        pattern = get_key_path(Path(), "[!.]*", "ground_truth").as_posix()
        paths = sorted(Path(release).expanduser().absolute().glob(pattern, case_sensitive=False))
        if not paths:
            raise SportsdError(f"Cannot exclude {release}: it has no answer_key/<split>_ground_truth.csv.")
        for path in paths:
            try:
                rows = run_sql(connection, "excluded_events", paths=escape_paths([path])).fetchall()
            except duckdb.Error as error:
                raise SportsdError(
                    f"Cannot read the column event_uuid of {path}: {str(error).splitlines()[0]}"
                ) from error
            if not rows or (None,) in rows:
                raise SportsdError(f"Cannot exclude {release}: every row of {path} needs an event_uuid.")
            uuids.update(uuid for (uuid,) in rows)
    return sorted(uuids)


def _find_json_file(stem: Path) -> Path | None:
    return next((path for suffix in (".json", ".json.gz") if (path := stem.with_suffix(suffix)).is_file()), None)

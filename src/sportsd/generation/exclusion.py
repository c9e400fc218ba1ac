"""Account for every game of the releases to exclude, so that none of them reaches a training set."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sportsd.core.errors import SportsdError
from sportsd.generation.database import Connection, fetch_rows
from sportsd.reading.files import decode_text, name_file_in_errors, read_bytes
from sportsd.reading.listing import list_key_files
from sportsd.reading.tables import read_table

_MAX_NAMED_GAMES = 20


@dataclass
class ReleaseGame:
    """A game of a release to exclude. `event_uuids` holds an empty string if an event has none."""

    release: str
    split: str
    code: str
    event_uuids: set[str] = field(default_factory=set)
    uids: list[str] = field(default_factory=list)


class Exclusion(NamedTuple):
    """The StatsBomb games that `game` is, or may be. They are none if it is `absent` from the data."""

    split: str
    game: str
    matched_by: Literal["event_uuid", "match_id", "teams", "absent"]
    game_ids: list[int]


def read_release_games(releases: Sequence[str]) -> list[ReleaseGame]:
    games: dict[tuple[str, str, str], ReleaseGame] = {}
    for release in releases:
        files = [file for file in list_key_files(Path(release).expanduser()) if file.role == "ground_truth"]
        if not files:
            raise SportsdError(f"Cannot exclude {release}: it has no answer_key/<split>_ground_truth.csv.")
        for file in files:
            path, split = Path(file.path), (file.split or "unnamed").lower()
            with name_file_in_errors(path):
                rows = read_table(decode_text(read_bytes(path))).to_records()
            if not rows or not all(row.get("uid") for row in rows):
                raise SportsdError(f"Cannot exclude {release}: {path} needs at least one row, and a uid in each.")
            for row in rows:
                key = release, split, row.get("game") or row["uid"].partition("__")[0]
                game = games.setdefault(key, ReleaseGame(*key))
                game.event_uuids.add((row.get("event_uuid") or "").lower())
                game.uids.append(row["uid"])
    return list(games.values())


def match_games(
    connection: Connection,
    games: Sequence[ReleaseGame],
    uuid_matches: Iterable[tuple[int, str]],
    usable_ids: Collection[int],
) -> list[Exclusion]:
    """Find each of `games` in the table `matches`. `uuid_matches` holds (game id, event_uuid).

    Raises SportsdError, naming them, if some are not found and could be among `usable_ids`.
    """
    ids_by_uuid = defaultdict(set)
    for game_id, uuid in uuid_matches:
        ids_by_uuid[uuid].add(game_id)
    fixtures = fetch_rows(connection.execute("select game_id, split, home_name, away_name from matches"))
    fifa_codes = {
        _normalize_name(team): code.lower() for team, code in connection.execute("from fifa_codes").fetchall()
    }
    for fixture in fixtures:
        fixture["teams"] = [_normalize_name(fixture[column] or "") for column in ("home_name", "away_name")]
    exclusions, unmatched_games = [], []
    for game in games:
        found_ids = {game_id for uuid in game.event_uuids for game_id in ids_by_uuid.get(uuid, ())}
        if game.event_uuids <= ids_by_uuid.keys():
            exclusions.append(Exclusion(game.split, game.code, "event_uuid", sorted(found_ids)))
        elif exclusion := _match_by_code(game, found_ids, fixtures, fifa_codes, usable_ids):
            exclusions.append(exclusion)
        else:
            unmatched_games.append(f"\n  {game.code} ({game.split} split of {game.release})")
    if unmatched_games:
        raise SportsdError(
            f"Cannot exclude {len(unmatched_games)} games: neither their event_uuids nor their teams identify them in "
            f"the StatsBomb data, so they could be used for training.{''.join(unmatched_games[:_MAX_NAMED_GAMES])}\n"
            "In a copy of the release's ground truth, set each one's game column to its StatsBomb match_id, or delete "
            "its rows if the data does not hold it."
        )
    return exclusions


def _match_by_code(
    game: ReleaseGame,
    found_ids: set[int],
    fixtures: Sequence[dict[str, Any]],
    fifa_codes: dict[str, str],
    usable_ids: Collection[int],
) -> Exclusion | None:
    """Match a game whose event ids StatsBomb has replaced, or whose files were not read. None means unknown."""
    tokens = [_normalize_name(token) for token in game.code.removesuffix("_GAME").split("_")]
    match_id = int(tokens.pop()) if tokens[-1].isdecimal() else None
    if match_id is not None and any(fixture["game_id"] == match_id for fixture in fixtures):
        return Exclusion(game.split, game.code, "match_id", sorted({match_id, *found_ids}))
    stems = " ".join(_normalize_name(uid.partition("__")[2]) for uid in game.uids)
    known_codes = set(fifa_codes.values())

    def is_named(team: str) -> bool:
        prefixes = tuple(token for token in tokens if token and token not in known_codes)
        return bool(team) and (fifa_codes.get(team) in tokens or team.startswith(prefixes) or team in stems)

    # A split with another name can hold games of either kind.
    candidates = [row for row in fixtures if row["split"] == game.split or game.split not in ("men", "women")]
    # Neither order nor date tells two meetings of the same teams apart, so all are excluded.
    if paired_ids := {row["game_id"] for row in candidates if all(map(is_named, row["teams"]))} - found_ids:
        return Exclusion(game.split, game.code, "teams", sorted(paired_ids | found_ids))
    if found_ids:
        return Exclusion(game.split, game.code, "event_uuid", sorted(found_ids))
    is_generated_code = match_id is not None and game.code.endswith("_GAME")
    is_identified = len(tokens) == 2 and (is_generated_code or known_codes.issuperset(tokens))
    # An identified game can still be a named team's game against one whose spelling has no code here.
    is_possible = any(
        not is_identified or (any(map(is_named, row["teams"])) and not fifa_codes.keys() >= set(row["teams"]))
        for row in candidates
        if row["game_id"] in usable_ids
    )
    return None if is_possible else Exclusion(game.split, game.code, "absent", [])


def _normalize_name(name: str) -> str:
    """Lower-case letters and digits, without accents."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())

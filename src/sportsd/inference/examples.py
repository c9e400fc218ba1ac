"""Few-shot examples: events of another release, with the answers that its key gives."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sportsd.core.errors import SportsdError
from sportsd.core.probes import PROBES
from sportsd.inference.release import Release
from sportsd.prompts.digest import compute_digest
from sportsd.prompts.events import Event, EventId, select_events
from sportsd.warehouse import connect

# A uid is <game>__<minute>_<team>_<player>, and a game's code starts with the codes of its two teams.
_GAMES_QUERY = """
    select
        split,
        game,
        list(uid) as uids,
        list(lower(event_uuid)) as event_uuids,
        list(distinct lower(split_part(split_part(uid, '__', 2), '_', 2))) as team_names
    from events
    group by split, game
"""
_ANSWERS_QUERY = """
    select action, accuracy / sum(accuracy) over () as q1_prob, success_value as q2_value, ev as q3_ev
    from options
    left join option_features using (split, uid, action)
    where split = ? and uid = ?
"""


@dataclass(frozen=True)
class SolvedEvent:
    """`ratings` maps a probe to each action's true value. It lacks q2_value unless the release has option features."""

    event: Event
    ratings: dict[str, dict[str, float]]

    def format_answer(self, protocol: str) -> str:
        if protocol == "ratings":
            return json.dumps(self.ratings)
        # Always taking the first of tied actions would teach a preference for early letters.
        best_actions = [action for action, probability in self.ratings["q1_prob"].items() if probability]
        return f"ANSWER: {min(best_actions, key=lambda action: compute_digest([self.event.id, action]))}"


class _Game(NamedTuple):
    split: str
    code: str
    uids: list[str]
    event_uuids: list[str | None]
    team_names: list[str]


def select_examples(source: Release, scored_release: Release, count: int) -> list[SolvedEvent]:
    """Return `count` events of `source`, from games that `scored_release` lacks. A larger `count` extends a smaller."""
    scored_games = _load_games(scored_release)
    scored_codes = {game.code for game in scored_games}
    scored_uuids = {uuid for game in scored_games for uuid in game.event_uuids if uuid}
    # `sportsd generate` names a game differently from SportsD, and the two may have sampled none of the same events.
    has_other_codes = source.info.is_generated != scored_release.info.is_generated
    event_ids = {
        EventId(game.split, uid)
        for game in _load_games(source)
        if game.code not in scored_codes
        and scored_uuids.isdisjoint(game.event_uuids)
        and not (has_other_codes and _has_same_teams(game, scored_games))
        for uid in game.uids
    }
    if len(event_ids) < count:
        raise SportsdError(
            f"--examples {count} needs {count} events from games that are not in {scored_release.info.directory}, and "
            f"{source.info.directory} has {len(event_ids)}. Give --examples-from a release of other games, such as "
            "one from `sportsd generate --exclude-release`."
        )
    events = select_events([event for event in source.events if event.id in event_ids], limit=count)
    with connect(source.warehouse_path) as warehouse:
        return [
            SolvedEvent(event, _collect_ratings(event, warehouse.rows(_ANSWERS_QUERY, event.id))) for event in events
        ]


def _load_games(release: Release) -> list[_Game]:
    with connect(release.warehouse_path) as warehouse:
        return [_Game(*row) for row in warehouse.fetch(_GAMES_QUERY)[1]]


def _has_same_teams(game: _Game, other_games: Sequence[_Game]) -> bool:
    team_codes, team_names = set(game.code.split("_")[:2]), set(game.team_names)
    return any(
        team_codes == set(other.code.split("_")[:2])
        or team_names.issubset(other.team_names)
        or team_names.issuperset(other.team_names)
        for other in other_games
        if other.split == game.split
    )


def _collect_ratings(event: Event, rows: Sequence[dict[str, Any]]) -> dict[str, dict[str, float]]:
    rows_by_action = {row["action"]: row for row in rows}
    return {
        probe: {action: round(rows_by_action[action][probe], 4) for action in event.actions}
        for probe in PROBES
        if all(row[probe] is not None for row in rows)
    }

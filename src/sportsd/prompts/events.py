"""The events of a warehouse, reduced to what a request needs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sportsd.core.errors import SportsdError
from sportsd.core.pitch import Point
from sportsd.prompts.digest import compute_digest
from sportsd.warehouse import Warehouse, get_release_info

# Lists are ordered by label or by position, so that they reveal nothing of the answer key's row order.
_EVENTS_QUERY = """
    with offered_options as (
        select
            split,
            uid,
            list(
                {'action': action, 'is_shot': action_type = 'shot'}
                order by action_type = 'shot', length(action), action
            ) as options
        from options
        group by split, uid
    )

    select
        split, uid, stratum, minute, pitch_x, pitch_y, attack_dir, mirrored, options,
        has_map, map_path, has_clip, clip_path, frame_paths, n_frames
    from events
    inner join offered_options using (split, uid)
    order by split, uid
"""
_POSITIONS_QUERY = """
    select
        split,
        uid,
        list({'action': action, 'x': pitch_x, 'y': pitch_y} order by length(action), action)
            filter (role = 'teammate' and action is not null) as teammates,
        list({'x': pitch_x, 'y': pitch_y} order by pitch_x, pitch_y) filter (role = 'opponent') as opponents,
        max({'x': pitch_x, 'y': pitch_y}) filter (role = 'keeper') as keeper
    from positions
    where pitch_x is not null and pitch_y is not null
    group by split, uid
"""
_EVENT_VARIABLES = ("minute", "pitch_x", "pitch_y", "attack_dir", "mirrored", "options")
_NO_POSITIONS = {"teammates": (), "opponents": (), "keeper": None}


class EventId(NamedTuple):
    split: str
    uid: str

    def __str__(self) -> str:
        return f"{self.split}/{self.uid}"


@dataclass(frozen=True)
class Event:
    """`template_variables` and the content of the media files are all that a model may see.

    `key_actions` maps each letter that a perturbation changed to the answer key's letter for that teammate.
    """

    id: EventId
    stratum: str
    template_variables: dict[str, Any]
    actions: tuple[str, ...]
    shot_action: str | None = None
    map_path: Path | None = None
    clip_path: Path | None = None
    frame_paths: tuple[Path, ...] = ()
    listed_frame_count: int = 0
    own_keeper: Point | None = None
    key_actions: dict[str, str] = field(default_factory=dict)

    @property
    def has_positions(self) -> bool:
        return any(self.template_variables.get(name) for name in _NO_POSITIONS)


def load_events(warehouse: Warehouse) -> list[Event]:
    """Return every event, ordered by split and uid."""
    directory = get_release_info(warehouse).directory
    positions = _load_positions(warehouse)
    events = []
    for row in warehouse.rows(_EVENTS_QUERY):
        event_id = EventId(row["split"], row["uid"])
        events.append(
            Event(
                id=event_id,
                stratum=row["stratum"],
                template_variables={name: row[name] for name in _EVENT_VARIABLES}
                | positions.get(event_id, _NO_POSITIONS),
                actions=tuple(option["action"] for option in row["options"]),
                shot_action=next((option["action"] for option in row["options"] if option["is_shot"]), None),
                map_path=directory / row["map_path"] if row["has_map"] else None,
                clip_path=directory / row["clip_path"] if row["has_clip"] else None,
                frame_paths=tuple(directory / path for path in row["frame_paths"]),
                listed_frame_count=row["n_frames"] or 0,
            )
        )
    return events


def select_events(
    events: Sequence[Event], *, splits: Sequence[str] = (), limit: int | None = None, seed: int = 0
) -> list[Event]:
    """Return the first `limit` events of a seeded order that keeps each split and stratum in proportion.

    A larger `limit` extends a smaller one, so the replies of a trial count towards the full run.
    """
    known_splits = sorted({event.id.split for event in events})
    if unknown_splits := sorted(set(splits).difference(known_splits)):
        raise SportsdError(f"No event has the split {unknown_splits[0]!r}. The splits are: {', '.join(known_splits)}.")
    if limit is not None and limit < 1:
        raise SportsdError(f"The limit must be at least 1, not {limit}.")
    groups: dict[tuple[str, str], list[Event]] = defaultdict(list)
    for event in sorted(events, key=lambda event: compute_digest([seed, event.id])):
        if not splits or event.id.split in splits:
            groups[event.id.split, event.stratum].append(event)
    quantiles = [((index + 0.5) / len(group), event) for group in groups.values() for index, event in enumerate(group)]
    return [event for _, event in sorted(quantiles, key=lambda pair: pair[0])][:limit]


def _load_positions(warehouse: Warehouse) -> dict[EventId, dict[str, Any]]:
    return {
        EventId(row["split"], row["uid"]): {name: row[name] or default for name, default in _NO_POSITIONS.items()}
        for row in warehouse.rows(_POSITIONS_QUERY)
    }

"""Write the sampled events as a release, a few games at a time so that memory stays constant."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

from sportsd.core.pitch import Point
from sportsd.generation.database import Connection, fetch_rows, run_sql
from sportsd.generation.media import MediaJob, draw_events
from sportsd.generation.settings import EV_DECIMALS, ProgressCallback
from sportsd.release_format import (
    SHOT,
    KeyEvent,
    Option,
    Scene,
    get_key_path,
    get_media_directory,
    write_answer_key,
    write_csv,
    write_manifest,
    write_option_features,
    write_positions,
    write_responses,
)

type Row = Mapping[str, Any]

GAMES_PER_BATCH = 14
RULE_MODEL = "rule_shoot_or_forward"


def write_events(
    connection: Connection, release: Path, event_count: int, *, media: bool, on_progress: ProgressCallback
) -> None:
    """Write the key, the manifest, the reference rule's responses and, if `media`, the maps and frames."""
    manifest: list[tuple[str, str, int]] = []
    rule_picks: defaultdict[str, dict[str, str]] = defaultdict(dict)
    stage = "Drawing events" if media else "Writing events"
    game_ids = [
        row[0] for row in connection.execute("select distinct game_id from sampled_events order by 1").fetchall()
    ]
    for batch in batched(game_ids, GAMES_PER_BATCH, strict=False):
        rows = fetch_rows(run_sql(connection, "release_events", game_ids=batch, shot_label=SHOT))
        earlier_moments = defaultdict(list)
        for moment in fetch_rows(run_sql(connection, "earlier_moments", game_ids=batch)) if media else ():
            earlier_moments[moment["game_id"], moment["decision_index"]].append(moment)
        events_by_split, jobs = defaultdict(list), []
        for row in rows:
            event, split = _create_event(row), row["split"]
            moments = earlier_moments[row["game_id"], row["decision_index"]]
            events_by_split[split].append((event, row))
            rule_picks[split][event.uid] = row["rule_action"]
            manifest.append((split, event.uid, len(moments) + 1 if media else 0))
            if media:
                jobs.append(MediaJob(get_media_directory(release, split, event.uid), event.scene, moments))
        for split, events in events_by_split.items():
            _append_key_rows(release, split, events)
        for drawn_count in draw_events(jobs) if media else [0]:
            on_progress(stage, len(manifest) - len(jobs) + drawn_count, event_count)
    write_manifest(release, manifest, has_maps=media)
    for split, picks in rule_picks.items():
        write_responses(release, split, RULE_MODEL, picks)


def _append_key_rows(release: Path, split: str, events_with_rows: Sequence[tuple[KeyEvent, Row]]) -> None:
    events = [event for event, _ in events_with_rows]
    write_answer_key(release, split, events, decimals=EV_DECIMALS, append=True)
    write_option_features(release, split, events, append=True)
    write_positions(release, split, events, flag_keepers=True, append=True)
    stability_rows = (
        {"uid": event.uid, "stability": row["stability"], "fresh_stability": row["fresh_stability"]}
        for event, row in events_with_rows
    )
    write_csv(get_key_path(release, split, "stability"), stability_rows, append=True)


def _create_event(row: Row) -> KeyEvent:
    options = {action: Option(action, Point(x, y), *values) for action, x, y, *values in row["options"]}
    return KeyEvent(
        game=row["game"],
        stem=row["stem"],
        event_uuid=row["event_uuid"],
        minute=row["minute"],
        stratum=row["stratum"],
        options=tuple(options.values()),
        choice=options[row["chosen_action"]],
        offside_line=row["offside_line"],
        display_names={name: row[name] for name in ("game_name", "team_name", "player_name")},
        scene=Scene(
            actor=Point(**row["ball"]),
            teammates={option.letter: option.target for option in options.values() if option.letter},
            opponents=tuple(Point(**opponent) for opponent in row["opponents"]),
            keeper=row["keeper"] and Point(**row["keeper"]),
            own_keeper=row["own_keeper"] and Point(**row["own_keeper"]),
            visible_area=tuple(Point(**vertex) for vertex in row["visible_area"]),
        ),
    )

"""Write a release's files. Every writer creates its parent directories, and gives the same bytes on any platform."""

import csv
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from sportsd.release_format.layout import MANIFEST, MAP_NAME, get_key_path, get_media_directory, get_response_path
from sportsd.release_format.records import SHOT, KeyEvent, round_value

type Row = Mapping[str, object]


def write_answer_key(
    release: Path, split: str, events: Sequence[KeyEvent], *, decimals: int = 4, append: bool = False
) -> None:
    """Write the card's two files. `decimals` is the precision that the EVs were rounded to."""
    ground_truth_rows = (_create_ground_truth_row(event, decimals) for event in events)
    write_csv(get_key_path(release, split, "ground_truth"), ground_truth_rows, append=append)
    option_rows = (row for event in events for row in _create_option_rows(event))
    write_csv(get_key_path(release, split, "options"), option_rows, append=append)


def write_option_features(release: Path, split: str, events: Iterable[KeyEvent], *, append: bool = False) -> None:
    rows = (
        {
            "uid": event.uid,
            "action": option.action,
            "success_probability": option.success_probability,
            "success_value": option.success_value,
            "failure_value": option.failure_value,
            "target_x": round(option.target.x, 2),
            "target_y": round(option.target.y, 2),
        }
        | ({} if event.offside_line is None else {"offside_line": event.offside_line if option.letter else None})
        for event in events
        for option in event.options
    )
    write_csv(get_key_path(release, split, "option_features"), rows, append=append)


def write_positions(
    release: Path, split: str, events: Iterable[KeyEvent], *, flag_keepers: bool = False, append: bool = False
) -> None:
    """`flag_keepers` adds the column `is_keeper`, for events whose `own_keeper` is known wherever one is visible."""
    rows = (row for event in events for row in _create_position_rows(event, flag_keepers))
    write_csv(get_key_path(release, split, "positions"), rows, append=append)


def write_manifest(release: Path, entries: Iterable[tuple[str, str, int]], *, has_maps: bool = True) -> None:
    """`entries` holds (split, uid, frame count). The manifest lists no clips."""
    rows = (
        {
            "uid": uid,
            "split": split,
            "map_path": (get_media_directory(Path(), split, uid) / MAP_NAME).as_posix() if has_maps else "",
            "clip_path": "",
            "n_frames": frame_count,
        }
        for split, uid, frame_count in entries
    )
    write_csv(release / MANIFEST, rows)


def write_responses(
    release: Path, split: str, model: str, entries: Mapping[str, object], *, condition: str = "full"
) -> None:
    """`entries` maps a uid to its probes, or to a plain pick."""
    write_text(get_response_path(release, split, model, condition), f"{json.dumps(entries)}\n")


def write_text(path: Path, text: str) -> None:
    """Write a marker or another text file as UTF-8."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")


def write_csv(path: Path, rows: Iterable[Row], *, append: bool = False) -> None:
    """The keys of the first row are the header, unless the file has one. None is written as an empty field."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a" if append else "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        for index, row in enumerate(rows):
            if index == 0 and file.tell() == 0:
                writer.writerow(row.keys())
            writer.writerow(row.values())


def _create_ground_truth_row(event: KeyEvent, decimals: int) -> Row:
    best, choice = event.best_option, event.choice
    v_optimal, v_human = best.ev, choice.ev
    if best is choice and event.realized_value is not None:
        v_optimal = v_human = event.realized_value
    values = sorted((option.ev for option in event.options), reverse=True)
    return {
        "uid": event.uid,
        "game": event.game,
        "stratum": event.stratum,
        "stem": event.stem,
        "minute": event.minute,
        "event_uuid": event.event_uuid,
        "astar_type": best.type,
        "astar_letter": best.letter,
        "human_took": choice.type,
        "human_letter": choice.letter,
        "V_optimal": v_optimal,
        "V_human": v_human,
        "Delta": round_value(best.ev - choice.ev, decimals),
        "sd": round_value(math.dist(values, [fmean(values)] * len(values)) / math.sqrt(len(values)), decimals),
        "margin": round_value(values[0] - values[1], decimals) if len(values) > 1 else None,
        "n_pass_options": sum(option.action != SHOT for option in event.options),
        "actor_x": round(event.scene.actor.x, 2),
        "actor_y": round(event.scene.actor.y, 2),
        "attack_dir": "left" if event.is_mirrored else "right",
        "mirrored": event.is_mirrored,
        **event.display_names,
    }


def _create_option_rows(event: KeyEvent) -> Iterator[Row]:
    best = event.best_option
    for option in event.options:
        yield {
            "uid": event.uid,
            "game": event.game,
            "stratum": event.stratum,
            "action": option.action,
            "type": option.type,
            "ev": option.ev,
            "is_a_star": option is best,
        }


def _create_position_rows(event: KeyEvent, flag_keepers: bool) -> Iterator[Row]:
    scene = event.scene
    players = [
        ("actor", "", scene.actor),
        *(("teammate", letter, position) for letter, position in scene.teammates.items()),
        *(("opponent", "", position) for position in scene.opponents),
        *([("keeper", "", scene.keeper)] if scene.keeper else []),
    ]
    for role, letter, (x, y) in players:
        row = {"uid": event.uid, "role": role, "action": letter, "x": round(x, 2), "y": round(y, 2)}
        if flag_keepers:
            row["is_keeper"] = role == "keeper" or (role != "opponent" and (x, y) == scene.own_keeper)
        yield row

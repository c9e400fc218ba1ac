"""Write a synthetic release to disk."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from sportsd import release_format
from sportsd.core.errors import SportsdError
from sportsd.core.extras import require_extra
from sportsd.release_format import KeyEvent, round_value
from sportsd.sample.events import MAX_EVENTS_IN_GAME, SPLITS, Event, create_events
from sportsd.sample.experiments import write_experiments
from sportsd.sample.responders import BASE_RESPONDERS, create_responder, rate_actions

DEFAULT_GAMES = 30
DEFAULT_EVENTS = 150
DEFAULT_RUNS = len(BASE_RESPONDERS)
FRAME_COUNT = 4
MARKER_TEXT = (
    "This directory is synthetic data from `sportsd sample`, not the SportsD release.\n"
    "Its teams, values and models are invented, so no score on it says anything about real ones.\n"
)


def write_sample(
    directory: Path,
    *,
    seed: int = 0,
    games: int = DEFAULT_GAMES,
    events: int = DEFAULT_EVENTS,
    runs: int = DEFAULT_RUNS,
    media: bool = False,
) -> None:
    """Write a synthetic release, with a men's and a women's split, into a new or empty `directory`.

    `games` and `events` count per split; with fewer events than games, each event has its own game.
    A run is one model under one condition, with a file in each split; adding runs changes no other file.
    `media` also draws each event's action map and frames, and needs the `plot` extra.
    `experiments/` is a further responses directory, which a build reads only when `--responses` names it.

    Raises SportsdError if `directory` is not empty or not writable, or a count is out of range.
    """
    _validate_counts(games=games, events=events, runs=runs)
    if media:
        require_extra("plot")
    splits = {split: create_events(split, seed=seed, game_count=games, event_count=events) for split in SPLITS}
    try:
        if directory.exists() and any(directory.iterdir()):
            raise SportsdError(f"{directory} is not empty. Give a new or empty directory for the sample.")
        # Written first, so that an incomplete sample is also marked as synthetic.
        release_format.write_text(directory / release_format.SAMPLE_MARKER, MARKER_TEXT)
        for split, split_events in splits.items():
            _write_key_files(directory, split, split_events)
            _write_responses(directory, split, split_events, seed=seed, runs=runs)
            if media:
                _write_media(directory, split, split_events)
        write_experiments(directory / "experiments", splits, seed=seed)
        manifest_entries = ((split, event.uid, FRAME_COUNT) for split in splits for event in splits[split])
        release_format.write_manifest(directory, manifest_entries)
    except OSError as error:
        raise SportsdError(f"Cannot write the sample to {directory}: {error}") from error


def _validate_counts(*, games: int, events: int, runs: int) -> None:
    for name, count, minimum in (("games", games, 1), ("events", events, 1), ("runs", runs, 0)):
        if count < minimum:
            raise SportsdError(f"The number of {name} must be at least {minimum}, not {count}.")
    min_games = math.ceil(events / MAX_EVENTS_IN_GAME)
    if games < min_games:
        raise SportsdError(f"{events} events need at least {min_games} games, not {games}.")


def _write_key_files(directory: Path, split: str, events: Sequence[Event]) -> None:
    release_format.write_answer_key(directory, split, events)
    release_format.write_option_features(directory, split, map(_round_features, events))
    release_format.write_positions(directory, split, events)


def _round_features(event: KeyEvent) -> KeyEvent:
    features = ("success_probability", "success_value", "failure_value")
    options = (
        replace(option, **{name: round_value(getattr(option, name), 5) for name in features})  # type: ignore[arg-type]
        for option in event.options
    )
    return replace(event, options=tuple(options))


def _write_responses(directory: Path, split: str, events: Sequence[Event], *, seed: int, runs: int) -> None:
    for index in range(runs):
        responder = create_responder(index, seed=seed)
        entries = rate_actions(responder, events, Random(f"{seed} run {index} {split}"))
        release_format.write_responses(directory, split, responder.model, entries, condition=responder.condition)


def _write_media(directory: Path, split: str, events: Sequence[Event]) -> None:
    from sportsd.sample.media import draw_media

    for event in events:
        media_directory = release_format.get_media_directory(directory, split, event.uid)
        draw_media(event.scene, media_directory, n_frames=FRAME_COUNT, is_mirrored=event.is_mirrored)

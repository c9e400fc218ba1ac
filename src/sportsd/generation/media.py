"""Draw the events' maps and frames in worker processes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, batched
from pathlib import Path
from typing import Any, NamedTuple

from joblib import Parallel, delayed
from PIL.Image import Image

from sportsd.core.pitch import Point
from sportsd.generation.settings import WORKER_COUNT
from sportsd.release_format import Scene, action_map

EVENTS_PER_TASK = 16
_BALL_HOLDER_COLOURS = {
    "actor": action_map.ACTOR_COLOUR,
    "teammate": action_map.TEAMMATE_COLOUR,
    "opponent": action_map.OPPONENT_COLOUR,
}


class MediaJob(NamedTuple):
    """`earlier_moments` holds the event's rows of sql/earlier_moments.sql."""

    directory: Path
    scene: Scene
    earlier_moments: Sequence[Mapping[str, Any]]


def draw_events(jobs: Sequence[MediaJob]) -> Iterator[int]:
    """Draw `jobs`, and yield the number that are complete from time to time."""
    tasks = list(batched(jobs, EVENTS_PER_TASK, strict=False))
    # Unlike multiprocessing, joblib does not need a __main__ guard in the calling script.
    parallel = Parallel(n_jobs=WORKER_COUNT if len(tasks) > 1 else 1, return_as="generator")
    yield from accumulate(parallel(delayed(_draw_task)(task) for task in tasks))


def _draw_task(jobs: Sequence[MediaJob]) -> int:
    for directory, scene, earlier_moments in jobs:
        last_frame = action_map.draw_frame(
            scene.actor,
            scene.visible_area,
            teammates=scene.teammates.values(),
            opponents=scene.opponents,
            keeper=scene.keeper,
            own_keeper=scene.own_keeper,
        )
        frames = [*map(_draw_earlier_moment, earlier_moments), last_frame]
        action_map.write_media(directory, action_map.draw_action_map(scene), frames)
    return len(jobs)


def _draw_earlier_moment(moment: Mapping[str, Any]) -> Image:
    return action_map.draw_frame(
        Point(**moment["ball"]),
        [Point(**vertex) for vertex in moment["visible_area"]],
        teammates=[Point(**position) for position in moment["teammates"]],
        opponents=[Point(**position) for position in moment["opponents"]],
        keeper=moment["keeper"] and Point(**moment["keeper"]),
        own_keeper=moment["own_keeper"] and Point(**moment["own_keeper"]),
        actor_colour=_BALL_HOLDER_COLOURS[moment["ball_holder"]],
        caption=f"{moment['age']:.1f} s earlier",
    )

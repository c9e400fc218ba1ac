"""The Inspect scorer. It parses a reply, and the warehouse's SQL scores it."""

import atexit
import json
import shutil
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

import anyio
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer
from inspect_ai.solver import TaskState

from sportsd.core.errors import SportsdError
from sportsd.inference.model_output import read_reply
from sportsd.inference.release import Release, load_release
from sportsd.inference.replies import create_entry, get_unanswered_reason
from sportsd.prompts.events import EventId
from sportsd.prompts.replies import PROBES
from sportsd.warehouse import connect

_MEASURES = ("regret", "skill", "accuracy")


@cache
def load_temporary_release(directory: str | None) -> Release:
    """Build the answer key into a directory that lasts as long as the process."""
    temporary_directory = mkdtemp(prefix="sportsd-")
    atexit.register(shutil.rmtree, temporary_directory, ignore_errors=True)
    # Events are scored singly, and one event's ratings may be 1, 2 and 3 by chance.
    return load_release(directory, Path(temporary_directory), rank_order="high")


@scorer(metrics={measure: [mean()] for measure in _MEASURES})
def warehouse_scorer(release: str | None, probe: str) -> Scorer:
    """Regret, skill and accuracy of `probe`. An unanswered event scores as a random pick."""
    if probe not in (*PROBES, "choice"):
        raise SportsdError(f"There is no probe {probe!r}. Use one of: {', '.join(PROBES)}.")
    loaded_release = load_temporary_release(release)
    events = {event.id: event for event in loaded_release.events}
    warehouse = connect(loaded_release.warehouse_path)

    async def score(state: TaskState, target: Target) -> Score:
        event = events[EventId(state.metadata["split"], state.metadata["uid"])]
        entry = create_entry(read_reply(state.output), event, "choice" if probe == "choice" else "ratings") or {}
        result = await anyio.to_thread.run_sync(
            lambda: warehouse.score({event.id.uid: entry}, probe=probe, split=event.id.split, strict=False)
        )
        return Score(
            value={measure: getattr(result, measure) for measure in _MEASURES},
            answer=entry if isinstance(entry, str) else json.dumps(entry),
            explanation=get_unanswered_reason(entry),
        )

    return score

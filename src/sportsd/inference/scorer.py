"""The Inspect scorer. It parses a reply, and SQL reads the score of its pick from the mart `options`."""

import atexit
import json
import shutil
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from inspect_ai.scorer import Score, Scorer, Target, mean, scorer
from inspect_ai.solver import TaskState

from sportsd.core.errors import SportsdError
from sportsd.core.probes import PROBES
from sportsd.inference.model_output import read_reply
from sportsd.inference.release import Release, load_release
from sportsd.inference.replies import Entry, create_entry, get_unanswered_reason
from sportsd.prompts.events import EventId
from sportsd.prompts.perturbations import perturb_event
from sportsd.warehouse import Warehouse, connect

_MEASURES = ("regret", "skill", "accuracy")
# Inspect needs a score for each sample, and the parser leaves only offered actions and finite numbers, so none of
# the checks of Warehouse.score apply. Tied actions share the pick. With no rating all tie, which is a random pick.
_SCORE_QUERY = """
    with rated_options as (
        select *, ($ratings::double[])[list_position($actions::varchar[], action)] as rating
        from scored_options
        where split = $split and uid = $uid
    )

    select avg(regret) as regret, avg(skill) as skill, avg(accuracy) as accuracy
    from rated_options
    group by rating
    order by rating desc nulls last
    limit 1
"""


class EventScorer:
    """Scores one entry at a time, as a build with default settings does."""

    def __init__(self, warehouse: Warehouse, probe: str) -> None:
        self._warehouse, self._probe = warehouse, probe
        warehouse.fetch("create or replace temporary table scored_options as from options order by split, uid")

    def score_entry(self, event_id: EventId, entry: Entry) -> dict[str, float]:
        ratings = {entry: 1} if isinstance(entry, str) else entry.get(self._probe, {})
        parameters = {**event_id._asdict(), "actions": list(ratings), "ratings": list(ratings.values())}
        return self._warehouse.rows(_SCORE_QUERY, parameters)[0]


@cache
def load_temporary_release(directory: str | None) -> Release:
    """Build the answer key into a directory that lasts as long as the process."""
    temporary_directory = mkdtemp(prefix="sportsd-")
    atexit.register(shutil.rmtree, temporary_directory, ignore_errors=True)
    return load_release(directory, Path(temporary_directory))


@scorer(metrics={measure: [mean()] for measure in _MEASURES})
def warehouse_scorer(release: str | None, probe: str, perturb: str = "none") -> Scorer:
    """Regret, skill and accuracy of `probe`. An unanswered event scores as a random pick."""
    if probe not in (*PROBES, "choice"):
        raise SportsdError(f"There is no probe {probe!r}. Use one of: {', '.join(PROBES)}.")
    loaded_release = load_temporary_release(release)
    events = {event.id: event for event in loaded_release.events}
    event_scorer = EventScorer(connect(loaded_release.warehouse_path), probe)

    async def score(state: TaskState, target: Target) -> Score:
        event = perturb_event(events[EventId(state.metadata["split"], state.metadata["uid"])], perturb)
        entry = create_entry(read_reply(state.output), event, "choice" if probe == "choice" else "ratings") or {}
        return Score(
            value=event_scorer.score_entry(event.id, entry),
            answer=entry if isinstance(entry, str) else json.dumps(entry),
            explanation=get_unanswered_reason(entry),
        )

    return score

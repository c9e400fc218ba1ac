"""Which events of a release a command requests."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sportsd.core.paths import StrPath
from sportsd.inference.release import Release
from sportsd.prompts.events import Event, select_events
from sportsd.warehouse import connect
from sportsd.warehouse.subsets import resolve_subset


@dataclass(frozen=True)
class Selection:
    """The field names are those of the run record. `subset` describes --where and --subset."""

    limit: int | None = None
    selection_seed: int = 0
    subset: str | None = None


def select_release_events(
    release: Release, *, splits: Sequence[str], where: str | None, subset: StrPath | None, limit: int | None, seed: int
) -> tuple[list[Event], Selection]:
    """`limit` applies to the events that `splits`, `where` and `subset` leave."""
    events, description = release.events, None
    if where is not None or subset is not None:
        with connect(release.warehouse_path) as warehouse:
            resolved = resolve_subset(warehouse, where=where, subset_file=Path(subset).expanduser() if subset else None)
        if resolved:
            event_ids, description = set(resolved.events), resolved.description
            events = [event for event in events if event.id in event_ids]
    return select_events(events, splits=splits, limit=limit, seed=seed), Selection(limit, seed, description)

"""Resolve `--where` and `--subset` to a set of events, with a description of how they were selected."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol, Self

from sportsd.core.errors import SportsdError
from sportsd.reading.files import name_file_in_errors
from sportsd.reading.subsets import read_subset
from sportsd.warehouse.warehouse import Warehouse

type Event = tuple[str, str]

MAX_LISTED_UIDS = 3
# Defines the relation `subset` from Subset.parameters.
SUBSET_CTE = "with subset as (select unnest($subset_splits) as split, unnest($subset_uids) as uid)"


class Database(Protocol):
    """Anything with the relation `events`, such as a Warehouse. `fetch` raises SportsdError for invalid SQL."""

    def fetch(self, sql: str, /) -> tuple[list[str], list[tuple[Any, ...]]]: ...


@dataclass(frozen=True)
class Subset:
    """`events` are (split, uid), sorted. Each of `reasons` completes "the events ...", such as "where minute > 80"."""

    events: tuple[Event, ...]
    n_release_events: int
    reasons: tuple[str, ...] = ()

    @property
    def reason(self) -> str:
        return " and ".join(self.reasons)

    @property
    def description(self) -> str:
        return f"{len(self.events):,} of {self.n_release_events:,} events: those {self.reason}"

    @property
    def parameters(self) -> dict[str, object]:
        """The query parameters of SUBSET_CTE."""
        return {"subset_splits": [split for split, _ in self.events], "subset_uids": [uid for _, uid in self.events]}

    def intersect(self, events: Iterable[Event], reason: str) -> Self:
        """Keep only `events`. Raises SportsdError if none is left."""
        subset = replace(self, events=tuple(sorted(set(self.events) & set(events))), reasons=(*self.reasons, reason))
        if not subset.events:
            raise SportsdError(f"The selection is empty: the release has no events {subset.reason}.")
        return subset


def resolve_subset(database: Database, *, where: str | None = None, subset_file: Path | None = None) -> Subset | None:
    """The events that meet the SQL condition `where` and are listed in `subset_file`. None if neither is given.

    Raises SportsdError for an invalid condition, an unknown uid or an empty selection.
    """
    if where is None and subset_file is None:
        return None
    subset = select_all_events(database)
    if subset_file is not None:
        subset = subset.intersect(_match_listed_events(subset_file, subset.events), f"in {subset_file.name}")
    if where is not None:
        subset = subset.intersect(_filter_events(database, where), f"where {' '.join(where.split())}")
    return subset


def select_all_events(database: Database) -> Subset:
    events = sorted(database.fetch("select split, uid from events")[1])
    return Subset(tuple(events), len(events))


def select_common_events(warehouse: Warehouse, subset: Subset, models: Collection[str], probe: str | None) -> Subset:
    """The events of `subset` on which all of `models` are scored. Raises SportsdError if there is none."""
    if not models:
        raise SportsdError("--common needs at least one model among the selected runs.")
    query = """
        select split, uid from scores
        where contestant in $models and if(kind = 'model' and $probe is not null, probe = $probe, is_headline)
        group by split, uid having count(*) = len($models)
    """
    events = warehouse.fetch(query, {"models": list(models), "probe": probe})[1]
    reason = {1: f"that {min(models)} has", 2: "that both runs share"}.get(len(models))
    return subset.intersect(events, reason or f"that all {len(models):,} selected runs share")


def _match_listed_events(path: Path, events: Sequence[Event]) -> list[Event]:
    """A uid without a split matches that uid in every split."""
    matches: dict[tuple[str | None, str], list[Event]] = defaultdict(list)
    for event in events:
        matches[event].append(event)
        matches[None, event[1]].append(event)
    with name_file_in_errors(path):
        listed = read_subset(path)
    if unknown := [(split, uid) for split, uid in listed if (split, uid) not in matches]:
        examples = ", ".join(
            f"{uid[:80]!r}{f' in {split}' if split else ''}" for split, uid in unknown[:MAX_LISTED_UIDS]
        )
        raise SportsdError(
            f"{path}: {len(unknown):,} of its {len(listed):,} uids are not in the release, such as {examples}. "
            "Give one uid to a line, or a table with a uid column."
        )
    return [event for key in listed for event in matches[key]]


def _filter_events(database: Database, condition: str) -> list[Event]:
    try:
        # The newline ends a trailing SQL comment.
        _, rows = database.fetch(f"select split, uid, ({condition}\n) from events")
    except SportsdError as error:
        columns = ", ".join(database.fetch("from events limit 0")[0])
        cause = str(error).partition("\n")[0]
        raise SportsdError(f"--where {condition!r} is invalid. {cause}\nThe columns of events: {columns}") from error
    if any(len(row) != 3 or not isinstance(row[2], bool | None) for row in rows):
        raise SportsdError(f"--where {condition!r} must be true or false for each event, as in: margin > 0.01")
    return [(split, uid) for split, uid, is_selected in rows if is_selected]

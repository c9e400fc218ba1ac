"""The sentences that let a results table stand alone: what its columns mean, and what it omits."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from sportsd.warehouse import Warehouse
from sportsd.warehouse.leaderboard import LeaderboardFilter, Row, get_row_name, is_partial, list_omitted_names

MAX_LISTED_NAMES = 5
DIRECTIONS = {"regret": "Lower regret", "skill": "Higher skill", "accuracy": "Higher accuracy"}


def describe_events(rows: Sequence[Row]) -> Iterator[str]:
    """The events of each split and stratum, and the probe."""
    counts = {(row["split"], row.get("stratum", "all")): row["n_events"] for row in _list_complete_rows(rows)}
    labels = [
        f"{count:,} in {'all splits' if split == 'all' else split}{'' if stratum == 'all' else f', {stratum}'}"
        for (split, stratum), count in sorted(counts.items())
    ]
    if labels:
        yield f"Events: {'; '.join(labels)}."
    if len(probes := _list_probes(rows)) == 1:
        yield f"Models are scored on the probe {probes[0]}."
    if any(map(is_partial, rows)):
        yield "A partial run is scored on its own events only."


def describe_columns(columns: Collection[str], rows: Sequence[Row], metrics: Sequence[str]) -> Iterator[str]:
    by_experiment = "experiment" in columns
    yield " ".join(f"{DIRECTIONS[metric]} is better." for metric in metrics)
    yield f"Brackets are 95% intervals, {'over games and repeats' if by_experiment else 'clustered by game'}."
    if "range" in columns:
        yield "Range: the ranks that paired tests of regret allow, Holm-adjusted over all pairs ranked together."
    if "vs players" in columns and by_experiment:
        yield "Vs players: a paired test of regret at the 5% level, not adjusted."
    elif "vs players" in columns:
        sizes = sorted({row["family_size"] for row in rows if row["family_size"] and row["verdict"]})
        yield (
            "Vs players: a paired test of regret at the 5% level, Holm-adjusted among the runs of one condition and "
            f"probe, and among the baselines (family sizes: {', '.join(map(str, sizes)) or 'none'})."
        )


def list_leaderboard_notes(warehouse: Warehouse, selection: LeaderboardFilter, rows: Sequence[Row]) -> Iterator[str]:
    """What a reader must know in any format."""
    is_pooled = list(selection.splits) == ["all"] and list(selection.strata) == ["all"]
    if is_pooled and selection.probe is None and (names := list_omitted_names(warehouse, selection, rows)):
        cause = "Not in every split of these events" if selection.subset else "Not in every split"
        yield f"{cause}, so shown only with --split: {_list_names(names)}."
    if len(probes := _list_probes(rows)) > 1:
        yield f"The models are scored on different probes: {_describe_probes(rows, probes)}. --probe selects one."
    yield from _describe_experiments(rows)
    if list(selection.strata) != ["all"]:
        yield "Strata are defined by the players' own mistakes. Within one, compare models with each other only."
    if count := _count_no_choice_events(warehouse, selection):
        yield f"Events with no real choice: {count:,}. Any answer there has regret 0, skill 1 and accuracy 1."


def _list_complete_rows(rows: Sequence[Row]) -> list[Row]:
    """In order of their event counts, so that the last of a split covers the most."""
    return sorted((row for row in rows if not is_partial(row)), key=lambda row: row["n_events"])


def _list_probes(rows: Sequence[Row]) -> list[str]:
    return sorted({row["probe"] for row in rows if row["kind"] == "model"})


def _describe_probes(rows: Sequence[Row], probes: Sequence[str]) -> str:
    """Names the models of every probe but the most common."""
    models = [row for row in rows if row["kind"] == "model"]
    names = {probe: sorted({get_row_name(row) for row in models if row["probe"] == probe}) for probe in probes}
    *rare_probes, common_probe = sorted(probes, key=lambda probe: len(names[probe]))
    return "; ".join(
        [*(f"{probe} for {_list_names(names[probe])}" for probe in rare_probes), f"{common_probe} for the rest"]
    )


def _list_names(names: Sequence[str]) -> str:
    remainder = f" and {len(names) - MAX_LISTED_NAMES} more" if len(names) > MAX_LISTED_NAMES else ""
    return ", ".join(names[:MAX_LISTED_NAMES]) + remainder


def _describe_experiments(rows: Sequence[Row]) -> Iterator[str]:
    """Each note once, with its splits unless it holds in all that the experiment has."""
    splits: dict[str, dict[str | None, set[str]]] = defaultdict(lambda: defaultdict(set))
    for row in rows:
        splits[get_row_name(row)][row.get("note")].add(row["split"])
    for name, notes in splits.items():
        for note, note_splits in notes.items():
            if note:
                yield f"{name}{'' if len(notes) == 1 else f' ({", ".join(sorted(note_splits))})'}: {note}"


def _count_no_choice_events(warehouse: Warehouse, selection: LeaderboardFilter) -> int:
    query = """
        select split, uid from options
        where ('all' in $splits or split in $splits) and ('all' in $strata or stratum in $strata)
        group by split, uid having max(regret) = 0
    """
    events = set(warehouse.fetch(query, {"splits": list(selection.splits), "strata": list(selection.strata)})[1])
    return len(events & set(selection.subset.events) if selection.subset else events)

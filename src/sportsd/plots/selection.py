"""Select the contestants that a plot shows, and read their rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from sportsd.core.errors import SportsdError
from sportsd.plots.layout import Row, assign_series_colours, create_caption, format_label, validate_split
from sportsd.plots.partial_runs import PartialGroup, find_partial_groups
from sportsd.plots.theme import KIND_COLOURS
from sportsd.warehouse import Warehouse


@dataclass(frozen=True)
class ContestantSelection:
    """The leaderboard rows of one plot, in order of regret. `groups` are those of its partial runs, if requested."""

    warehouse: Warehouse
    split: str
    rows: list[Row]
    caption: list[str]
    groups: list[PartialGroup]

    @property
    def names(self) -> list[str]:
        return [row["contestant"] for row in self.rows]

    @property
    def models(self) -> list[str]:
        return [row["contestant"] for row in self.rows if row["kind"] == "model"]

    @property
    def is_partial(self) -> bool:
        """Whether there are models, and all of them are partial."""
        return {row["is_partial"] for row in self.rows if row["kind"] == "model"} == {True}

    def read_rows(self, query: str, order_by: str = "contestant") -> list[Row]:
        """The rows of `query` for these contestants and this split, with a `label`, in the order of `names`."""
        rows = _read_rows(self.warehouse, query, self.split, self.names, order_by)
        labelled_rows = [row | {"label": self.get_label(row["contestant"])} for row in rows]
        return sorted(labelled_rows, key=lambda row: self.names.index(row["contestant"]))

    def get_label(self, contestant: str) -> str:
        row = self.rows[self.names.index(contestant)]
        if row["is_partial"]:
            return format_label(f"{contestant} (partial)")
        is_on_other_events = row["kind"] != "model" and self.is_partial
        return format_label(f"{contestant} (all events)" if is_on_other_events else contestant)

    def get_colours(self) -> dict[str, str]:
        """A colour for each label. The players and the baselines have the same colour in every plot."""
        model_colours = assign_series_colours(self.models)
        return {
            self.get_label(row["contestant"]): model_colours.get(row["contestant"], KIND_COLOURS[row["kind"]])
            for row in self.rows
        }


def select_contestants(
    warehouse: Warehouse,
    split: str,
    top: int,
    models: Sequence[str] | None,
    *,
    references: Sequence[str] = (),
    candidate_query: str = "from leaderboard",
    size_query: str = "from metrics where is_headline and stratum = 'all'",
    group_partial_runs: bool = False,
) -> ContestantSelection:
    """The `references`, and the runs in `models` or else the best `top` runs that `candidate_query` returns.

    `size_query` gives the caption each contestant's n_events and n_games, where `random` has every event.
    With `group_partial_runs`, the largest group of runs that are partial on the same events has a `top` of its own.
    """
    validate_split(warehouse, split)
    if top < 1:
        raise SportsdError(f"top must be at least 1, not {top}.")
    rows = warehouse.rows("from leaderboard where split = ?", [split])
    rows.sort(key=lambda row: (row["is_partial"], round(row["regret"], 12), row["contestant"]))
    runs = [row["contestant"] for row in rows if row["kind"] == "model"]
    groups = find_partial_groups(warehouse, rows) if group_partial_runs else []

    if models is None:
        candidate_rows = warehouse.rows(f"select distinct contestant from ({candidate_query}) where split = ?", [split])
        candidates = {row["contestant"] for row in candidate_rows}
        runs = [name for name in runs if name in candidates]
        grouped = set(groups[0].contestants if groups and len(groups[0].contestants) > 1 else [])
        selected = [name for name in runs if name in grouped][:top]
        selected += [name for name in runs if name not in grouped][:top]
    else:
        selected = [models] if isinstance(models, str) else list(models)
        for name in set(selected) - {row["contestant"] for row in rows}:
            raise SportsdError(f"Split '{split}' has no run '{name}'. Its best are: {', '.join(runs[:5])}.")

    sizes = {row["contestant"]: row for row in _read_rows(warehouse, size_query, split, ["random", *selected])}
    caption = create_caption(warehouse, sizes["random"], [sizes[name] for name in selected if name in sizes])
    if models is None and len(selected) < len(runs):
        is_mixed = 0 < len(grouped.intersection(selected)) < len(selected)
        caption[0] += f" The best {len(selected)} of {len(runs):,} runs{', by set of events' if is_mixed else ''}."
    selected_rows = [row for row in rows if row["contestant"] in {*selected, *references}]
    partial_names = {row["contestant"] for row in selected_rows if row["is_partial"]}
    groups = [group for group in groups if partial_names.intersection(group.contestants)]
    return ContestantSelection(warehouse, split, selected_rows, caption, groups)


def _read_rows(
    warehouse: Warehouse, query: str, split: str, names: Sequence[str], order_by: str = "contestant"
) -> list[Row]:
    placeholders = ", ".join("?" * len(names)) or "null"
    return warehouse.rows(
        f"from ({query}) where split = ? and contestant in ({placeholders}) order by {order_by}", [split, *names]
    )


def alias_interval_columns(column: str) -> str:
    """SQL that selects a mart's `column` and its interval under the names that the charts read."""
    return f"{column} as value, {column}_low as low, {column}_high as high"

"""Select the contestants that a plot shows, and read their rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from sportsd.core.errors import SportsdError
from sportsd.plots.layout import SPLIT_SIZE_QUERY, Row, assign_series_colours, format_label, get_caption
from sportsd.plots.theme import KIND_COLOURS
from sportsd.warehouse import Warehouse


@dataclass(frozen=True)
class ContestantSelection:
    """The leaderboard rows of one plot, in order of regret."""

    warehouse: Warehouse
    split: str
    rows: list[Row]
    caption: list[str]

    @property
    def names(self) -> list[str]:
        return [row["contestant"] for row in self.rows]

    @property
    def models(self) -> list[str]:
        return [row["contestant"] for row in self.rows if row["kind"] == "model"]

    def read_rows(self, query: str, order_by: str = "contestant") -> list[Row]:
        """The rows of `query` for these contestants and this split, with a `label`, in the order of `names`."""
        placeholders = ", ".join("?" * len(self.rows)) or "null"
        rows = self.warehouse.rows(
            f"from ({query}) where split = ? and contestant in ({placeholders}) order by {order_by}",
            [self.split, *self.names],
        )
        labelled_rows = [row | {"label": self.get_label(row["contestant"])} for row in rows]
        return sorted(labelled_rows, key=lambda row: self.names.index(row["contestant"]))

    def get_label(self, contestant: str) -> str:
        is_partial = self.rows[self.names.index(contestant)]["is_partial"]
        return format_label(f"{contestant} (partial)" if is_partial else contestant)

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
    size_query: str = SPLIT_SIZE_QUERY,
) -> ContestantSelection:
    """The `references`, and the runs in `models` or else the best `top` runs that `candidate_query` returns."""
    caption = get_caption(warehouse, split, size_query)
    if top < 1:
        raise SportsdError(f"top must be at least 1, not {top}.")
    rows = warehouse.rows("from leaderboard where split = ?", [split])
    rows.sort(key=lambda row: (row["is_partial"], round(row["regret"], 12), row["contestant"]))
    runs = [row["contestant"] for row in rows if row["kind"] == "model"]

    if models is None:
        candidate_rows = warehouse.rows(f"select distinct contestant from ({candidate_query}) where split = ?", [split])
        candidates = {row["contestant"] for row in candidate_rows}
        runs = [name for name in runs if name in candidates]
        selected = runs[:top]
        if len(runs) > top:
            caption[0] += f" The best {top} of {len(runs):,} runs."
    else:
        selected = [models] if isinstance(models, str) else list(models)
        for name in set(selected) - {row["contestant"] for row in rows}:
            raise SportsdError(f"Split '{split}' has no run '{name}'. Its best are: {', '.join(runs[:5])}.")

    selected_rows = [row for row in rows if row["contestant"] in {*selected, *references}]
    return ContestantSelection(warehouse, split, selected_rows, caption)


def alias_interval_columns(column: str) -> str:
    """SQL that selects a mart's `column` and its interval under the names that the charts read."""
    return f"{column} as value, {column}_low as low, {column}_high as high"

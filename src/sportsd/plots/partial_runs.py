"""Runs that are partial on the same events, which plots rank together with the players on those events."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sportsd.plots.layout import Row
from sportsd.warehouse import Warehouse


@dataclass(frozen=True)
class PartialGroup:
    """A row of `partial_groups()`."""

    warehouse: Warehouse
    group_id: int
    contestants: list[str]

    def read_rows(self, function: Literal["rank_subset", "compare_subset"], split: str) -> list[Row]:
        """The rows of `function` for the group's runs, on its events."""
        query = f"""
            with group_events as (
                select unnest(events, recursive := true) from partial_groups() where group_id = $group_id
            )
            from {function}('group_events', contestants := $contestants) where split = $split
        """
        return self.warehouse.rows(query, {"group_id": self.group_id, "contestants": self.contestants, "split": split})


def find_partial_groups(warehouse: Warehouse, rows: Sequence[Row]) -> list[PartialGroup]:
    """The groups of the partial runs among the leaderboard's `rows`, the one with the most runs first."""
    names = {row["contestant"] for row in rows if row["is_partial"]}
    if not names:
        return []
    _, groups = warehouse.fetch("select group_id, contestants from partial_groups() order by group_id")
    return [PartialGroup(warehouse, *group) for group in groups if names.intersection(group[1])]

"""Select the rows of a results table from the marts, and pivot them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from sportsd.core.errors import SportsdError
from sportsd.warehouse.warehouse import Warehouse

type Row = dict[str, Any]

METRICS = ("regret", "skill", "accuracy")
PIVOT_DIMENSIONS = ("split", "stratum")

# Each query gives the values of one option, in display order.
_VALUE_QUERIES = {
    "split": "select distinct split from metrics where kind = 'human' order by split",
    "stratum": "select stratum from metrics where kind = 'human' and split = 'all' order by stratum = 'all', regret",
    "condition": "select distinct condition from metrics order by condition",
    "probe": "select distinct probe from metrics order by probe",
}


@dataclass(frozen=True, kw_only=True)
class LeaderboardFilter:
    """`condition` and `probe` select among the models, and keep the players and baselines.

    `model_patterns` are globs, and select among all rows. `probe` None is each run's headline probe.
    """

    by_experiment: bool = False
    splits: Sequence[str] = ("all",)
    strata: Sequence[str] = ("all",)
    model_patterns: Sequence[str] = ()
    condition: str | None = None
    probe: str | None = None


def get_option_values(warehouse: Warehouse, option: str) -> list[str]:
    """The splits, strata, conditions or probes of the warehouse."""
    return [value for (value,) in warehouse.fetch(_VALUE_QUERIES[option])[1]]


def read_leaderboard(warehouse: Warehouse, selection: LeaderboardFilter) -> list[Row]:
    """One row per contestant or experiment, split and stratum. An experiment is at its last checkpoint.

    Raises SportsdError if no row is selected, or a value of `selection` is not in the warehouse.
    """
    predicates = ["list_contains($splits, split)"]
    parameters: dict[str, object] = {"splits": list(selection.splits)}
    if selection.by_experiment:
        predicates.append("is_last_checkpoint")
    if selection.condition is not None:
        predicates.append("(kind <> 'model' or condition = $condition)")
        parameters["condition"] = selection.condition
    if selection.model_patterns:
        columns = ["experiment"] if selection.by_experiment else ["model", "contestant"]
        patterns = {f"pattern_{index}": pattern for index, pattern in enumerate(selection.model_patterns)}
        matches = (f"{column} = ${name} or {column} glob ${name}" for column, name in product(columns, patterns))
        predicates.append(f"({' or '.join(matches)})")
        parameters |= patterns

    rows = []
    for stratum in selection.strata:
        relation, relation_parameters = _get_relation(selection, stratum)
        rows += warehouse.rows(f"from {relation} where {' and '.join(predicates)}", parameters | relation_parameters)
    _validate_filter(warehouse, selection, rows)
    return rows


def get_row_name(row: Row) -> str:
    """The contestant, or the experiment with its condition, as `compare` accepts it."""
    if "contestant" in row:
        return str(row["contestant"])
    return str(row["experiment"]) + ("" if row["condition"] == "full" else f"__{row['condition']}")


def is_partial(row: Row) -> bool:
    return bool(row["is_partial"] if "is_partial" in row else row["n_partial_repeats"] == row["n_repeats"])


def sort_rows(rows: Sequence[Row], metric: str) -> list[Row]:
    """Best `metric` first, and partial runs last."""
    sign = 1 if metric == "regret" else -1
    return sorted(rows, key=lambda row: (is_partial(row), sign * round(row[metric], 12), get_row_name(row)))


def pivot_rows(
    rows: Sequence[Row], dimensions: Sequence[str], column_keys: Sequence[tuple[str, ...]], metric: str
) -> list[dict[tuple[str, ...], Row]]:
    """For each name, its rows by their values of `dimensions`.

    Names are in order of `metric` in the last of `column_keys` that they have, and those that lack the last one follow.
    """
    groups: dict[str, dict[tuple[str, ...], Row]] = {}
    indexes = {key: index for index, key in enumerate(column_keys)}
    keyed_rows = [(tuple(row[dimension] for dimension in dimensions), row) for row in sort_rows(rows, metric)]
    for key, row in sorted(keyed_rows, key=lambda keyed_row: -indexes[keyed_row[0]]):
        groups.setdefault(get_row_name(row), {})[key] = row
    return list(groups.values())


def _get_relation(selection: LeaderboardFilter, stratum: str) -> tuple[str, dict[str, object]]:
    if selection.probe is None and list(selection.strata) == ["all"]:
        return "experiment_metrics" if selection.by_experiment else "leaderboard", {}
    parameters: dict[str, object] = {"stratum": stratum, "probe": selection.probe}
    if selection.by_experiment:
        return "experiment_means(stratum_name := $stratum, probe_name := $probe)", parameters
    is_selected_probe = "if(kind = 'model' and $probe is not null, probe = $probe, is_headline)"
    return f"(from metrics where stratum = $stratum and {is_selected_probe})", parameters


def _validate_filter(warehouse: Warehouse, selection: LeaderboardFilter, rows: Sequence[Row]) -> None:
    """Query the valid values only for a requested value that no row has."""
    requested_values = {
        "split": selection.splits,
        "stratum": selection.strata,
        "condition": [selection.condition],
        "probe": [selection.probe],
    }
    for option, values in requested_values.items():
        for value in set(values) - {row.get(option, "all") for row in rows} - {None}:
            if value not in (valid_values := get_option_values(warehouse, option)):
                raise SportsdError(f"There is no {option} '{value}'. Use one of: {', '.join(valid_values)}.")
    if not rows:
        noun = "experiment" if selection.by_experiment else "contestant"
        patterns = ", ".join(f"'{pattern}'" for pattern in selection.model_patterns)
        raise SportsdError(f"No {noun} matches {patterns} with these options. In a pattern, * matches any text.")

"""Select the rows of a results table from the marts, and pivot them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from sportsd.core.errors import SportsdError
from sportsd.warehouse.subsets import SUBSET_CTE, Subset, select_common_events
from sportsd.warehouse.warehouse import Warehouse

type Row = dict[str, Any]

METRICS = ("regret", "skill", "accuracy")
PIVOT_DIMENSIONS = ("split", "stratum")
# No model could match these baselines, so they are listed apart from the ranking.
KEY_READING_BASELINES = ("oracle", "best_pass")
MAX_PARTIAL_GROUPS = 5

# Each query gives the values of one option, in display order.
_VALUE_QUERIES = {
    "split": "select distinct split from metrics where kind = 'human' order by split",
    "stratum": "select stratum from metrics where kind = 'human' and split = 'all' order by stratum = 'all', regret",
    "condition": "select distinct condition from metrics order by condition",
    "probe": "select distinct probe from metrics order by probe",
}
_VERDICT_JOIN = """
    left join (select split, contestant, probe, verdict, p_holm, family_size from versus_players)
    using (split, contestant, probe)
"""
# Strata are defined by the players' mistakes, so a rank or a test against the players means nothing within one.
_COLUMNS_BIASED_BY_STRATUM = frozenset(
    {"rank", "rank_best", "rank_worst", "verdict", "p_value", "p_holm", "family_size"}
)


@dataclass(frozen=True, kw_only=True)
class LeaderboardFilter:
    """`condition` and `probe` select among the models, and keep the players and baselines.

    `model_patterns` are globs, and select among all rows. `probe` None is each run's headline probe.
    On a `subset`, `ranked_models` limits the models that are scored and ranked.
    """

    by_experiment: bool = False
    splits: Sequence[str] = ("all",)
    strata: Sequence[str] = ("all",)
    model_patterns: Sequence[str] = ()
    condition: str | None = None
    probe: str | None = None
    subset: Subset | None = None
    ranked_models: Sequence[str] | None = None


def get_option_values(warehouse: Warehouse, option: str) -> list[str]:
    """The splits, strata, conditions or probes of the warehouse."""
    return [value for (value,) in warehouse.fetch(_VALUE_QUERIES[option])[1]]


def read_leaderboard(warehouse: Warehouse, selection: LeaderboardFilter) -> list[Row]:
    """One row per contestant or experiment, split and stratum. An experiment is at the checkpoint that is its result.

    Raises SportsdError if no row is selected, or a value of `selection` is not in the warehouse.
    """
    if "all" not in selection.strata or len(selection.strata) > 1:
        _validate_options(warehouse, {"stratum": selection.strata})
    rows = _select_rows(warehouse, selection)
    requested_values = {"split": selection.splits, "condition": [selection.condition], "probe": [selection.probe]}
    # The valid values are queried only for a requested value that no row has.
    _validate_options(
        warehouse,
        {
            option: [value for value in set(values) - {row[option] for row in rows} if value is not None]
            for option, values in requested_values.items()
        },
    )
    if not rows:
        noun = "experiment" if selection.by_experiment else "contestant"
        patterns = ", ".join(f"'{pattern}'" for pattern in selection.model_patterns)
        raise SportsdError(f"No {noun} matches {patterns} with these options. In a pattern, * matches any text.")
    return rows


def restrict_to_subset(
    warehouse: Warehouse, selection: LeaderboardFilter, subset: Subset, *, common: bool
) -> LeaderboardFilter:
    """`selection` on the events of `subset` that it shows and, if `common`, that all of its models share."""
    for dimension, values in {"split": selection.splits, "stratum": selection.strata}.items():
        if "all" not in values:
            _validate_options(warehouse, {dimension: values})
            events = warehouse.fetch(f"select split, uid from events where {dimension} in ?", [list(values)])[1]
            subset = subset.intersect(events, f"in {' or '.join(values)}")
    if common:
        subset = select_common_events(warehouse, subset, _list_selected_runs(warehouse, selection), selection.probe)
    return replace(selection, subset=subset)


def read_partial_groups(warehouse: Warehouse, selection: LeaderboardFilter, rows: Sequence[Row]) -> list[list[Row]]:
    """For the largest groups of runs that are partial on the same events, their leaderboard on those events.

    `rows` is the leaderboard of `selection`. A group is left out if that has all of its selected runs as complete.
    """
    predicate, parameters = _create_name_predicate(selection)
    query = f"select distinct contestant from leaderboard where {predicate}"
    names = {name for (name,) in warehouse.fetch(query, parameters)[1]}
    names -= {row["contestant"] for row in rows if not row["is_partial"]}
    if not names:
        return []
    query = f"from partial_groups() where list_has_any(contestants, ?) order by group_id limit {MAX_PARTIAL_GROUPS}"
    leaderboards = []
    for group in warehouse.rows(query, [sorted(names)]):
        subset = Subset(tuple((event["split"], event["uid"]) for event in group["events"]), group["n_release_events"])
        group_rows = _select_rows(warehouse, replace(selection, subset=subset, ranked_models=group["contestants"]))
        if any(row["contestant"] in names for row in group_rows):
            leaderboards.append([row for row in group_rows if not is_key_reading(row)])
    return leaderboards


def list_omitted_names(warehouse: Warehouse, selection: LeaderboardFilter, rows: Sequence[Row]) -> list[str]:
    """The models that match the names and condition of `selection`, and have none of `rows`."""
    predicate, parameters = _create_name_predicate(selection)
    source = "experiment, condition from runs" if selection.by_experiment else "contestant from leaderboard"
    models = warehouse.rows(f"select distinct {source} where kind = 'model' and {predicate}", parameters)
    return sorted(set(map(get_row_name, models)) - set(map(get_row_name, rows)))


def get_row_name(row: Row) -> str:
    """The contestant, or the experiment with its condition, as `compare` accepts it."""
    if "contestant" in row:
        return str(row["contestant"])
    return str(row["experiment"]) + ("" if row["condition"] == "full" else f"__{row['condition']}")


def is_partial(row: Row) -> bool:
    return bool(row["is_partial"] if "is_partial" in row else row["n_partial_repeats"] == row["n_repeats"])


def is_key_reading(row: Row) -> bool:
    return row["kind"] == "baseline" and get_row_name(row) in KEY_READING_BASELINES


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


def _list_selected_runs(warehouse: Warehouse, selection: LeaderboardFilter) -> list[str]:
    """The runs of models that are behind the rows of `selection`, or of any split that it pools."""
    predicate, parameters = _create_name_predicate(selection)
    if selection.by_experiment:
        names = f"select unnest(contestants) from experiment_metrics where is_last_checkpoint and {predicate}"
        predicate = f"contestant in ({names})"
    query = f"""
        select distinct contestant from metrics
        where kind = 'model' and ('all' in $splits or split in $splits) and probe = coalesce($probe, probe)
            and {predicate}
    """
    parameters |= {"splits": list(selection.splits), "probe": selection.probe}
    return [name for (name,) in warehouse.fetch(query, parameters)[1]]


def _select_rows(warehouse: Warehouse, selection: LeaderboardFilter) -> list[Row]:
    predicate, parameters = _create_name_predicate(selection)
    predicate += " and split in $splits" + (" and is_last_checkpoint" if selection.by_experiment else "")
    parameters["splits"] = list(selection.splits)
    rows = []
    for stratum in selection.strata:
        if relation := _get_relation(warehouse, selection, stratum):
            query, relation_parameters = relation
            for row in warehouse.rows(f"from ({query}) where {predicate}", parameters | relation_parameters):
                if stratum != "all":
                    row = {name: value for name, value in row.items() if name not in _COLUMNS_BIASED_BY_STRATUM}
                rows.append(row if list(selection.strata) == ["all"] else row | {"stratum": stratum})
    return rows


def _create_name_predicate(selection: LeaderboardFilter) -> tuple[str, dict[str, object]]:
    predicates = ["(kind <> 'model' or $condition is null or condition = $condition)"]
    patterns = {f"pattern_{index}": pattern for index, pattern in enumerate(selection.model_patterns)}
    if patterns:
        columns = ["experiment"] if selection.by_experiment else ["model", "contestant"]
        matches = (f"{column} = ${name} or {column} glob ${name}" for column, name in product(columns, patterns))
        predicates.append(f"({' or '.join(matches)})")
    return " and ".join(predicates), {"condition": selection.condition, **patterns}


def _get_relation(
    warehouse: Warehouse, selection: LeaderboardFilter, stratum: str
) -> tuple[str, dict[str, object]] | None:
    """The query for one stratum and its parameters, or None if the subset has no event in that stratum."""
    if subset := selection.subset:
        if stratum != "all":
            stratum_events = warehouse.fetch("select split, uid from events where stratum = ?", [stratum])[1]
            subset = replace(subset, events=tuple(set(subset.events) & set(stratum_events)))
        if not subset.events:
            return None
        parameters = subset.parameters | {"probe": selection.probe}
        if selection.by_experiment:
            return f"{SUBSET_CTE} from experiment_means(probe_name := $probe, events := 'subset')", parameters
        query = f"{SUBSET_CTE} from rank_subset('subset', probe_name := $probe, contestants := $models)"
        return query, parameters | {"models": selection.ranked_models}
    if selection.probe is None and stratum == "all" and (selection.by_experiment or len(selection.strata) == 1):
        return "from experiment_metrics" if selection.by_experiment else f"from leaderboard {_VERDICT_JOIN}", {}
    parameters = {"stratum": stratum, "probe": selection.probe}
    if selection.by_experiment:
        return "from experiment_means(stratum_name := $stratum, probe_name := $probe)", parameters
    is_selected_probe = "if(kind = 'model' and $probe is not null, probe = $probe, is_headline)"
    return f"from metrics {_VERDICT_JOIN} where stratum = $stratum and {is_selected_probe}", parameters


def _validate_options(warehouse: Warehouse, requested_values: dict[str, Sequence[str]]) -> None:
    for option, values in requested_values.items():
        valid_values = get_option_values(warehouse, option) if values else []
        for value in set(values) - set(valid_values):
            raise SportsdError(f"There is no {option} '{value}'. Use one of: {', '.join(valid_values)}.")

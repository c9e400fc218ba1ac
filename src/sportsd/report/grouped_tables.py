"""The page's tables on groups of runs: experiments, and partial runs on the same events."""

from typing import Any

from sportsd.core.errors import OutdatedWarehouseError
from sportsd.report.tables import IS_SIGNIFICANT, MEASURES, read_table, round_columns
from sportsd.warehouse import Warehouse

COMPARED_EXPERIMENT_COUNT = 10
# Each group of partial runs costs a leaderboard of its own. Runs in the smaller groups are listed without a rank.
MAX_PARTIAL_GROUP_COUNT = 10

_GROUP_METRICS_QUERY = f"""
    with group_events as (select unnest($events, recursive := true))
    select $group_id as group_id, kind, condition, contestant, probe, split, is_partial, rank, rank_best, rank_worst,
        n_events, n_games, has_few_games, has_zero_variance, verdict, family_size, {IS_SIGNIFICANT},
        {round_columns(f"coverage|p_value|p_holm|{MEASURES}(_diff)?(_low|_high)?")}
    from rank_subset('group_events', contestants := $contestants)
    order by split <> 'all', split, rank, contestant
"""

# Unless an experiment has repeats or checkpoints, each is one run of the leaderboard, and the page has none.
_HAS_EXPERIMENTS_QUERY = """
    from runs select experiment group by experiment, condition having count(*) > 1 or count(checkpoint_step) > 0
"""
# `attributes` is left out, because a run record can hold a server's address.
_RUNS_QUERY = """
    select contestant, experiment, condition, repeat_index, checkpoint_step, input_tokens, output_tokens, cost
    from runs where kind = 'model' order by checkpoint_step, repeat_index, contestant
"""
_EXPERIMENT_METRICS_QUERY = f"""
    select experiment, condition, checkpoint_step, split, is_last_checkpoint, probe, n_repeats, n_partial_repeats,
        n_events, n_games, step_label, note,
        {round_columns(f"{MEASURES}(_diff)?(_low|_high)?|regret_repeat_sd|p_value")}
    from experiment_metrics where kind = 'model'
    order by experiment, condition, split, checkpoint_step nulls last
"""
# The best experiments of several runs, each against the best experiments of any size.
_EXPERIMENT_PAIRS_QUERY = f"""
    with experiments as (
        select experiment, condition, count(distinct contestant) > 1 as has_several_runs,
            'experiment:' || experiment || if(condition = 'full', '', '__' || condition) as name,
            row_number() over (partition by has_several_runs order by min(rank), name) as row_index
        from runs join (select contestant, rank from leaderboard) using (contestant)
        where kind = 'model'
        group by experiment, condition
    )
    select a.experiment, a.condition, a.name, b.experiment as other_experiment,
        b.condition as other_condition, b.name as other_name
    from experiments as a join experiments as b on a.name <> b.name
    where a.has_several_runs and greatest(a.row_index, b.row_index) <= {COMPARED_EXPERIMENT_COUNT}
"""
_EXPERIMENT_GAPS_QUERY = f"""
    with pairs as materialized ({_EXPERIMENT_PAIRS_QUERY})
    select experiment, condition, other_experiment, other_condition, split, is_cross_probe, probe_b, n_events,
        step_label_b, note_b, n_repeats_b, {round_columns(f"{MEASURES}_diff(_low|_high)?|((skill|accuracy)_)?p_value")}
    from pairs, lateral compare(pairs.name, pairs.other_name)
    order by experiment, condition, split, regret_diff desc, other_name
"""


def read_grouped_tables(warehouse: Warehouse) -> tuple[dict[str, Any], bool]:
    """The tables, and whether they are empty because the warehouse needs a build."""
    empty_table: dict[str, Any] = {"columns": [], "rows": []}
    empty_tables = dict.fromkeys(["group_metrics", "runs", "experiment_metrics", "experiment_gaps"], empty_table)
    try:
        return empty_tables | _read_group_metrics(warehouse) | _read_experiments(warehouse), False
    except OutdatedWarehouseError:
        return empty_tables, True


def _read_experiments(warehouse: Warehouse) -> dict[str, Any]:
    if not warehouse.rows(_HAS_EXPERIMENTS_QUERY):
        return {}
    queries = {"runs": _RUNS_QUERY, "experiment_metrics": _EXPERIMENT_METRICS_QUERY}
    if warehouse.rows(_EXPERIMENT_PAIRS_QUERY):
        queries["experiment_gaps"] = _EXPERIMENT_GAPS_QUERY
    return {name: read_table(warehouse, sql) for name, sql in queries.items()}


def _read_group_metrics(warehouse: Warehouse) -> dict[str, Any]:
    """The leaderboard of each group of partial runs, on the group's events."""
    sql = "select group_id, contestants, events from partial_groups() order by group_id limit ?"
    results = [warehouse.fetch(_GROUP_METRICS_QUERY, group) for group in warehouse.rows(sql, [MAX_PARTIAL_GROUP_COUNT])]
    rows = [row for _, group_rows in results for row in group_rows]
    return {"group_metrics": {"columns": results[0][0], "rows": rows}} if results else {}

"""The tables that the page holds: rows of the marts, selected and packed but never recomputed.

A column named `packed` is JSON text, which the page parses only when a view needs it.
"""

from typing import Any

from sportsd.report.selection import RunSelection
from sportsd.warehouse import Warehouse

PROBLEM_EXAMPLE_COUNT = 20
COMPARED_EXPERIMENT_COUNT = 10
_MEASURES = "(regret|skill|accuracy)"


def _round_columns(pattern: str) -> str:
    """SQL for the columns whose names match `pattern`, at eight significant digits, which halves their size."""
    return rf"""printf('%.8g', columns('^(?:{pattern})$')::double)::double as "\0" """


# The page identifies an event, or an option, by its index in these orders.
_INDEXED_KEY = """
    indexed_events as (
        select *, row_number() over (order by split, uid) - 1 as event_index from events
    ),
    indexed_options as (
        select options.*, event_index,
            row_number() over (partition by event_index order by action_type, length(action), action) - 1
                as option_index
        from options join indexed_events using (split, uid)
    )
"""

_QUERIES = {
    "metrics": f"""
        select kind, metrics.model, contestant, metrics.probe, split, is_headline, is_partial,
            rank, rank_best, rank_worst, n_events, n_games, has_few_games,
            {_round_columns(f"coverage|{_MEASURES}(_low|_high)?")}
        from metrics
        left join (select contestant, split, probe, rank, rank_best, rank_worst from leaderboard)
            using (contestant, split, probe)
        where stratum = 'all'
        order by split <> 'all', split, rank, contestant, probe
    """,
    "no_choice_counts": "select split, n_no_choice_events from leaderboard where kind = 'human' order by split",
    "versus_players": f"""
        select contestant, split, probe, is_partial, n_events, has_zero_variance, verdict, family_size,
            n_won, n_tied, n_lost, {_round_columns(f"p_holm|{_MEASURES}_diff(_low|_high)?")}
        from versus_players where kind = 'model' order by contestant, split, probe
    """,
    "ablations": f"""
        select model, split, probe, full_probe, condition, is_headline, is_partial, is_separated,
            {_round_columns("p_holm|regret_diff(_low|_high)?")}
        from ablations order by model, split, probe, condition
    """,
    "problem_counts": """
        select contestant, split, problem, count(*) as n_rows from response_problems group by all order by all
    """,
    "strata": "select stratum from events group by all order by avg(realized_delta), stratum",
    "events": f"""
        with {_INDEXED_KEY}
        select event_index as index, split, uid, game, stratum, minute,
            {_round_columns("v_optimal|margin|pitch_x|pitch_y")}
        from indexed_events order by event_index
    """,
    "options": f"""
        with {_INDEXED_KEY}
        select event_index, action, {_round_columns("ev|regret")}
        from indexed_options order by event_index, option_index
    """,
    # `packed` holds [role, action, x, y] for each visible player.
    "positions": f"""
        with {_INDEXED_KEY}
        select event_index, to_json(list(
            json_array(role, action, round(positions.pitch_x, 1), round(positions.pitch_y, 1))
            order by role, action, positions.pitch_x, positions.pitch_y
        ))::varchar as packed
        from positions join indexed_events using (split, uid)
        where positions.pitch_x is not null and positions.pitch_y is not null
        group by event_index order by event_index
    """,
}

_DETAIL_QUERIES = {
    "regret_parts": """
        select contestant, split, probe, columns('^(regret|wrong_[a-z]+|(player_|optimal_)?shot_rate)$')
        from regret_parts where contestant in ({names}) order by contestant, split
    """,
    "probe_quality": """
        select contestant, split, probe, spearman, spearman_low, spearman_high
        from probe_quality where contestant in ({names}) order by contestant, split, probe
    """,
    # `file` is left out, because a path would disclose the user's directories.
    "problems": f"""
        select contestant, split, uid, probe, problem, detail from response_problems
        where contestant in ({{names}})
        qualify row_number() over (partition by contestant, split, problem order by uid, probe, label)
            <= {PROBLEM_EXAMPLE_COUNT}
        order by all
    """,
    # `packed` has one element per event: null if it was not scored, the option's index for a single pick,
    # and otherwise [regret, status, actions].
    "answers": f"""
        with {_INDEXED_KEY},
        selected_scores as (
            select contestant, probe, split, is_headline, event_index, coalesce(
                option_index::varchar,
                json_array(
                    printf('%.8g', scores.regret)::double, status, if(answer is null, null, answer_actions)
                )::varchar
            ) as element
            from scores join indexed_events using (split, uid)
            left join (select event_index as option_event_index, action, option_index from indexed_options)
                on event_index = option_event_index
                and action = if(answer is not null and len(answer_actions) = 1, answer_actions[1], null)
            where contestant in ({{names}})
        ),
        answer_sets as (
            select contestant, probe,
                coalesce(list(distinct split order by split) filter (is_headline), []) as headline_splits
            from selected_scores group by all
        )
        select contestant, probe, any_value(headline_splits) as headline_splits,
            '[' || string_agg(coalesce(element, 'null'), ',' order by event_index) || ']' as packed
        from answer_sets cross join (select event_index from indexed_events)
        left join selected_scores using (contestant, probe, event_index)
        group by contestant, probe order by contestant, probe
    """,
}

# `packed` has one element per row of "options": a rating, a rank as "#1" where the probe is a list, or null.
_RATINGS_QUERY = f"""
    with {_INDEXED_KEY},
    selected_ratings as (from ratings where contestant in ({{names}}) and probe <> 'choice')
    select contestant, probe, '[' || string_agg(
        coalesce(printf('%.4g', rating), '"#' || rank || '"', 'null'), ',' order by event_index, option_index
    ) || ']' as packed
    from (select distinct contestant, probe from selected_ratings)
    cross join (select split, uid, action, event_index, option_index from indexed_options)
    left join selected_ratings using (contestant, probe, split, uid, action)
    group by contestant, probe order by contestant, probe
"""

_TENDENCIES_QUERY = f"""
    select contestant, split, probe, trait, reference, n_events, is_separated,
        {_round_columns("model_mean|reference_mean|diff(_low|_high)?|p_holm")}
    from tendencies where contestant in ({{names}}) order by contestant, split <> 'all', split, trait
"""

# Unless an experiment has repeats or checkpoints, each is one run of the leaderboard, and these tables are empty.
_EXPERIMENT_QUERIES = {
    # `attributes` is left out, because a run record can hold a server's address.
    "runs": """
        select contestant, experiment, condition, repeat_index, checkpoint_step, input_tokens, output_tokens, cost
        from runs where kind = 'model' and {has_experiments} order by checkpoint_step, repeat_index, contestant
    """,
    "experiment_metrics": f"""
        select experiment, condition, checkpoint_step, split, is_last_checkpoint, probe, n_repeats, n_partial_repeats,
            {_round_columns(f"{_MEASURES}(_diff)?(_low|_high)?|regret_repeat_sd|p_value")}
        from experiment_metrics where kind = 'model' and {{has_experiments}}
        order by experiment, condition, split, checkpoint_step
    """,
    # The best experiments of several runs, each against the best experiments of any size.
    "experiment_gaps": f"""
        with experiments as (
            select experiment, condition, count(distinct contestant) > 1 as has_several_runs,
                'experiment:' || experiment || if(condition = 'full', '', '__' || condition) as name,
                row_number() over (partition by has_several_runs order by min(rank), name) as row_index
            from runs join (select contestant, rank from leaderboard) using (contestant)
            where kind = 'model' and {{has_experiments}}
            group by experiment, condition
        ),
        pairs as materialized (
            select a.experiment, a.condition, a.name, b.experiment as other_experiment,
                b.condition as other_condition, b.name as other_name
            from experiments as a join experiments as b on a.name <> b.name
            where a.has_several_runs and greatest(a.row_index, b.row_index) <= {COMPARED_EXPERIMENT_COUNT}
        )
        select experiment, condition, other_experiment, other_condition, split, is_cross_probe, checkpoint_step_b,
            n_repeats_b, {_round_columns("regret_diff(_low|_high)?|p_value")}
        from pairs, lateral compare(pairs.name, pairs.other_name)
        order by experiment, condition, split, regret_diff desc, other_name
    """,
}
_HAS_EXPERIMENTS_QUERY = """
    from runs select experiment group by experiment, condition having count(*) > 1 or count(checkpoint_step) > 0
"""


def read_tables(warehouse: Warehouse, selection: RunSelection) -> dict[str, Any]:
    """Each table as its `columns` and `rows`."""

    def read_table(sql: str, contestants: list[str] | None = None) -> dict[str, Any]:
        # A list of constants, unlike a subquery, is pushed down into the views, which then skip the other runs.
        if contestants is not None:
            sql = sql.format(names=", ".join("?" * len(contestants)) or "null")
        columns, rows = warehouse.fetch(sql, contestants)
        return {"columns": columns, "rows": rows}

    detailed = [*get_reference_names(warehouse), *selection.detailed]
    has_experiments = bool(warehouse.rows(_HAS_EXPERIMENTS_QUERY))
    return (
        {name: read_table(sql) for name, sql in _QUERIES.items()}
        | {name: read_table(sql, detailed) for name, sql in _DETAIL_QUERIES.items()}
        | {name: read_table(sql.format(has_experiments=has_experiments)) for name, sql in _EXPERIMENT_QUERIES.items()}
        | {"tendencies": read_table(_TENDENCIES_QUERY, selection.with_tendencies)}
        | {"ratings": read_table(_RATINGS_QUERY, selection.with_ratings)}
    )


def get_reference_names(warehouse: Warehouse) -> list[str]:
    """The players, then the baselines."""
    sql = "select contestant from leaderboard where kind <> 'model' group by kind, contestant order by kind desc, 1"
    return [row["contestant"] for row in warehouse.rows(sql)]

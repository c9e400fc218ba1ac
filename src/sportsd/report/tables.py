"""The tables that the page holds: rows of the marts, selected and packed but never recomputed.

A column named `packed` is JSON text, which the page parses only when a view needs it.
"""

from typing import Any

from sportsd.report.selection import RunSelection
from sportsd.warehouse import Warehouse

PROBLEM_EXAMPLE_COUNT = 20
FEATURE_COLUMNS = [
    *("success_probability", "success_value", "failure_value"),
    *("target_x", "target_y", "offside_line", "offside_margin"),
]
MEASURES = "(regret|skill|accuracy)"
# Decided here, because a p-value just above 0.05 could round to it.
IS_SIGNIFICANT = "p_value <= 0.05 as is_significant"


def round_columns(pattern: str) -> str:
    """SQL for the columns whose names match `pattern`, at eight significant digits, which halves their size."""
    return rf"""printf('%.8g', columns('^(?:{pattern})$')::double)::double as "\0" """


# The page identifies an event, or an option, by its index in these orders.
INDEXED_KEY = """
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
        select kind, metrics.model, metrics.condition, contestant, metrics.probe, split, is_headline, is_partial,
            rank, rank_best, rank_worst, n_events, n_games, has_few_games,
            {round_columns(f"coverage|{MEASURES}(_low|_high)?")}
        from metrics
        left join (select contestant, split, probe, rank, rank_best, rank_worst from leaderboard)
            using (contestant, split, probe)
        where stratum = 'all'
        order by split <> 'all', split, rank, contestant, probe
    """,
    "no_choice_counts": "select split, n_no_choice_events from leaderboard where kind = 'human' order by split",
    "versus_players": f"""
        select contestant, split, probe, is_partial, n_events, has_zero_variance, verdict, family_size,
            n_won, n_tied, n_lost, {IS_SIGNIFICANT}, {round_columns(f"p_value|p_holm|{MEASURES}_diff(_low|_high)?")}
        from versus_players where kind = 'model' order by contestant, split, probe
    """,
    "ablations": f"""
        select model, split, probe, full_probe, condition, is_headline, is_partial, n_events, n_games, family_size,
            {IS_SIGNIFICANT}, {round_columns("p_value|p_holm|regret_diff(_low|_high)?")}
        from ablations order by model, split, probe, condition
    """,
    "conditions": "select condition, meaning from sportsd_internal.conditions order by condition",
    "problem_counts": """
        select contestant, split, problem, count(*) as n_rows from response_problems group by all order by all
    """,
    "strata": "select stratum from events group by all order by avg(realized_delta), stratum",
    "events": f"""
        with {INDEXED_KEY}
        select event_index as index, split, uid, game, stratum, minute, game_name, team_name, player_name,
            {round_columns("v_optimal|margin|pitch_x|pitch_y")}
        from indexed_events order by event_index
    """,
    "options": f"""
        with {INDEXED_KEY}
        select event_index, action, action_type = 'shot' as is_shot, {round_columns("ev|regret")}
        from indexed_options order by event_index, option_index
    """,
    # `packed` holds the action and the FEATURE_COLUMNS of each option.
    "option_features": f"""
        with {INDEXED_KEY}
        select event_index, to_json(list(
            json_array(action, {", ".join(f"printf('%.6g', {name})::double" for name in FEATURE_COLUMNS)})
            order by action
        ))::varchar as packed
        from option_features join indexed_events using (split, uid)
        group by event_index order by event_index
    """,
    # `packed` holds [role, action, x, y, is_keeper] for each visible player.
    "positions": f"""
        with {INDEXED_KEY}
        select event_index, to_json(list(
            json_array(role, action, round(positions.pitch_x, 1), round(positions.pitch_y, 1), is_keeper)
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
        with {INDEXED_KEY},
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
    with {INDEXED_KEY},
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
    select contestant, split, probe, trait, reference, n_events, is_separated, family_size,
        {round_columns("model_mean|reference_mean|diff(_low|_high)?|p_holm")}
    from tendencies where contestant in ({{names}}) order by contestant, split <> 'all', split, trait
"""


def read_table(warehouse: Warehouse, sql: str, contestants: list[str] | None = None) -> dict[str, Any]:
    """The `columns` and `rows` of `sql`, in which each `{names}` stands for the list `contestants`."""
    # A list of constants, unlike a subquery, is pushed down into the views, which then skip the other runs.
    if contestants is not None:
        sql = sql.format(names=", ".join(f"${index + 1}" for index in range(len(contestants))) or "null")
    columns, rows = warehouse.fetch(sql, contestants)
    return {"columns": columns, "rows": rows}


def read_tables(warehouse: Warehouse, selection: RunSelection) -> dict[str, Any]:
    detailed = [*get_reference_names(warehouse), *selection.detailed]
    return (
        {name: read_table(warehouse, sql) for name, sql in _QUERIES.items()}
        | {name: read_table(warehouse, sql, detailed) for name, sql in _DETAIL_QUERIES.items()}
        | {"tendencies": read_table(warehouse, _TENDENCIES_QUERY, selection.with_tendencies)}
        | {"ratings": read_table(warehouse, _RATINGS_QUERY, selection.with_ratings)}
    )


def get_reference_names(warehouse: Warehouse) -> list[str]:
    """The players, then the baselines."""
    sql = "select contestant from leaderboard where kind <> 'model' group by kind, contestant order by kind desc, 1"
    return [row["contestant"] for row in warehouse.rows(sql)]

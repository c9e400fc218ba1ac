{#
    CTEs that rank the players and the models in the list `contestants`, or every model if it is NULL, on subset_events.

    Output: those of define_subset_estimates; run_estimates, which adds the columns of int_runs; subset_ranks
#}
{% macro define_subset_ranks(probe_name, contestants) %}
    selected_runs as (
        select * from {{ ref('int_runs') }}
        where kind <> 'model' or {{ contestants }} is null or list_contains({{ contestants }}::varchar[], contestant)
    ),

    {{ define_subset_estimates('selected_runs', probe_name) }},

    run_estimates as (
        select * from subset_estimates inner join selected_runs using (run_id)
    ),

    rank_candidates as (
        select run_id, contestant, probe, split, regret, true as is_ranked
        from run_estimates
        where kind <> 'baseline' and not is_partial
    ),

    subset_ranks as ({{ rank_by_regret('rank_candidates') }})
{%- endmacro %}

{#
    CTEs that stand in for int_scores and int_estimates on subset_events, for the runs in `runs` (run_id, kind).
    A model is on the probe `probe_name` or, where that expression is NULL, on its headline probe.

    Output: subset_scores; subset_estimates, with one row per run and split or `all`
#}
{% macro define_subset_estimates(runs, probe_name) %}
    subset_sizes as (
        select
            coalesce(subset_events.split, 'all') as split,
            'all' as stratum,
            count(*) as n_key_events,
            count(*) as n_split_events,
            count(distinct subset_events.split) as n_key_splits
        from subset_events
        group by rollup (subset_events.split)
    ),

    selected_probes as (
        select run_id, probe, split
        from {{ ref('int_estimates') }}
        inner join (select distinct run_id, kind from {{ runs }}) using (run_id)
        where stratum = 'all'
        qualify if(
            {{ probe_name }} is null or kind <> 'model',
            not is_sparse_probe and bool_or(is_headline) over (partition by run_id, probe),
            probe = {{ probe_name }}::varchar
        )
    ),

    stored_scores as (
        select * exclude (picks) from {{ ref('int_scores') }}
        semi join selected_probes using (run_id, probe, split)
        semi join subset_events using (event_id)
    ),

    -- As in a build, the events that a nearly complete run lacks count as random picks.
    nearly_complete_runs as (
        select run_id, probe, split
        from (select run_id, probe, split, count(*) as n_events from stored_scores group by all)
        inner join subset_sizes using (split)
        where n_events < n_split_events and {{ is_nearly_complete('n_events', 'n_split_events') }}
    ),

    subset_scores as (
        select * from stored_scores
        union all by name
        select
            run_id, probe, split, event_id, game_id, stratum, has_no_choice, 'missing' as status,
            {% for measure in list_measures() -%}
                random_{{ measure }} as {{ measure }}, player_{{ measure }},
            {% endfor %}
        from nearly_complete_runs
        inner join subset_events using (split)
        anti join (from stored_scores semi join nearly_complete_runs using (run_id)) using (run_id, probe, event_id)
    ),

    subset_games as ({{ sum_games('subset_scores', by_stratum=false) }}),

    subset_estimates as (
        select * from ({{ estimate_means('subset_games', sizes='subset_sizes') }})
        qualify {{ is_headline('run_id, split') }}
    )
{%- endmacro %}

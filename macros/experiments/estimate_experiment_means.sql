{#
    The rows of experiment_metrics, plus `extra_columns`. `run_estimates` has the columns of int_estimates, and one row
    per run and split or `all`. `events` and `scores` are those of estimate_repeat_means.
#}
{% macro estimate_experiment_means(run_estimates, events=none, scores=none, extra_columns=[]) %}
    {%- set estimates = {} %}
    {%- for measure in list_measures() %}
        {%- do estimates.update({measure: measure, measure ~ '_diff': measure ~ ' - player_' ~ measure}) %}
    {%- endfor %}
    -- Every window and group includes `experiment`, so that a filter on it reaches the scans.
    {%- set keys = 'experiment, checkpoint_id, split' %}
    with repeats as not materialized (
        select
            *,
            'a' as side,
            'a' as repeat_group,
            run_id as repeat_id,
            count(*) over checkpoint_runs as n_side_repeats,
            bool_or(is_partial) over checkpoint_runs as has_partial
        from {{ ref('int_checkpoints') }}
        inner join (select run_id, probe, split, is_partial from {{ run_estimates }}) using (run_id)
        window checkpoint_runs as (partition by {{ keys }})
    ),

    descriptions as (
        select
            {{ keys }}, kind, checkpoint_step, condition, is_last_checkpoint, step_label,
            array_to_string(list_sort(list(distinct probe)), ',') as probes,
            count(*) as n_repeats,
            count_if(is_partial)::bigint as n_partial_repeats,
            list_sort(list(contestant)) as contestants,
            {{ describe_repeats() }} as note
        from repeats
        group by {{ keys }}, kind, checkpoint_step, condition, is_last_checkpoint, step_label
    )

    select
        kind, experiment, checkpoint_step, condition, split,
        {% for column in extra_columns %}{{ column }}, {% endfor %}
        is_last_checkpoint, probes as probe, n_repeats, n_partial_repeats, n_events, n_games,
        {{ list_estimate_columns(list_measures()) }}, regret_repeat_sd, regret_df,
        {{ list_difference_columns() }},
        case when kind <> 'human' then {{ compute_verdict('p_value') }} end as verdict,
        step_label, contestants, note
    from ({{ estimate_repeat_means('repeats', keys, estimates, run_estimates=run_estimates, events=events, scores=scores) }})
    inner join descriptions using ({{ keys }})
{% endmacro %}

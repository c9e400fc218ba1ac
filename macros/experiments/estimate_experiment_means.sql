{#
    Groups runs into experiments and passes them to estimate_repeat_means, which describes `estimates`.
    `selection` is a predicate on `runs` and `estimates` (int_estimates) that keeps one stratum and one probe per run.

    Output: kind, experiment, checkpoint_step, condition, split, stratum, is_last_checkpoint, probes, n_repeats,
            n_partial_repeats, and the output of estimate_repeat_means
#}
{% macro estimate_experiment_means(estimates, selection) %}
    {%- set keys = 'kind, experiment, checkpoint_step, condition, split, stratum, '
        ~ 'is_last_checkpoint, probes, n_repeats, n_partial_repeats' %}
    -- Every window and group includes `experiment`, so that a filter on it reaches the scans.
    with repeats as not materialized (
        select
            runs.kind,
            runs.experiment,
            runs.checkpoint_step,
            runs.condition,
            estimates.split,
            estimates.stratum,
            estimates.run_id,
            estimates.probe,
            'a' as side,
            'a' as repeat_group,
            estimates.run_id as repeat_id,
            runs.checkpoint_step is not distinct from max(runs.checkpoint_step) over (
                partition by runs.kind, runs.experiment, runs.condition, estimates.split
            ) as is_last_checkpoint,
            array_to_string(list_sort(list(distinct estimates.probe) over checkpoint_runs), ',') as probes,
            count(*) over checkpoint_runs as n_repeats,
            (count_if(estimates.is_partial) over checkpoint_runs)::bigint as n_partial_repeats,
            n_repeats as n_side_repeats,
            n_partial_repeats > 0 as has_partial
        from {{ ref('runs') }} as runs
        inner join {{ ref('int_runs') }} as run_ids on runs.contestant = run_ids.contestant
        inner join {{ ref('int_estimates') }} as estimates on run_ids.run_id = estimates.run_id
        where {{ selection }}
        window checkpoint_runs as (
            partition by runs.kind, runs.experiment, runs.checkpoint_step, runs.condition, estimates.split
        )
    )

    select * from ({{ estimate_repeat_means('repeats', keys, estimates) }})
{% endmacro %}

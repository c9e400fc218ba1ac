-- The paired difference between two contestants or experiments, a minus b, for each shared split and for `all`.
{{ config(meta={'parameters': 'name_a, name_b, probe := null'}) }}

with requested as (
    select unnest(['a', 'b']) as side, unnest([name_a, name_b]) as name, probe::varchar as requested_probe
),

labelled_runs as (
    select *, experiment || if(condition = 'full', '', '__' || condition) as label from {{ ref('runs') }}
),

-- A contestant's name takes precedence over an experiment's.
named_runs as (
    select
        requested.*,
        runs.kind,
        runs.contestant,
        runs.experiment,
        runs.repeat_index,
        runs.checkpoint_step
    from requested
    left join labelled_runs as runs
        on requested.name in (
            runs.contestant, runs.label, 'experiment:' || runs.label, runs.label || '@' || runs.checkpoint_step
        )
    qualify rank() over (partition by requested.side order by runs.contestant = requested.name desc) = 1
),

scored_runs as (
    select named_runs.*, estimates.run_id, estimates.probe, estimates.split, estimates.stratum, estimates.is_partial
    from named_runs
    left join {{ ref('int_runs') }} as run_ids on named_runs.contestant = run_ids.contestant
    left join {{ ref('int_estimates') }} as estimates
        on run_ids.run_id = estimates.run_id and estimates.stratum = 'all'
        and if(
            named_runs.requested_probe is null or named_runs.kind <> 'model',
            estimates.is_headline,
            named_runs.requested_probe = estimates.probe
        )
    qualify case
        when named_runs.contestant is null then error(concat(
            'No contestant is named ', named_runs.name, ', and no experiment or checkpoint. The runs mart lists them.'
        ))
        when count(estimates.run_id) over (partition by named_runs.side) = 0
            then error(concat(named_runs.name, ' has no scores', ' for the probe ' || named_runs.requested_probe, '.'))
        else rank() over (
            partition by named_runs.side, estimates.split order by named_runs.checkpoint_step desc nulls last
        ) = 1
    end
),

sides as (
    select
        split,
        side,
        any_value(name) as contestant,
        any_value(kind) as kind,
        any_value(experiment) as experiment,
        any_value(checkpoint_step) as checkpoint_step,
        array_to_string(list_sort(list(distinct scored_runs.probe)), ',') as probes,
        count(*) as n_repeats,
        bool_or(is_partial) as has_partial,
        case when count(distinct repeat_index) = count(*) then list_sort(list(repeat_index)) end as repeat_indexes
    from scored_runs
    group by split, side
),

pairs as (
    select
        a.split,
        {% for side in ['a', 'b'] %}
            {{ side }}.contestant as contestant_{{ side }},
            {{ side }}.probes as probe_{{ side }},
            {{ side }}.checkpoint_step as checkpoint_step_{{ side }},
            {{ side }}.n_repeats as n_repeats_{{ side }},
        {% endfor %}
        a.has_partial or b.has_partial as has_partial,
        a.kind = 'model' and b.kind = 'model' and a.probes <> b.probes as is_cross_probe,
        -- Two checkpoints or conditions of one experiment share each repeat's training run.
        coalesce(a.experiment = b.experiment and a.repeat_indexes = b.repeat_indexes and a.n_repeats > 1, false)
            as is_paired_by_repeat
    from sides as a
    inner join sides as b on a.split = b.split
    where a.side = 'a' and b.side = 'b'
),

grouped_runs as (
    select
        scored_runs.*,
        pairs.has_partial,
        if(side = 'a', pairs.n_repeats_a, pairs.n_repeats_b) as n_side_repeats,
        if(pairs.is_paired_by_repeat, 'a', side) as repeat_group,
        if(pairs.is_paired_by_repeat, repeat_index, run_id) as repeat_id
    from scored_runs
    inner join pairs using (split)
),

-- The planner estimates billions of rows here, and would build a hash table of every score. A list resets that.
repeats as (
    select unnest(runs, max_depth := 2) from (select list(grouped_runs) as runs from grouped_runs) as collected
)

select
    split,
    contestant_a,
    probe_a,
    contestant_b,
    probe_b,
    n_events,
    n_games,
    {{ list_difference_columns() }},
    is_cross_probe,
    checkpoint_step_a,
    n_repeats_a,
    checkpoint_step_b,
    n_repeats_b,
    is_paired_by_repeat
from ({{ estimate_repeat_means(
    'repeats', 'split', {'regret_diff': 'regret', 'skill_diff': 'skill', 'accuracy_diff': 'accuracy'}, ['a', 'b']
) }}) as differences
inner join pairs using (split)
order by split <> 'all', split

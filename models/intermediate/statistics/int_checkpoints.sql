-- Grain: one row per checkpoint of an experiment and condition, and run that is a repeat of it.
with run_splits as (
    select run_id, count(distinct split) as n_splits from {{ ref('int_run_probes') }} group by run_id
),

runs as (
    select
        run_ids.run_id,
        runs.kind,
        runs.contestant,
        runs.experiment,
        runs.condition,
        runs.repeat_index,
        runs.checkpoint_step as run_step,
        runs.attributes['model'] as model_id,
        run_splits.n_splits = max(run_splits.n_splits) over (partition by runs.experiment, runs.condition)
            as has_every_split
    from {{ ref('runs') }} as runs
    inner join {{ ref('int_runs') }} as run_ids on runs.contestant = run_ids.contestant
    inner join run_splits on run_ids.run_id = run_splits.run_id
),

final_runs as (
    select * from runs
    where repeat_index is not null
    qualify
        run_step = max(run_step) over (partition by experiment, condition, repeat_index)
        and run_step >= 0.95 * max(run_step) over (partition by experiment, condition)
),

-- Repeats that end at nearly the same step, such as 498, 500 and 503, also form one checkpoint, which has no step.
members as (
    select *, run_step as checkpoint_step, false as is_pooled from runs
    union all
    select *, null as checkpoint_step, true as is_pooled from final_runs
    qualify count(distinct run_step) over (partition by experiment, condition) > 1
),

checkpoints as (
    select
        experiment,
        condition,
        checkpoint_step,
        is_pooled,
        max(run_step) as max_step,
        if(is_pooled, min(run_step) || '-', '') || max_step as step_label,
        count(*) as n_runs,
        count_if(has_every_split) as n_runs_with_every_split,
        list(repeat_index) as repeat_indexes,
        list_sort(list_distinct(list(model_id))) as model_ids,
        list(members) as repeats
    from members
    group by experiment, condition, checkpoint_step, is_pooled
),

experiments as (
    select
        experiment,
        condition,
        list_sort(list_distinct(flatten(list(repeat_indexes)))) as all_repeat_indexes,
        greatest(len(all_repeat_indexes), max(n_runs)) as n_all_repeats,
        list(checkpoint_step order by checkpoint_step) as all_steps
    from checkpoints
    group by experiment, condition
),

stepless_runs as (
    select experiment, condition, string_agg(contestant, ', ' order by contestant) as stepless_names
    from runs
    where run_step is null
    group by experiment, condition
),

-- An experiment's result is its latest checkpoint at which a majority of repeats, or else the most, have every split.
reported as (
    select
        checkpoints.*,
        experiments.all_repeat_indexes,
        experiments.n_all_repeats,
        stepless_runs.stepless_names,
        row_number() over (order by checkpoints.experiment, checkpoints.condition, max_step, is_pooled)
            as checkpoint_id,
        row_number() over (
            partition by checkpoints.experiment, checkpoints.condition
            order by least(n_runs_with_every_split, n_all_repeats // 2 + 1) desc, max_step desc, n_runs desc
        ) = 1 as is_last_checkpoint,
        list_filter(all_steps, lambda step: step > max_step) as later_steps
    from checkpoints
    inner join experiments using (experiment, condition)
    left join stepless_runs
        on checkpoints.experiment || {{ get_stepless_suffix() }} = stepless_runs.experiment
        and checkpoints.condition = stepless_runs.condition
)

select
    checkpoint_id,
    step_label,
    is_last_checkpoint,
    all_repeat_indexes,
    n_all_repeats,
    concat_ws(
        ' ',
        if(is_pooled, 'Pools the last checkpoint of each repeat.', null),
        if(len(model_ids) > 1, 'Its repeats have different models: ' || array_to_string(model_ids, ', ') || '.', null),
        if(
            is_last_checkpoint and len(later_steps) > 0,
            'Omits later steps, which lack a split or most repeats: ' || array_to_string(later_steps, ', ') || '.',
            null
        ),
        if(is_last_checkpoint, 'Omits runs that have no checkpoint_step: ' || stepless_names || '.', null)
    ) as checkpoint_note,
    unnest(repeats, max_depth := 2) as repeat
from reported
where is_last_checkpoint or not is_pooled

-- Grain: one row per split or `all` that two contestants or experiments share.
{{ config(meta={'parameters': 'name_a, name_b, probe_name, relation_name, regret_gap'}) }}

with {{ define_subset_events('relation_name') }},

requested as (
    select unnest(['a', 'b']) as side, unnest([name_a, name_b]) as name
),

labelled_runs as (
    select
        *,
        experiment || if(condition = 'full', '', '__' || condition) as label,
        [label || '@' || step_label, if(is_last_checkpoint, label, null)] as checkpoint_names
    from {{ ref('int_checkpoints') }}
),

-- A contestant's name takes precedence over an experiment's.
matched_runs as (
    select
        requested.*,
        runs.*,
        runs.contestant = requested.name and not runs.is_pooled as is_single_run,
        count(distinct runs.contestant) over (partition by requested.side) > 1 as is_ambiguous
    from requested
    left join labelled_runs as runs
        on (requested.name = runs.contestant and not runs.is_pooled)
        or list_has_any(runs.checkpoint_names, [requested.name, regexp_replace(requested.name, '^experiment:', '')])
    qualify rank() over (partition by requested.side order by is_single_run desc) = 1
),

named_runs as (
    select *
    from matched_runs
    qualify case
        when run_id is null then error(concat(
            'No contestant is named ', name, ', and no experiment or checkpoint. The runs mart lists them.'
        ))
        when probe_name is not null and kind = 'model' and not bool_or(
            run_id in (select run_id from {{ ref('int_estimates') }} where probe = probe_name::varchar)
        ) over (partition by side) then error(concat(name, ' has no scores for the probe ', probe_name, '.'))
        else true
    end
),

{{ define_subset_estimates('named_runs', 'probe_name') }},

scored_runs as (
    select named_runs.*, estimates.probe, estimates.split, estimates.is_partial, estimates.accuracy
    from named_runs
    inner join subset_estimates as estimates using (run_id)
),

sides as (
    select
        split,
        side,
        any_value(name) as side_name,
        any_value(kind) as kind,
        any_value(experiment) as experiment,
        any_value(checkpoint_step) as checkpoint_step,
        any_value(step_label) as step_label,
        array_to_string(list_sort(list(distinct probe)), ',') as probes,
        count(*) as n_repeats,
        list_sort(list(contestant)) as contestants,
        case
            when not any_value(is_single_run) then {{ describe_repeats() }}
            when any_value(is_ambiguous)
                then 'This is one run. For the experiment of that name, give experiment:' || any_value(name) || '.'
        end as note,
        bool_or(is_partial) as has_partial,
        max(if(contestant = 'random', accuracy, null)) as chance_accuracy,
        case when count(distinct repeat_index) = count(*) then list_sort(list(repeat_index)) end as repeat_indexes
    from scored_runs
    group by split, side
),

pairs as (
    select
        a.split,
        {% for side in ['a', 'b'] %}
            {{ side }}.side_name as contestant_{{ side }},
            {{ side }}.probes as probe_{{ side }},
            {% for column in ['checkpoint_step', 'n_repeats', 'step_label', 'contestants', 'note'] %}
                {{ side }}.{{ column }} as {{ column }}_{{ side }},
            {% endfor %}
        {% endfor %}
        coalesce(a.chance_accuracy, b.chance_accuracy) as chance_accuracy,
        a.has_partial or b.has_partial as has_partial,
        a.kind = 'model' and b.kind = 'model' and a.probes <> b.probes as is_cross_probe,
        -- Two checkpoints or conditions of one experiment share each repeat's training run.
        coalesce(a.experiment = b.experiment and a.repeat_indexes = b.repeat_indexes and a.n_repeats > 1, false)
            as is_paired_by_repeat
    from sides as a
    inner join sides as b on a.split = b.split
    where a.side = 'a' and b.side = 'b'
),

repeats as (
    select
        split,
        scored_runs.side,
        scored_runs.run_id,
        scored_runs.probe,
        pairs.has_partial,
        if(side = 'a', pairs.n_repeats_a, pairs.n_repeats_b) as n_side_repeats,
        if(pairs.is_paired_by_repeat, 'a', side) as repeat_group,
        if(pairs.is_paired_by_repeat, repeat_index, run_id) as repeat_id
    from scored_runs
    inner join pairs using (split)
),

differences as (
    {{ estimate_repeat_means(
        'repeats', 'split', {'regret_diff': 'regret', 'skill_diff': 'skill', 'accuracy_diff': 'accuracy'}, ['a', 'b'],
        run_estimates='subset_estimates', events='subset_events', scores='subset_scores'
    ) }}
),

sample_sizes as ({{ estimate_required_events('differences', 'regret_gap::double') }})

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
    is_paired_by_repeat,
    {{ compute_other_p_values('@_diff_df', 'chance_accuracy') }},
    {{ compute_verdict('p_value') }} as verdict,
    {% for side in ['a', 'b'] %}
        step_label_{{ side }},
        contestants_{{ side }},
        note_{{ side }},
    {% endfor %}
    sample_sizes.n_required_events,
    release_sizes.n_key_events as n_release_events
from differences
inner join pairs using (split)
inner join {{ ref('int_group_sizes') }} as release_sizes using (split)
left join sample_sizes using (split)
where release_sizes.stratum = 'all'
order by split <> 'all', split

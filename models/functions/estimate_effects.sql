-- Each level of one attribute minus its reference level, over the runs that agree in every other factor.
{{ config(meta={'parameters': 'attribute, reference, group_by := null, ignored := []'}) }}
{% set keys = 'group_key, level, split' %}

with {{ define_described_runs() }},

levels as (
    select distinct group_key, run_level as level from described_runs where not is_reference and run_level is not null
),

-- Side a is the level and side b the reference. A pair is one combination of the other factors.
candidates as (
    select
        levels.group_key,
        levels.level,
        estimates.split,
        estimates.stratum,
        estimates.probe,
        estimates.is_partial,
        runs.run_id,
        runs.contestant,
        runs.experiment,
        runs.sampled_model,
        runs.repeat_index,
        runs.factor_values,
        if(runs.is_reference, 'b', 'a') as side,
        dense_rank() over (order by runs.factor_values) as pair_id,
        bool_or(estimates.is_partial) over (partition by levels.group_key, levels.level, estimates.split) as has_partial
    from levels
    inner join described_runs as runs
        on levels.group_key is not distinct from runs.group_key and (runs.is_reference or levels.level = runs.run_level)
    inner join {{ ref('int_estimates') }} as estimates on runs.run_id = estimates.run_id
    where estimates.is_headline and estimates.stratum = 'all'
),

-- Partners have an event in common, which complete runs always do.
complete_pairs as (
    select {{ keys }}, pair_id from candidates
    where not has_partial
    group by all
    having min(side) <> max(side)
    union
    select candidates.group_key, candidates.level, candidates.split, candidates.pair_id
    from {{ ref('int_scores') }} as scores
    inner join candidates on scores.run_id = candidates.run_id and scores.probe = candidates.probe
    where candidates.has_partial and candidates.split in (scores.split, 'all')
    group by candidates.group_key, candidates.level, candidates.split, candidates.pair_id, scores.event_id
    having min(candidates.side) <> max(candidates.side)
),

matched_runs as (
    select
        *,
        ({{ keys }}, pair_id) in (select ({{ keys }}, pair_id) from complete_pairs) as is_paired,
        count(distinct probe) over (partition by {{ keys }}, pair_id) > 1 as is_cross_probe
    from candidates
),

-- The runs of one experiment and repeat_index may share a training run, in any pair and on either side.
identified_repeats as (
    select
        *,
        if(repeat_index is null, hash(pair_id, side), hash(experiment)) as repeat_set,
        case
            when repeat_index is not null then hash(experiment, repeat_index)
            when sampled_model is not null then hash(pair_id, side, sampled_model)
            else run_id
        end as repeat_id,
        min(side) over (partition by {{ keys }}, repeat_set) as repeat_group
    from matched_runs
    where is_paired
),

grouped_runs as (
    select
        * exclude (factor_values),
        count(distinct repeat_id) over (partition by {{ keys }}, pair_id, side) as n_side_repeats,
        count(distinct repeat_id) over grouped - count(distinct repeat_set) over grouped as group_df
    from identified_repeats
    window grouped as (partition by {{ keys }}, repeat_group)
),

-- The planner estimates billions of rows here, and would build a hash table of every score. A list resets that.
repeats as (
    select unnest(runs, max_depth := 2) from (select list(grouped_runs) as runs from grouped_runs) as collected
),

differences as (
    {{ estimate_repeat_means(
        'repeats',
        keys,
        {'regret_diff': 'regret', 'skill_diff': 'skill', 'accuracy_diff': 'accuracy'},
        ['a', 'b'],
        by_pair=true,
    ) }}
),

designs as (
    select
        {{ keys }},
        count(distinct pair_id) filter (where is_paired) as n_pairs,
        count(*) filter (where is_paired) as n_runs,
        coalesce(list(contestant order by contestant) filter (where not is_paired), []) as unpaired_runs,
        list_sort(list_distinct(list_transform(flatten(list(factor_values)), lambda entry: entry.key))) as factors,
        bool_or(is_paired and is_partial) as is_partial,
        bool_or(is_paired and is_cross_probe) as is_cross_probe
    from matched_runs
    group by all
    having min(side) = 'a'
),

tests as (
    select
        designs.*,
        differences.* exclude ({{ keys }}),
        {% for measure in ['skill', 'accuracy'] %}
            {{ compute_p_value(measure ~ '_diff', measure ~ '_diff_df') }} as {{ measure }}_p_value,
        {% endfor %}
    from designs
    left join differences
        on designs.group_key is not distinct from differences.group_key
        and designs.level = differences.level and designs.split = differences.split
),

measure_tests as (
    select
        * exclude (p_value),
        unnest(['regret', 'skill', 'accuracy']) as measure,
        unnest([tests.p_value, tests.skill_p_value, tests.accuracy_p_value]) as p_value
    from tests
),

adjusted as (
    select
        *,
        {% for measure in ['skill', 'accuracy'] %}
            max(if(measure = '{{ measure }}', p_holm, null)) over (partition by {{ keys }}) as {{ measure }}_p_holm,
        {% endfor %}
    from ({{ adjust_p_values('measure_tests', 'split, measure') }})
    qualify measure = 'regret'
)

select
    split,
    group_key,
    level,
    reference::varchar as reference_level,
    n_pairs,
    n_runs,
    coalesce(n_events, 0) as n_events,
    coalesce(n_games, 0) as n_games,
    {{ list_difference_columns() }},
    p_holm,
    family_size,
    is_separated,
    skill_p_value,
    skill_p_holm,
    accuracy_p_value,
    accuracy_p_holm,
    is_partial,
    is_cross_probe,
    factors,
    unpaired_runs
from adjusted
where (select validation.is_valid from validation)
order by split <> 'all', split, group_key, level

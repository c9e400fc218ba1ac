-- Grain: one row per contestant.
{{ config(materialized='table') }}
{% set integer_columns = ['repeat_index', 'checkpoint_step', 'input_tokens', 'output_tokens'] %}

-- One record can be reached through two directories.
with stated_values as (
    select distinct contestant, name, split, value, number, is_per_split, source
    from {{ ref('int_run_attributes') }}
    where not is_overridden
),

split_counts as (
    select run_id, count(distinct split) as n_splits from {{ ref('int_run_probes') }} group by run_id
),

-- A total over only some of a run's splits would understate it.
attribute_values as (
    select
        contestant,
        name,
        min(value) as text_value,
        bool_and(source = 'record') as is_record_field,
        if(is_per_split, sum(number), min(number)) as number_value
    from stated_values
    inner join {{ ref('int_runs') }} as runs using (contestant)
    inner join split_counts using (run_id)
    group by contestant, name, is_per_split, n_splits
    having not is_per_split or count(*) = n_splits
),

run_attributes as (
    select
        contestant,
        map_from_entries(list((name, text_value) order by name) filter (
            where name not in {{ integer_columns + ['experiment', 'cost'] }}
        )) as attributes,
        map_from_entries(list((name, number_value) order by name) filter (
            where number_value is not null and name <> 'experiment'
        )) as numbers,
        min(nfc_normalize(text_value)) filter (where name = 'experiment') as stated_experiment,
        bool_or(name = 'experiment' and is_record_field) as is_grouped_by_record
    from attribute_values
    group by contestant
),

described_runs as (
    select
        *,
        coalesce(stated_experiment, model) as experiment_name,
        numbers['checkpoint_step'] as step,
        -- A run with no step could precede or follow the others, so it is kept apart.
        step is null and count(step) over (partition by experiment_name, condition) > 0 as lacks_step,
        -- Records that name different models are not repeats. A runs.csv can group them, as it does training seeds.
        is_grouped_by_record
        and count(distinct attributes['model']) over (partition by experiment_name, condition, step) > 1
            as has_other_models
    from {{ ref('int_runs') }} as runs
    left join run_attributes using (contestant)
)

select
    kind,
    model,
    condition,
    contestant,
    -- A shared name must not make a run a repeat of the players, a baseline or an experiment that it never named.
    case
        when kind <> 'model' then model
        when experiment_name in (select model from {{ ref('int_runs') }} where kind <> 'model')
            then 'model:' || experiment_name
        when stated_experiment is null and count(*) over (partition by experiment_name, condition) > 1
            then 'model:' || experiment_name
        else experiment_name
    end
    || if(lacks_step and stated_experiment is not null, {{ get_stepless_suffix() }}, '')
    || coalesce(' (' || if(has_other_models, attributes['model'], null) || ')', '') as experiment,
    {% for name in integer_columns %}
        numbers['{{ name }}']::bigint as {{ name }},
    {% endfor %}
    numbers['cost'] as cost,
    coalesce(attributes, map {}) as attributes,
    coalesce(numbers, map {}) as numeric_attributes
from described_runs

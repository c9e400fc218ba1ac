-- Some run metadata is unused, or may group the wrong runs as repeats.
{{ config(severity='warn') }}

with contestant_names as (
    select unnest([contestant, regexp_replace(contestant, '^model:', '')]) as name
    from {{ ref('runs') }}
    where kind = 'model'
)

select
    file || ', line ' || line as file,
    null as uid,
    'no response file belongs to the contestant "' || coalesce(contestant, '') || '"' as detail
from {{ ref('stg_sportsd__run_attributes') }} as run_attributes
anti join contestant_names on nfc_normalize(run_attributes.contestant) = contestant_names.name
where line > 0
union all
select
    null as file,
    null as uid,
    string_agg(contestant, ', ' order by contestant) || ' share the experiment ' || experiment
    || ', its checkpoint_step and the repeat_index ' || repeat_index || ', and each counts as a repeat' as detail
from {{ ref('runs') }}
where repeat_index is not null
group by experiment, checkpoint_step, condition, repeat_index
having count(*) > 1
union all
select
    null as file,
    null as uid,
    'the repeats of ' || experiment || ' differ in ' || key
    || '. If it is the step, name the column checkpoint_step' as detail
from (
    select experiment, condition, unnest(map_entries(attributes), recursive := true) as attribute
    from {{ ref('runs') }}
    where checkpoint_step is null
) as run_attributes
where regexp_matches(key, 'step|checkpoint|ckpt|epoch|iter')
group by experiment, condition, key
having count(distinct value) > 1
union all
select distinct
    concat(attributes.file, ', line ' || attributes.line) as file,
    null as uid,
    runs.contestant || if(
        contains(runs.experiment, {{ get_stepless_suffix() }}),
        ' has no checkpoint_step, unlike other runs of ' || attributes.value || '. Give its step in a runs.csv',
        ' has another model than other repeats of ' || attributes.value || '. To pool them, group them in a runs.csv'
    ) || '. Until then it is in the experiment "' || runs.experiment || '"' as detail
from {{ ref('runs') }} as runs
inner join {{ ref('int_run_attributes') }} as attributes on runs.contestant = attributes.contestant
where
    attributes.name = 'experiment' and not attributes.is_overridden
    and contains(runs.experiment, nfc_normalize(attributes.value) || ' (')

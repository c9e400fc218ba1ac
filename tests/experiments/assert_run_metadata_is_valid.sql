-- The metadata of a run is invalid or contradicts itself. Correct the runs.csv or the run record.
with attributes as (
    select *, concat(file, ', line ' || line) as location
    from {{ ref('int_run_attributes') }}
    where not is_overridden
)

select concat(file, ', line ' || nullif(line, 0)) as file, null as uid, error_message as detail
from {{ ref('stg_sportsd__run_attributes') }}
where error_message is not null
union all
select
    location as file,
    null as uid,
    name || ' must be ' || if(name = 'cost', 'a number such as 1500 or 1.5', 'an integer such as 1500')
    || ', not "' || value || '"' as detail
from attributes
where requires_number and number is null
union all
select
    min(location) as file,
    null as uid,
    format('{} has several values of {}: ', contestant, name)
    || string_agg(format('"{}" in {}', value, location), '; ' order by location) as detail
from attributes
where line is not null or name in ('model', 'experiment', 'repeat_index', 'checkpoint_step')
group by contestant, name
having count(distinct if(requires_number, number::varchar, value)) > 1

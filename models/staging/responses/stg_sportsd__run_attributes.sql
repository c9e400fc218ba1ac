-- Grain: one row per record of each runs.csv, and one with line 0 for a file that cannot be read.
with files as (
    select *
    from {{ ref('stg_sportsd__response_paths') }}
    semi join {{ ref('stg_sportsd__response_files') }} using (file)
    where role = 'run_attributes'
),

records as (
    select file, unnest(lines) as line, map(header, unnest(cells)) as fields from files
)

select
    file,
    line,
    fields['contestant'] as contestant,
    map_from_entries(list_filter(
        map_entries(fields),
        lambda field: field.value is not null and field.key <> 'contestant' and not starts_with(field.key, '#')
    )) as attributes,
    null as error_message
from records
union all
select file, 0 as line, null as contestant, null as attributes, error_message from files where error_message is not null

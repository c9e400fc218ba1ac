-- A response file or directory cannot be used. Fix it, or skip a file with sportsd_exclude (--exclude).
with paths as (
    select * from {{ ref('stg_sportsd__response_paths') }}
),

splits as (
    select list(split order by split) as names from {{ ref('stg_sportsd__key_files') }} where role = 'options'
)

select
    paths.file,
    null as uid,
    case
        when paths.content_hash is null then paths.error_message
        when paths.role = 'response' and not list_contains(splits.names, paths.split)
            then 'is in ' || paths.split || ', and the splits are ' || splits.names::varchar || '. Move it to one.'
    end as detail
from paths
cross join splits
where paths.role in ('response', 'run_record', 'run_attributes') and detail is not null
union all
select min(file) as file, null as uid, 'is the same run as ' || max(file) || '. Rename one.' as detail
from {{ ref('stg_sportsd__response_files') }}
where role = 'response'
group by model, condition, split
having count(*) > 1
union all
select
    null as file,
    null as uid,
    'No response files in ''' || directory || '''. Looked for ' || directory || '/<split>/responses_<model>.json.'
        as detail
from (select rtrim(unnest(settings ->> '$.responses[*]'), '/') as directory from {{ ref('stg_sportsd__settings') }})
anti join (select * from paths where parse_filename(path) ilike 'responses%') using (directory)

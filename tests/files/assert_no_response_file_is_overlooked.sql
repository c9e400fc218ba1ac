-- Check these files and settings. sportsd_exclude (--exclude) skips a file without this warning.
{{ config(severity='warn') }}

with paths as (
    select * from {{ ref('stg_sportsd__response_paths') }}
)

select
    file,
    null as uid,
    case
        when role = 'dangling_link' then 'was skipped: it is a dangling symbolic link'
        when regexp_matches(file, '\.(gz|zst|parquet)$', 'i') then 'was skipped. Convert it with `sportsd import`'
        else 'was skipped: a response file is <split>/responses_<model>.json, .jsonl, .csv or .tsv'
    end as detail
from paths
where role in ('unrecognised', 'dangling_link')
union all
select file, null as uid, 'was skipped: it is not a valid JSON object' as detail
from {{ ref('stg_sportsd__run_records') }}
where json_type(record) is distinct from 'OBJECT'
union all
select null as file, null as uid, 'the exclusion "' || pattern || '" matches no file' as detail
from (select unnest(settings ->> '$.exclude[*]') as pattern from {{ ref('stg_sportsd__settings') }})
where pattern <> '*' and pattern not in (select unnest(paths.exclusions) from paths)
union all
select
    null as file,
    null as uid,
    'the run ' || name || ' pools files from different directories: ' || string_agg(path, ' and ' order by path)
        as detail
from {{ ref('stg_sportsd__response_files') }}
where role = 'response'
group by name
having
    -- `--responses runs/men --responses runs/women` names one directory in two parts.
    count(distinct parse_path(path)[:-3]) > 1

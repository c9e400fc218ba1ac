-- A response file or directory cannot be used. Fix it, or skip a file with sportsd_exclude (--exclude).
with paths as (
    select * from {{ ref('stg_sportsd__response_paths') }}
),

files as (
    select * from {{ ref('stg_sportsd__response_files') }}
),

splits as (
    select list(split order by split) as names from {{ ref('stg_sportsd__key_files') }} where role = 'options'
)

select
    paths.file,
    null as uid,
    coalesce({{ describe_size_error('paths.n_bytes') }}, case
        when paths.role = 'response' and not list_contains(splits.names, paths.split)
            then 'is in ' || paths.split || ', and the splits are ' || splits.names::varchar || '. Move it to one.'
        when (paths.role, paths.name) not in (select (files.role, files.name) from files)
            then 'was listed, and then could not be read. Was it moved during the build?'
    end) as detail
from paths
cross join splits
where paths.role in ('response', 'run_record', 'run_attributes') and detail is not null
union all
select min(file) as file, null as uid, 'is the same run as ' || max(file) || '. Rename one.' as detail
from files
where role = 'response'
group by model, condition, split
having count(*) > 1
{% for directory in get_settings().responses %}
    union all
    select null as file, null as uid, concat(
        'No response files in ''', {{ sql_string(directory) }}, '''. Looked for ',
        {{ render_directory_path(directory) }},
        '<split>/responses_<model>.json.'
    ) as detail
    where not exists (
        select 1 from paths
        where starts_with(path, {{ render_directory_path(directory) }}) and parse_filename(path) ilike 'responses%'
    )
{% endfor %}

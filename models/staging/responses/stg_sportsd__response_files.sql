-- Grain: one row per response or metadata file, with a hash of its content. A run's id changes with any of its files.
{{ config(pre_hook='{{ sportsd.limit_memory() }}') }}
{% set paths = ref('stg_sportsd__response_paths') %}
{% set is_read = "role in ('response', 'run_record', 'run_attributes')" %}
{% set known_hashes %}
    -- `sportsd build` has hashed the response files already, to see whether anything changed.
    select unnest(json_keys(text)) as path, unnest(json_extract_string(text, '$.*')) as content_hash
    from (
        select decode(content) as text
        from read_blob(list_filter(
            [{{ escape_glob("getvariable('sportsd_file_hashes')::varchar") }}], lambda name: name is not null
        ))
    ) as hash_file
{% endset %}
{% set patterns = fetch_value(
    'select to_json(list(distinct ' ~ escape_glob('path') ~ ')) from ' ~ paths ~ ' where ' ~ is_read
    ~ ' and ' ~ describe_size_error('n_bytes') ~ " is null and (role <> 'response' or path not in (select path from ("
    ~ known_hashes ~ ')))', paths
) %}

with computed as (
    select
        path,
        sha1(bytes) as content_hash,
        case when not starts_with(lower(parse_filename(path)), 'responses_') then bytes end as metadata_bytes
    from {{ ref('read_files').render() }}({{ string_list(patterns) }})
),

hashed as (
    select * from computed
    union all by name
    select * from ({{ known_hashes }}) as known where path not in (select computed.path from computed)
),

files as (
    select paths.* exclude (exclusions), hashed.content_hash, hashed.metadata_bytes
    from {{ paths }} as paths
    inner join hashed on paths.path = hashed.path
    where {{ is_read }}
    -- The same run can be reached twice, through the release and through sportsd_responses.
    qualify row_number() over (
        partition by role, if(role = 'run_attributes', null, split), name, content_hash order by file
    ) = 1
),

runs as (
    select
        model,
        condition,
        -- The suffix decides how the content is parsed.
        md5_number_lower(to_json(
            [model, condition] || list(split || content_hash || lower(right(path, 3)) order by split)
        )) as run_id
    from files
    where role = 'response'
    group by model, condition
)

select files.*, runs.run_id
from files
left join runs on files.model = runs.model and files.condition = runs.condition and files.role = 'response'

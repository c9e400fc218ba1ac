-- Scores a keyed JSON response file, a pattern with *, or a list of them, and stops at one that would fail a build.
-- In Python, sportsd replaces it with a function that reads every format.
{{ config(meta={'parameters': 'files, probe := null, split := null'}) }}
{% set paths = "json_extract_string(if(typeof(files) = 'VARCHAR', to_json([files]), to_json(files)), '$[*]')" %}
{# DuckDB reads every path as a pattern, so that a directory "data [0]" would match "data 0". #}
{% set patterns %}list_transform({{ paths }}, lambda path: regexp_replace(path, '[\[?]', '[\0]', 'g')){% endset %}
{% set record_path = "regexp_replace(@, 'responses_([^/]*)$', 'run_\\1')" %}

with listed_files as (
    select responses.filename as path, try(decode(records.content)) as record
    from read_blob({{ patterns }}) as responses
    left join read_blob(list_transform(
        list_filter({{ patterns }}, lambda path: regexp_matches(path, 'responses_[^/]*$')),
        lambda path: {{ record_path | replace('@', 'path') }}
    )) as records on {{ record_path | replace('@', 'responses.filename') }} = records.filename
    where case
        when responses.size <= {{ get_limits().file_mib }} * 1048576 then true
        else error(responses.filename || ' is larger than the limit of {{ get_limits().file_mib }} MiB.')
    end
),

identified_files as materialized (
    select * from {{ ref('identify_files').render() }}('listed_files', split)
),

file_documents as not materialized (
    select
        identified_files.run_id,
        identified_files.split,
        ltrim(try(decode(blobs.content)), chr(65279)) as content,
        case when try(decode(blobs.content)) is null then 'is not UTF-8 text.' end as error_message
    from read_blob({{ patterns }}) as blobs
    inner join identified_files on blobs.filename = identified_files.path
),

scored as materialized (
    select * from {{ ref('score_documents').render() }}(
        'file_documents', 'identified_files', probe,
        ' Without Python, score_responses() reads only JSON keyed by uid. `sportsd score` reads the other formats.'
    )
)

select * from scored
union all by name
select error('No response file at ' || missing[1])::varchar as file
from (
    -- Comparing every path with every file is slow, so it runs only if some path has no exact match.
    select
        case when not list_has_all(found, {{ paths }}) then list_filter({{ paths }}, lambda path: not list_bool_or(
            list_transform(found, lambda name: name glob '*' || replace(ltrim(path_join(path, '.'), '~./'), '[', '[[]'))
        )) end as missing
    from (select list_append(list(path), '') as found from identified_files) as listed
) as checked
where len(missing) > 0

-- Scores a response file, a pattern with *, or a list of them, and stops at one that would fail a build.
{{ config(meta={'parameters': 'files, probe := null, split := null'}) }}

{% set paths = "json_extract_string(if(typeof(files) = 'VARCHAR', to_json([files]), to_json(files)), '$[*]')" %}
{% set patterns %}list_transform({{ paths }}, lambda path: regexp_replace(path, '[\[?]', '[\0]', 'g')){% endset %}

with loose_bytes as not materialized (
    select * from {{ ref('read_files').render() }}({{ patterns }}) where {{ check_file_sizes(patterns) }}
),

loose_texts as not materialized (
    select * from {{ ref('decode_documents').render() }}('loose_bytes')
),

loose_documents as not materialized (
    select * from {{ ref('convert_documents').render() }}('loose_texts')
),

scored as materialized (
    select * from {{ ref('score_documents').render() }}('loose_documents', 'loose_bytes', probe, split)
)

select * exclude (is_readable, refusal)
from scored
where case when refusal is null then true else error(file || ' ' || refusal) end
union all by name
select error('No response file at ' || missing[1])::varchar as file
from (
    -- Comparing every path with every file is slow, so it runs only if some path has no exact match.
    select
        case when not list_has_all(found, {{ paths }}) then list_filter({{ paths }}, lambda path: not list_bool_or(
            list_transform(found, lambda name: name glob '*' || replace(ltrim(path_join(path, '.'), '~./'), '[', '[[]'))
        )) end as missing
    from (select list_append(list(file), '') as found from scored) as listed
) as checked
where len(missing) > 0

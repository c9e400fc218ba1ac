-- Grain: one row, which says what the warehouse was built from.
{{ config(materialized='table') }}

with files as (
    select role, split, null as model, null as condition, content_hash from {{ ref('stg_sportsd__key_files') }}
    union all
    select role, split, model, condition, content_hash from {{ ref('stg_sportsd__response_files') }}
)

select
    regexp_replace({{ get_release_directory() }}, '/$', '') as folder,
    bool_or(role = 'synthetic') as is_sample,
    bool_or(role = 'generated') as is_generated,
    case
        when is_sample then 'SYNTHETIC SAMPLE DATA: these are not SportsD results'
        when is_generated then 'GENERATED RELEASE, from StatsBomb open data: not comparable with SportsD results'
    end as notice,
    {{ sql_string(tojson(get_settings(), sort_keys=true)) }}::json as settings,
    {{ sql_string(tojson(get_settings().warn_only)) }}::json::varchar[] as warn_only,
    -- The hashes depend on content and role, not on paths. Saved replies are keyed by key_hash.
    {% for name, roles in [
        ('content', "not in ('synthetic', 'generated')"), ('key', "in ('options', 'ground_truth')")
    ] %}
        sha256(to_json(list_sort(list([role, split, model, condition, content_hash]) filter (where role {{ roles }}))))
            as {{ name }}_hash,
    {% endfor %}
    '0.2.0' as package_version,
    count(*) filter (where role = 'response') as n_response_files
from files

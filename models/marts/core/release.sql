-- Grain: one row, which says what the warehouse was built from.
{{ config(materialized='table') }}
{% set settings = get_settings() %}
{% set reasons = [
    'in ' ~ (settings.subset | string).split('/')[-1] if settings.subset,
    'where ' ~ settings.where.split() | join(' ') if settings.where,
] | select %}

with files as (
    select role, split, content_hash, content from {{ ref('stg_sportsd__key_files') }}
    union all by name
    select role, split, model, condition, content_hash from {{ ref('stg_sportsd__response_files') }}
),

sizes as (
    select
        (select count(*) from {{ ref('events') }}) as event_count,
        (select count(*) from {{ ref('int_key_events') }}) as release_event_count,
        nullif({{ sql_string(reasons | join(' and ')) }}, '') as reason
)

select
    {{ sql_string(get_release_directory()) }} as folder,
    bool_or(role = 'synthetic') as is_sample,
    bool_or(role = 'generated') as is_generated,
    nullif(concat_ws(
        '. ',
        case
            when is_sample then 'SYNTHETIC SAMPLE DATA: these are not SportsD results'
            when is_generated then 'GENERATED RELEASE, from StatsBomb open data: not comparable with SportsD results'
        end,
        format('SUBSET of {:,} of {:,} events: those ', event_count, release_event_count) || reason
    ), '') as notice,
    {{ sql_string(tojson(settings, sort_keys=true)) }}::json as settings,
    {{ sql_string(tojson(settings.warn_only)) }}::json::varchar[] as warn_only,
    -- The hashes depend on content and role, not on paths. Saved replies are keyed by key_hash.
    {% for name, roles in [
        ('content', "not in ('synthetic', 'generated', 'generation', 'subset')"),
        ('key', "in ('options', 'ground_truth')"),
    ] %}
        sha256(to_json(list_sort(list([role, split, model, condition, content_hash]) filter (where role {{ roles }}))))
            as {{ name }}_hash,
    {% endfor %}
    '0.3.0' as package_version,
    count(*) filter (where role = 'response') as n_response_files,
    event_count as n_events,
    release_event_count as n_release_events,
    reason as subset,
    min(try_cast(content as json) ->> 'value_definition') as value_definition
from sizes
left join files on true
group by event_count, release_event_count, reason

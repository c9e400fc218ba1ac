-- Grain: one row per run, uid and probe. An entry with no probe, and a file with no entry, each have one row.
{{ config(materialized='incremental_by_run', meta={
    'stream': 'documents', 'files': "role = 'response'", 'batch_bytes': 400000000
}) }}
{% set probes, max_ratings = list_rated_probes(), get_limits().ratings_per_probe %}

with documents as (
    select *, list_transform(try(json_keys(content)), lambda uid: nfc_normalize(trim(uid))) as uids
    from {{ ref('stg_sportsd__documents') }}
),

validated_documents as (
    select * replace (coalesce(error_message, case
        when uid_list is not null then null
        when uids is null
            then 'is not valid JSON. It ends with: ' || regexp_replace(right(content, 60), '\s+', ' ', 'g')
        when len(uids) = 0 and not regexp_matches(content, '^\s*\{')
            then 'must hold one JSON object from uid to entry. It starts with: ' || left(content, 80)
        when list_unique(uids) < len(uids)
            then 'holds the uid "' || list_mode(uids) || '" more than once. Keep one entry.'
    end) as error_message)
    from documents
),

entries as (
    select
        run_id,
        run_name,
        split,
        error_message,
        unnest(if(error_message is null and len(uids) > 0, uids, coalesce(string_split(uid_list, chr(0)), [null])))
            as uid,
        unnest(case when error_message is null then json_extract(content, '$.*')::varchar[] end) as entry,
        [{% for name in probes %}unnest(string_split({{ name }}_list, chr(0))), {% endfor %}] as listed_probes
    from validated_documents
),

with_probes as (
    select *, list_filter([1, 2, 3], lambda i: probe_jsons[i] <> 'null') as probe_indices
    from (select *, coalesce(json_extract(entry, {{ probes }})::varchar[], listed_probes) as probe_jsons from entries)
),

probes as (
    select
        *,
        probe_index is not distinct from probe_indices[1] as is_first_probe,
        -- An entry that is one action, or R's list of one, is the probe `choice`.
        case
            when probe_index is not null then ({{ probes }})[probe_index]
            when entry <> 'null' and (entry[1] not in ('{', '[') or json_array_length(entry) = 1) then 'choice'
        end as probe,
        coalesce(
            {% if get_settings().probe_path %}
                to_json(json_extract(probe_jsons[probe_index], {{ sql_string(get_settings().probe_path) }}))::varchar,
            {% endif %}
            probe_jsons[probe_index], nullif(entry, 'null')
        ) as probe_json
    from (select *, unnest(if(len(probe_indices) > 0, probe_indices, [null])) as probe_index from with_probes)
),

with_shapes as (
    select
        *,
        case
            when probe is null and (probe_json ->> 'unanswered') in ('refused', 'truncated', 'unparsed')
                then probe_json ->> 'unanswered'
            when probe is null then if(starts_with(probe_json, '['), 'unreadable', 'missing')
            when strlen(probe_json) > {{ max_ratings }} * 1000 then 'too_long'
            when starts_with(probe_json, '{') then 'object'
            when not starts_with(probe_json, '[') then if(probe = 'choice', 'pick', 'unreadable')
            when list_has_any(json_type(probe_json, '$[*]'), ['ARRAY', 'OBJECT']) then 'items'
            else 'order'
        end as shape
    from probes
),

with_ratings as (
    select
        *,
        case
            when shape = 'object' then json_keys(probe_json)
            when shape = 'pick' then [probe_json ->> '$']
            when shape in ('order', 'items') then json_extract_string(probe_json, '$[*]')
        end as labels,
        case
            -- Read as text, because a cast from JSON would read true as 1.
            when shape = 'object' then try_cast(json_extract_string(probe_json, '$.*') as double[])
            when shape in ('pick', 'order') then range(len(labels), 0, -1)::double[]
        end as numbers
    from with_shapes
)

select
    run_id,
    run_name,
    split,
    uid,
    probe,
    is_first_probe,
    shape,
    labels,
    numbers,
    if(shape = 'object' and list_count(numbers) = greatest(len(numbers), 1), null, json(probe_json)::varchar)
        as probe_json,
    case
        when shape = 'too_long' or len(labels) > {{ max_ratings }}
            then 'rates more than the limit of {{ max_ratings }} actions, or 1 MB, in ' || uid || '.'
        {% for name in probes %}
            when probe = '{{ name }}' and entry like '%"{{ name }}"%"{{ name }}"%' then case
                when len(list_filter(json_keys(entry), lambda name: name = probe)) > 1
                    then 'holds {{ name }} more than once in one entry, ' || uid || '. Keep one.'
            end
        {% endfor %}
        else error_message
    end as error_message
from with_ratings

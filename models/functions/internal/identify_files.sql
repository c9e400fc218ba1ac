-- Grain: one row per row of `relation` (path, record), with the run and the split of a response file outside a build.
{{ config(meta={'parameters': 'relation, only_split'}) }}

with split_names as (
    select list(distinct split order by split) as names from {{ ref('int_key_events') }}
),

files as (
    select
        path,
        try_cast(record as json) as record,
        try_cast(record as json) ->> 'condition' as recorded_condition,
        parse_path(nfc_normalize(path), 'system') as parts,
        regexp_replace(parts[-1], '^responses_|\.(jsonl?|ndjson|[ct]sv)$', '', 'gi') as name,
        names[list_position(names, coalesce(only_split, parts[-2]))] as split,
        -- Files of one name in sibling split directories are one run.
        hash(if(split is null or only_split is not null, [path], parts[:-3] || [parts[-1], ''])) as run_id
    from query_table(relation)
    cross join split_names
    where case
        when list_contains(names, only_split) is not false then true
        else error(concat(path, ' cannot be scored on ', only_split, '. The splits are ', names::varchar, '.'))
    end
)

select path, record, name, split, run_id, model, condition
from ({{ split_run_name('files') }})

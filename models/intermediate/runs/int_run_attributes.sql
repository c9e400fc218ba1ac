-- Grain: one row per attribute that a runs.csv line or a run record states, as text and as a number.
{% set integer_columns = "('repeat_index', 'checkpoint_step', 'input_tokens', 'output_tokens')" %}

with csv_attributes as (
    select
        file,
        line,
        null::varchar as split,
        contestant as stated_contestant,
        unnest(list_transform(map_keys(attributes), lambda header: if(
            translate(header, ' -', '__') in {{ integer_columns }}, translate(header, ' -', '__'), header
        ))) as name,
        unnest(map_values(attributes)) as value
    from {{ ref('stg_sportsd__run_attributes') }}
),

-- A record states attributes in its `attributes` object, as top-level fields, and as generation `settings`.
record_fields as (
    select file, split, contestant as stated_contestant, source, precedence, unnest(entries, recursive := true) as field
    from (
        select
            *,
            unnest(['attributes', 'record', 'settings']) as source,
            unnest([1, 2, 3]) as precedence,
            unnest(list_transform(
                [record -> 'attributes', record, record -> 'settings'],
                lambda object: map_entries(try_cast(object as map (varchar, json)))
            )) as entries
        from {{ ref('stg_sportsd__run_records') }}
    ) as objects
),

stated_attributes as (
    select *, 'csv' as source from csv_attributes
    union all by name
    select file, split, stated_contestant, source, lower(key) as name, value ->> '$' as value
    from record_fields
    where json_type(value) not in ('OBJECT', 'ARRAY', 'NULL') and not (source = 'record' and key in (
        'condition', 'n_entries', 'n_unanswered', 'prompt_text', 'inputs', 'examples_hash',
        'cache_read_tokens', 'cache_write_tokens',
        'release_directory', 'release_key_hash', 'release_is_sample'
    ))
    qualify rank() over (partition by file, name order by precedence) = 1
),

contestants as (
    select
        contestant,
        unnest(list_distinct([contestant, regexp_replace(contestant, '^model:', '')])) as stated_contestant
    from {{ ref('int_runs') }}
    where kind = 'model'
),

-- The forms 1500, 1,500.0, 1500,0, 1.5k, 7B and $1.50.
quantities as (
    select
        stated_attributes.*,
        name in {{ integer_columns }} as is_integer,
        regexp_extract(
            regexp_replace(value, '[\p{Z}$]', '', 'g'), '^([-+]?[\d.,]+(?:e[-+]?\d+)?)([kmbt]?)$',
            ['digits', 'suffix'], 'i'
        ) as parts,
        regexp_matches(parts['digits'], '^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$') as has_thousands_commas,
        -- As a count 1,500 is 1500, but as a cost it could be 1.5; and the count 2.000 could be 2 or 2000.
        regexp_matches(parts['digits'], '^[-+]?[1-9]\d{0,2}' || if(is_integer, '\.', ',') || '\d{3}$') as is_ambiguous,
        try_cast(
            replace(parts['digits'], ',', if(has_thousands_commas, '', '.'))
            || if(parts['suffix'] = '', '', 'e' || 3 * instr('kmbt', lower(parts['suffix']))) as double
        ) as quantity
    from stated_attributes
    -- R, pandas and spreadsheets write a missing value as NA, NaN or #N/A.
    where not regexp_full_match(trim(value), '|#?n/?a|nan', 'i')
)

select
    quantities.file,
    quantities.line,
    quantities.split,
    contestants.contestant,
    quantities.name,
    quantities.value,
    quantities.source,
    case
        when is_ambiguous or not isfinite(quantity) then null
        when not is_integer or quantity = try_cast(quantity as bigint) then quantity
    end as number,
    is_integer or name = 'cost' as requires_number,
    -- A factor is a property of the setup that an experiment can vary.
    not requires_number and name not in ('experiment', 'seed')
    and (source <> 'record' or name in ('model', 'protocol', 'media', 'max_frames')) as is_factor,
    -- Records hold tokens and cost per split. A runs.csv holds the run's total.
    line is null and name in ('input_tokens', 'output_tokens', 'cost') as is_per_split,
    rank() over (partition by contestants.contestant, name order by line is null) > 1 as is_overridden
from quantities
inner join contestants on nfc_normalize(quantities.stated_contestant) = contestants.stated_contestant

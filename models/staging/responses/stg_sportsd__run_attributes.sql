-- Grain: one row per record of each runs.csv, and one for each that cannot be read.
with attribute_bytes as (
    select file as path, metadata_bytes as bytes, n_bytes
    from {{ ref('stg_sportsd__response_files') }}
    where role = 'run_attributes'
),

attribute_documents as (
    select * from {{ ref('decode_documents').render() }}('attribute_bytes')
)

select
    path as file,
    line,
    fields['contestant'] as contestant,
    map_from_entries(list_filter(
        map_entries(fields),
        lambda field: field.value is not null and field.key <> 'contestant' and not starts_with(field.key, '#')
    )) as attributes,
    error_message
from {{ ref('parse_csv').render() }}('attribute_documents', 'contestant')
where line > 0 or error_message is not null

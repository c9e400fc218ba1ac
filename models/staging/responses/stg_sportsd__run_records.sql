-- Grain: one row per run_<contestant>.json, which `sportsd run` writes beside each response file.
{{ config(materialized='view') }}

select
    file,
    split,
    name as contestant,
    try_cast(ltrim(try(decode(metadata_bytes)), chr(65279)) as json) as record
from {{ ref('stg_sportsd__response_files') }}
where role = 'run_record'

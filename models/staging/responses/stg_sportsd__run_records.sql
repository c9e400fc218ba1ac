-- Grain: one row per run_<contestant>.json, which `sportsd run` writes beside each response file.
{{ config(materialized='view') }}

select file, split, name as contestant, try_cast(content as json) as record
from {{ ref('stg_sportsd__response_paths') }}
semi join {{ ref('stg_sportsd__response_files') }} using (file)
where role = 'run_record'

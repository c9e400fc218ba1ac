-- Grain: one row per run and split or `all`. It stops at a file that would fail a build, and appends `hint`.
-- `relation` is like stg_sportsd__documents, and `file_relation` like identify_files().
{{ config(meta={'parameters': 'relation, file_relation, only_probe, hint'}) }}

with staged_rows as materialized (
    select * from {{ ref('stage_documents').render() }}(relation)
),

file_records as (
    select path as file, split, record from query_table(file_relation)
)

select * exclude (is_readable, validation_error)
from {{ ref('score_staged').render() }}('staged_rows', file_relation, only_probe)
where case when validation_error is null then true else error(file || ' ' || validation_error || hint) end
union all by name
select error(file || ' ' || detail)::varchar as file
from {{ ref('check_run_records').render() }}('file_records')
where is_error

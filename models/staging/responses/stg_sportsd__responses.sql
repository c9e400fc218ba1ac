-- Grain: one row per response file, uid and probe, for the batch that int_answers is loading. Otherwise it is empty.
{{ config(materialized='view') }}

with response_bytes as not materialized (
    select * from {{ ref('read_files').render() }}(coalesce(getvariable('sportsd_batch'), []::varchar[]))
),

response_texts as not materialized (
    select * from {{ ref('decode_documents').render() }}('response_bytes')
),

documents as (
    select * from {{ ref('convert_documents').render() }}('response_texts')
),

parsed as ({{ parse_documents('documents') }}),

identified as (
    select parsed.*, files.run_id, files.split, false as spans_splits
    from parsed
    inner join {{ ref('stg_sportsd__response_files') }} as files on parsed.path = files.path
),

completed as ({{ list_missing_entries('identified') }}),

entries as ({{ flatten_responses('completed', 'run_id, split') }})

select * from ({{ parse_ratings('entries', 'run_id, split') }})

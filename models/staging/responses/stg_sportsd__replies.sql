-- Grain: one row per run and uid with a reply, and one for each replies file that cannot be read.
-- depends_on: {{ ref('stg_sportsd__response_files') }}
-- DuckDB would choose a compression that takes four times as long on long text.
{{ config(materialized='incremental_by_run', meta={
    'stream': 'replies',
    'files': "role = 'replies' or (role = 'response' and mentions_reasoning)",
    'column_definitions': 'run_id ubigint, split varchar, uid varchar, text varchar using compression zstd, '
        ~ 'reasoning varchar using compression zstd, stop_reason varchar, output_tokens bigint, error_message varchar',
}) }}

select
    run_id, split, uid, text, reasoning, stop_reason, try_cast(output_tokens as bigint) as output_tokens, error_message
from sportsd_stream

-- Grain: one row per run and uid with a reply, and one for each replies file that cannot be read.
-- depends_on: {{ ref('stg_sportsd__response_files') }}
{{ config(materialized='incremental_by_run', meta={'stream': 'replies'}) }}

select run_id, split, uid, text, reasoning, stop_reason, try_cast(output_tokens as bigint) as output_tokens, error_message
from sportsd_stream

-- Grain: one row per response file that is being loaded, as keyed JSON or with the reason why it cannot be read.
-- The reader streams them, so their text is never stored.
-- depends_on: {{ ref('stg_sportsd__response_files') }}
{{ config(materialized='ephemeral') }}

select run_id, run_name, split, content, uid_list, entry_list, error_message from sportsd_stream

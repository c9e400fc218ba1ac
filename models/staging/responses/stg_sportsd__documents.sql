-- Grain: one or two rows per response file that is being loaded, with its entries or why it cannot be read.
-- The reader streams them, so their text is never stored.
-- depends_on: {{ ref('stg_sportsd__response_files') }}
{{ config(materialized='ephemeral') }}

select run_id, run_name, split, content, uid_list, q1_prob_list, q2_value_list, q3_ev_list, error_message
from sportsd_stream

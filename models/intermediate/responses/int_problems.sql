-- Grain: one row per ignored rating, unanswered event, unknown uid or empty file.
{{ config(materialized='incremental_by_run', meta={'batch_bytes': 400000000}) }}

with run_probes as (
    select * from {{ ref('int_run_probes') }} where error_message is null and {{ in_batch() }}
)

select run_id, split, probe, event_id, problem, left(label, 200) as label, normal_label, example
from {{ ref('int_resolved_ratings') }}
semi join run_probes using (run_id, split, probe)
where problem is not null and {{ in_batch() }}
union all by name
select * from {{ ref('int_unanswered_events') }} where {{ in_batch() }}
union all by name
select run_id, split, run_probes.probe, responses.uid as unknown_uid, 'unknown_uid' as problem
from {{ ref('int_matched_responses') }} as responses
inner join run_probes using (run_id, split)
anti join {{ ref('int_key_events') }} using (split, uid)
where is_first_probe and event_id is null and is_headline and n_uids > n_entries and {{ in_batch() }}
union all by name
select run_id, split, probe, 'empty_file' as problem from run_probes where n_uids = 0

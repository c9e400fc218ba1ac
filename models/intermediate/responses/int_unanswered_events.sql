-- Grain: one row per run, probe and event that is scored, although the file does not state that probe for it.
{{ config(materialized='incremental_by_run', meta={'batch_bytes': 400000000}) }}

with run_probes as (
    select * from {{ ref('int_run_probes') }}
    where n_unanswered_events > 0 and error_message is null and {{ in_batch() }}
),

responses as not materialized (
    select * from {{ ref('int_matched_responses') }} semi join run_probes using (run_id, split) where {{ in_batch() }}
),

unanswered as (
    select run_id, split, probe, run_probes.covers_split, events.event_id, events.uid
    from run_probes
    inner join {{ ref('int_events') }} as events using (split)
    anti join responses using (run_id, probe, event_id)
)

select
    run_id,
    unanswered.split,
    unanswered.probe,
    event_id,
    case
        when entries.run_id is null then 'missing_entry'
        when entries.shape in ('refused', 'truncated', 'unparsed') then entries.shape
        when entries.probe is null and entries.probe_json is null then 'missing_probe'
        when unanswered.probe <> 'choice' and (entries.probe <> 'choice' or entries.shape = 'missing')
            then 'missing_probe'
        else 'unreadable'
    end as problem,
    unanswered.uid || ': ' || coalesce(left(if(problem = 'unreadable', entries.probe_json, null), 160), '[]') as example
from unanswered
left join (select * from responses where is_first_probe) as entries using (run_id, event_id)
where covers_split or entries.run_id is not null

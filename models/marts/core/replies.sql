-- Grain: one row per contestant and event for which its reply was saved.
select
    runs.model,
    runs.condition,
    runs.contestant,
    replies.split,
    replies.uid,
    replies.text,
    replies.reasoning,
    replies.stop_reason,
    replies.output_tokens
from {{ ref('stg_sportsd__replies') }} as replies
inner join {{ ref('int_runs') }} as runs using (run_id)
semi join {{ ref('events') }} using (split, uid)

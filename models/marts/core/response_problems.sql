-- Grain: one row per ignored rating, unanswered event or unknown uid in a response file.
select
    files.file,
    runs.model,
    runs.condition,
    runs.contestant,
    split,
    coalesce(events.uid, found.unknown_uid) as uid,
    case when not problems.is_whole_entry then probe end as probe,
    problem,
    found.label,
    concat(
        '"' || found.label || '" ',
        problems.meaning,
        case when not problems.is_whole_entry then ' In ' || found.example end
    ) as detail
from {{ ref('int_problems') }} as found
inner join {{ ref('problems') }} as problems using (problem)
inner join {{ ref('int_runs') }} as runs using (run_id)
inner join {{ ref('stg_sportsd__response_files') }} as files using (run_id, split)
inner join {{ ref('int_run_probes') }} as run_probes using (run_id, split, probe)
left join {{ ref('int_events') }} as events using (split, event_id)
-- A problem with a whole entry is the same for every probe, so it is listed once.
where files.role = 'response' and (run_probes.is_headline or not problems.is_whole_entry)

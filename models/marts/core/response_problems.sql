-- Grain: one row per ignored rating, unanswered event or unknown uid in a response file.
with unnested as (
    select run_id, split, probe, event_id, unknown_uid, example, unnest(problems) as item
    from {{ ref('int_answers') }}
    where problems is not null
)

select
    files.file,
    runs.model,
    runs.condition,
    runs.contestant,
    unnested.split,
    coalesce(events.uid, unnested.unknown_uid) as uid,
    case when not problems.is_whole_entry then unnested.probe end as probe,
    unnested.item.problem,
    unnested.item.label,
    concat(
        '"' || unnested.item.label || '" ',
        problems.meaning,
        case when not problems.is_whole_entry then ' In ' || unnested.example end
    ) as detail
from unnested
inner join {{ ref('problems') }} as problems on unnested.item.problem = problems.problem
inner join {{ ref('int_runs') }} as runs on unnested.run_id = runs.run_id
inner join {{ ref('stg_sportsd__response_files') }} as files
    on unnested.run_id = files.run_id and unnested.split = files.split
inner join {{ ref('int_probe_checks') }} as checks
    on unnested.run_id = checks.run_id and unnested.split = checks.split and unnested.probe = checks.probe
left join {{ ref('int_events') }} as events on unnested.event_id = events.event_id
-- A problem with a whole entry is the same for every probe, so it is listed once.
where checks.is_headline or not problems.is_whole_entry

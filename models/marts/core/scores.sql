-- Grain: one row per contestant, probe and event.
{% set sorted_picks = 'if(len(scores.picks) > 1, list_sort(scores.picks), scores.picks)' %}

select
    runs.kind,
    runs.model,
    runs.condition,
    runs.contestant,
    scores.probe,
    run_probes.is_headline,
    scores.split,
    events.uid,
    events.game,
    scores.stratum,
    scores.status,
    array_to_string(list_select(events.actions, {{ sorted_picks }}), ',') as answer,
    coalesce(list_select(events.actions, {{ sorted_picks }}), events.actions) as answer_actions,
    coalesce(len(scores.picks), len(events.actions)) as n_tied,
    scores.regret,
    scores.skill,
    scores.accuracy
from {{ ref('int_scores') }} as scores
inner join {{ ref('int_runs') }} as runs on scores.run_id = runs.run_id
inner join {{ ref('int_run_probes') }} as run_probes
    on scores.run_id = run_probes.run_id and scores.split = run_probes.split and scores.probe = run_probes.probe
inner join {{ ref('int_events') }} as events on scores.event_id = events.event_id

-- Grain: one row per event for the players and for each baseline, with the options that it picks.
{{ config(materialized='view') }}

with events as (
    select
        *,
        generate_series(1, len(actions)) as positions,
        list_filter(positions, lambda position: not is_shot_list[position]) as passes,
        list_max(list_select(ev_list, passes)) as best_pass_ev
    from {{ ref('int_events') }}
)

select
    runs.run_id,
    events.split,
    'choice' as probe,
    events.event_id,
    -- A baseline that cannot do what its name says, such as shoot where there is no shot, picks at random.
    case runs.model
        when 'players' then events.player_picks
        else coalesce(nullif(case runs.model
            when 'always_shoot' then list_filter(events.positions, lambda position: events.is_shot_list[position])
            when 'best_pass' then list_filter(events.passes, lambda i: events.ev_list[i] = events.best_pass_ev)
            when 'oracle' then list_filter(events.positions, lambda position: events.accuracy_list[position] = 1)
        end, []), events.positions)
    end::utinyint[] as picks,
    if(picks is null, 'invalid', 'answered') as status
from {{ ref('int_runs') }} as runs
cross join events
where runs.kind <> 'model'

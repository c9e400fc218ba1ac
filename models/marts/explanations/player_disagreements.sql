-- Grain: one row per event where the player's regret from the options is not the key's Delta.
with compared as (
    select
        events.*,
        facts.realized_delta,
        case
            when events.player_position is null then 'choice_not_offered'
            when facts.realized_delta is null then 'no_delta'
            when abs(events.player_regret - facts.realized_delta) <= facts.rounding then null
            when facts.realized_delta = 0 then 'only_delta_is_zero'
            when events.player_regret = 0 then 'only_regret_is_zero'
            else 'sizes_differ'
        end as disagreement
    from {{ ref('int_events') }} as events
    inner join {{ ref('int_key_facts') }} as facts on events.split = facts.split and events.uid = facts.uid
)

select
    split,
    uid,
    game,
    stratum,
    actions[player_position] as human_action,
    list_filter(actions, lambda action, position: accuracy_list[position] = 1) as optimal_actions,
    player_regret as regret,
    realized_delta,
    disagreement
from compared
where disagreement is not null

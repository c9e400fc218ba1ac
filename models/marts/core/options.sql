-- Grain: one row per candidate action of an event. Every score in the warehouse comes from here.
with with_regret as (
    select
        split,
        uid,
        events.game,
        events.stratum,
        options.action,
        options.action_type,
        options.ev,
        events.v_optimal,
        events.v_chance,
        events.v_optimal - options.ev as regret
    from {{ ref('stg_sportsd__options') }} as options
    inner join {{ ref('int_selected_events') }} as events using (split, uid)
)

select
    *,
    -- (ev - v_chance) / (v_optimal - v_chance), in a form whose divisor is 0 only when all options are equal.
    coalesce(1 - regret / nullif(avg(regret) over event, 0), 1) as skill,
    (ev = v_optimal)::double as accuracy
from with_regret
-- The order fixes how floats are summed, so that row order cannot change the last digit.
window event as (partition by split, uid order by ev rows between unbounded preceding and unbounded following)

-- Grain: one row per candidate action of an event. Every score in the warehouse comes from here.
with candidates as (
    select options.*
    from {{ ref('stg_sportsd__options') }} as options
    semi join {{ ref('stg_sportsd__ground_truth') }} as ground_truth
        on options.split = ground_truth.split and options.uid = ground_truth.uid
),

valued as (
    select
        *,
        max(ev) over event as v_optimal,
        avg(ev) over event as v_chance,
        min(game) over event as event_game,
        min(nullif(stratum, 'all')) over event as event_stratum,
        v_optimal - ev as regret
    from candidates
    -- The order fixes how floats are summed, so that row order cannot change the last digit.
    window event as (partition by split, uid order by ev rows between unbounded preceding and unbounded following)
)

select
    split,
    uid,
    event_game as game,
    coalesce(event_stratum, 'unknown') as stratum,
    action,
    action_type,
    ev,
    v_optimal,
    v_chance,
    regret,
    -- (ev - v_chance) / (v_optimal - v_chance), in a form whose divisor is 0 only when all options are equal.
    coalesce(1 - regret / nullif(avg(regret) over event, 0), 1) as skill,
    (ev = v_optimal)::double as accuracy
from valued
window event as (partition by split, uid order by ev rows between unbounded preceding and unbounded following)

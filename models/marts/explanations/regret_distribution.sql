-- Grain: one row per contestant, split or `all`, and distinct regret, on the headline probe.
with answers as (
    select
        scores.*,
        coalesce(list_select(events.regret_list, scores.picks), events.regret_list) as picked_regrets
    from {{ ref('int_headline_scores') }} as scores
    inner join {{ ref('int_events') }} as events on scores.event_id = events.event_id
),

-- The actions of a tied or missing answer share its event, each with its own regret.
picked_actions as (
    select
        kind,
        model,
        condition,
        contestant,
        probe,
        list_intersect(headline_splits, [split, 'all']) as splits,
        1 / len(picked_regrets) as weight,
        -- Rounded so that regrets which differ by floating-point error share a row.
        round(unnest(picked_regrets), 12) as regret
    from answers
),

pooled as (
    select *, unnest(splits) as split from picked_actions
)

select
    kind,
    model,
    condition,
    contestant,
    probe,
    split,
    regret,
    fsum(weight) as n_events,
    coalesce(sum(n_events) over (run order by regret rows between 1 following and unbounded following), 0)
    / sum(n_events) over run as share_above
from pooled
group by kind, model, condition, contestant, probe, split, regret
window run as (partition by kind, model, condition, contestant, split)

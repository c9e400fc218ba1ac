-- Grain: one row per contestant, split or `all`, and distinct regret, on the headline probe.
with pooled as (
    select
        kind,
        model,
        condition,
        contestant,
        probe,
        unnest(headline_splits) as pool,
        split,
        -- Rounded so that regrets which differ by floating-point error share a row.
        round(regret, 12) as regret
    from {{ ref('int_headline_scores') }}
)

select
    kind,
    model,
    condition,
    contestant,
    probe,
    pool as split,
    regret,
    count(*) as n_events,
    1 - sum(count(*)) over (run order by regret) / sum(count(*)) over run as share_above
from pooled
where pool in (pooled.split, 'all')
group by kind, model, condition, contestant, probe, pool, regret
window run as (partition by kind, model, condition, contestant, pool)

-- Grain: one row per split or `all` and stratum or `all`, with how much of the key it holds.
select
    coalesce(events.split, 'all') as split,
    coalesce(events.stratum, 'all') as stratum,
    count(*) as n_key_events,
    max(count(*)) over (partition by events.split) as n_split_events,
    max(count(distinct events.split)) over (partition by events.split) as n_key_splits
from {{ ref('int_events') }} as events
group by cube(events.split, events.stratum)

-- Grain: one row per split or `all` and stratum or `all`, with how much of the key it holds.
with counted as (
    select
        coalesce(events.split, 'all') as split,
        coalesce(events.stratum, 'all') as stratum,
        count(*) as n_key_events,
        count(distinct events.split) as n_splits
    from {{ ref('int_events') }} as events
    group by cube(events.split, events.stratum)
)

select
    split,
    stratum,
    n_key_events,
    max(n_key_events) over (partition by split) as n_split_events,
    max(n_splits) over (partition by split) as n_key_splits
from counted

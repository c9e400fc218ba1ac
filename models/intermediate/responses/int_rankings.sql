-- Grain: one row per response whose numbers form a ranking, from 0 or 1, under any usual rule for ties.
{{ config(materialized='view') }}

with ratings as (
    select
        *,
        if(isfinite(number), number, null) as stated_rank,
        count(*) over response as n_ratings,
        count(stated_rank) over response as n_ranks,
        dense_rank() over (response order by stated_rank) - 1 as n_distinct_lower,
        rank() over (response order by stated_rank desc) - 1 as n_higher
    from {{ ref('int_resolved_ratings') }}
    where shape in ('object', 'items')
    window response as (partition by run_id, probe, event_id)
)

-- A ranking can hold from both bases.
select distinct run_id, split, probe, event_id, example  -- noqa: AM01
from ratings
cross join (values (0), (1)) as bases (base)
where n_ratings > 1
group by run_id, split, probe, event_id, example, is_named_rank, n_ratings, n_ranks, base
having is_named_rank or (
    n_ranks > 1
    and max(stated_rank) between 1.5 and n_ratings
    -- Dense ranks give the lower bound, and ties that take their last rank the upper one.
    and bool_and(stated_rank % 0.5 = 0 and stated_rank - base between n_distinct_lower and n_ratings - 1 - n_higher)
    and min(stated_rank) - base < count_if(n_distinct_lower = 0) + n_ratings - n_ranks
)

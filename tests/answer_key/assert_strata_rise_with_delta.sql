-- Each stratum was expected to hold larger Deltas than the one below it.
{{ config(severity='warn') }}

with ordered as (
    select
        ground_truth.*,
        max(ground_truth.realized_delta) over (
            partition by ground_truth.split
            order by strata.stratum_order range between unbounded preceding and 1 preceding
        ) as top_below
    from {{ ref('stg_sportsd__ground_truth') }} as ground_truth
    inner join {{ ref('strata') }} as strata on ground_truth.stratum = strata.stratum
)

select
    file, uid, concat('is ', stratum, ' with Delta ', realized_delta, ', and a lower stratum has ', top_below) as detail
from ordered
where realized_delta < top_below

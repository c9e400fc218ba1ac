-- Grain: one row per event of the release. $event_count is null for every event that qualifies.
create table sampled_events as
with qualifying_events as (
    select * from valued_events where stability >= $min_stability
),

-- The strata are the thirds of Delta. Equal Deltas share a stratum, so if over a third are 0, the rest are halved.
low_limit as (
    select quantile_disc(delta, 1 / 3) as low_delta from qualifying_events
),

limits as (
    select
        min(low_delta) as low_delta,
        quantile_disc(delta, 0.5) filter (delta > low_delta) as medium_delta
    from qualifying_events
    cross join low_limit
),

stratified_events as (
    select
        qualifying_events.*,
        case
            when delta <= low_delta then 'low_vaep'
            when delta <= medium_delta then 'medium_vaep'
            else 'high_vaep'
        end as stratum,
        -- Unlike hash(), md5 is the same in every DuckDB version.
        row_number() over (
            partition by stratum order by md5(concat_ws(':', $seed, game_id, decision_index))
        ) as draw_index
    from qualifying_events
    cross join limits
)

select
    * exclude (draw_index),
    (select count(*) from qualifying_events) as n_qualifying
from stratified_events
qualify coalesce(row_number() over (order by draw_index, stratum) <= $event_count, true);

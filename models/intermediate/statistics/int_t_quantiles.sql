-- Grain: one row per possible number of games, with Student's t quantiles at one degree of freedom fewer.
with degrees as (
    select unnest(generate_series(0, max(game_id))) as n_games, case when n_games > 1 then n_games - 1 end as df
    from {{ ref('int_events') }}
)

select
    n_games,
    n_games < 30 as has_few_games,
    {{ compute_t_quantile(0.025) }} as t_975,
    {{ compute_t_quantile(0.2) }} as t_80
from degrees

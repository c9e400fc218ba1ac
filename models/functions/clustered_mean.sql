-- The mean of an expression over any relation with `split` and `game`, with its interval clustered by game.
{{ config(meta={'parameters': 'relation_name, value_expression, group_by := null'}) }}

with observations as (
    select
        group_by as group_key,
        split::varchar as split,
        (split::varchar, game::varchar) as game_id,
        case
            when typeof(value_expression) = 'VARCHAR' then error(
                'clustered_mean needs a numeric or boolean column, without quotes: clustered_mean(''events'', minute).'
            )
            when split is null or game is null or split::varchar = 'all'
                then error('clustered_mean needs a split other than ''all'', and a game, in every row.')
            when isfinite((value_expression)::double) then (value_expression)::double
        end as observed
    from query_table(relation_name)
),

game_sums as (
    select
        group_key,
        unnest([observations.split, 'all']) as split,
        game_id,
        count(observed) as n_events,
        count(*) - count(observed) as n_undefined,
        fsum(observed) as mean_sum,
        max(abs(observed)) as max_magnitude
    from observations
    group by group_key, observations.split, game_id
),

means as (
    {% call estimate_clustered_means('game_sums', 'group_key, split', {'mean': 'max(max_magnitude)'}) %}
        sum(n_undefined)::bigint as n_undefined,
    {% endcall %}
),

-- The relation can have more games than the answer key, and so than int_t_quantiles.
quantiles as (
    select n_games, {{ compute_t_quantile(0.025) }} as t_975, {{ compute_t_quantile(0.2) }} as t_80
    from (select distinct n_games, case when n_games > 1 then n_games - 1 end as df from means) as degrees
),

skews as (
    select group_key, pool, skewness(observed) / sqrt(count(observed)) as mean_skewness
    from (select group_key, unnest([split, 'all']) as pool, observed from observations) as pooled
    group by group_key, pool
),

tests as (
    select means.*, skews.mean_skewness, {{ compute_interval('mean') }}, {{ compute_t_test('mean') }}
    from means
    inner join quantiles using (n_games)
    inner join skews on means.group_key is not distinct from skews.group_key and means.split = skews.pool
)

select
    group_key,
    split,
    n_events as n_rows,
    n_undefined,
    n_games,
    {{ list_estimate_columns(['mean']) }},
    -- A sample that misses its long tail understates both the mean and the error, so the t test rejects too often
    -- on the side opposite to the tail. 0.2 keeps simulated false positives below 7%.
    if(mean_se > 0 and sign(mean) * mean_skewness < -0.2, null, p_value) as p_value
from tests
order by group_key, split <> 'all', split

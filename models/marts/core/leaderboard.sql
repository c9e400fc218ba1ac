-- Grain: one row per contestant and split or `all`, on its headline probe.
with ranks as (
    select split, contestant, run_id, rank, count(*) over (partition by split) as n_ranked
    from {{ ref('int_ranks') }}
    where is_headline
),

separations as (
    select split, unnest([run_a, run_b]) as run_id, unnest([regret_diff > 0, regret_diff < 0]) as is_worse
    from {{ ref('int_pair_tests') }}
    where is_separated
),

rank_ranges as (
    select
        ranks.split,
        ranks.contestant,
        ranks.rank,
        ranks.n_ranked <= {{ get_settings().max_compared }} as has_every_pair,
        1 + count(*) filter (where separations.is_worse) as rank_best,
        any_value(ranks.n_ranked) - count(*) filter (where not separations.is_worse) as rank_worst
    from ranks
    left join separations on ranks.split = separations.split and ranks.run_id = separations.run_id
    group by all
)

select
    metrics.split,
    rank_ranges.rank,
    case when rank_ranges.has_every_pair then rank_ranges.rank_best end as rank_best,
    case when rank_ranges.has_every_pair then rank_ranges.rank_worst end as rank_worst,
    metrics.kind,
    metrics.model,
    metrics.condition,
    metrics.contestant,
    metrics.probe,
    metrics.is_partial,
    metrics.n_events,
    metrics.n_games,
    metrics.coverage,
    {{ list_estimate_columns(list_measures()) }},
    regret_answered,
    skill_answered,
    accuracy_answered,
    metrics.has_few_games,
    metrics.n_no_choice_events
from {{ ref('metrics') }} as metrics
left join rank_ranges on metrics.split = rank_ranges.split and metrics.contestant = rank_ranges.contestant
where metrics.is_headline and metrics.stratum = 'all'
order by metrics.split <> 'all', metrics.split, metrics.is_partial, round(metrics.regret, 12), metrics.contestant

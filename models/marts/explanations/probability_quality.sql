-- Grain: one row per model and condition with a q1_prob, and split or `all`.
with games as (
    select
        runs.*,
        'q1_prob' as probe,
        split,
        game_id,
        sums_to_one_share,
        is_distribution,
        expected_regret_scale,
        -- A run has events under one reading only.
        as_distribution.n_events + as_success.n_events as n_events,
        as_distribution.* exclude (n_events),
        as_success.* exclude (n_events)
    from {{ ref('int_probe_games') }}
    inner join {{ ref('int_runs') }} as runs using (run_id)
)

select
    kind,
    model,
    condition,
    contestant,
    probe,
    split,
    is_partial,
    sums_to_one_share,
    is_distribution,
    n_events,
    n_undefined,
    n_games,
    {{ list_estimate_columns(['expected_regret']) }},
    uniform_regret,
    {{ list_estimate_columns(['brier']) }},
    uniform_brier,
    {{ list_estimate_columns(['product_spearman']) }},
    product_error,
    has_few_games
from ({{ estimate_game_means(
    'games',
    {'expected_regret': 'expected_regret', 'brier': '1', 'product_spearman': '1'},
    ['uniform_regret', 'uniform_brier', 'product_error'],
    by=['sums_to_one_share', 'is_distribution'],
) }})

-- Grain: one row per model, condition, pair of rated probes, and split or `all`.
{% set pairs = list_probe_pairs() %}

with games as (
    select
        runs.*,
        split,
        game_id,
        unnest({{ pairs | map('first') | list }}) as probe,
        unnest({{ pairs | map('last') | list }}) as probe_b,
        unnest([
            {% for a, b in pairs %}
                {{ a }}_{{ b }}_agreement,
            {% endfor %}
        ], max_depth := 2)
    from {{ ref('int_probe_games') }}
    inner join {{ ref('int_runs') }} as runs using (run_id)
)

select
    kind,
    model,
    condition,
    contestant,
    probe as probe_a,
    probe_b,
    split,
    is_partial,
    n_events,
    n_undefined,
    n_games,
    {{ list_estimate_columns(['spearman', 'kendall', 'same_top_rate']) }},
    chance_same_top_rate,
    has_few_games
from ({{ estimate_game_means(
    'games',
    {'spearman': '1', 'kendall': '1', 'same_top_rate': '1'},
    ['chance_same_top_rate'],
    by=['probe_b'],
) }}) as means
semi join {{ ref('int_estimates') }} as second_probes
    on means.run_id = second_probes.run_id and means.probe_b = second_probes.probe and means.split = second_probes.split

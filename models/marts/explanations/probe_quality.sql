-- Grain: one row per model, condition, rated probe, and split or `all`.
with games as (
    select
        runs.*,
        split,
        game_id,
        unnest({{ list_rated_probes() }}) as probe,
        unnest([
            {% for probe in list_rated_probes() %}
                {{ probe }}_quality,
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
    probe,
    split,
    is_headline,
    is_partial,
    n_events,
    n_undefined,
    n_games,
    {{ list_estimate_columns(['spearman', 'kendall']) }},
    has_few_games
from ({{ estimate_game_means('games', {'spearman': '1', 'kendall': '1'}) }})

-- Grain: one row per model or baseline, probe, and split or `all`: its paired difference from the players.
with differences as (
    select runs.kind, runs.model, runs.condition, runs.contestant, estimates.*
    from {{ ref('int_estimates') }} as estimates
    inner join {{ ref('int_runs') }} as runs on estimates.run_id = runs.run_id
    where estimates.stratum = 'all' and runs.kind <> 'human'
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
    n_games,
    {{ list_difference_columns() }},
    p_holm,
    family_size,
    {{ compute_verdict('p_holm') }} as verdict,
    n_won,
    n_tied,
    n_lost
from ({{ adjust_p_values('differences', 'kind, condition, probe, split') }})

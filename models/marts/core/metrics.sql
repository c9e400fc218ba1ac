-- Grain: one row per contestant, probe, split or `all`, and stratum or `all`.
select
    runs.kind,
    runs.model,
    runs.condition,
    runs.contestant,
    estimates.probe,
    estimates.split,
    estimates.stratum,
    estimates.is_headline,
    estimates.is_partial,
    estimates.n_events,
    estimates.n_games,
    estimates.coverage,
    {{ list_estimate_columns(list_measures()) }},
    regret_answered,
    skill_answered,
    accuracy_answered,
    estimates.has_few_games,
    estimates.n_no_choice_events
from {{ ref('int_estimates') }} as estimates
inner join {{ ref('int_runs') }} as runs on estimates.run_id = runs.run_id

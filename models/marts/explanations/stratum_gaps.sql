-- Grain: one row per model or baseline, probe, split or `all`, and stratum: its difference from the players.
select
    runs.kind,
    runs.model,
    runs.condition,
    runs.contestant,
    estimates.probe,
    estimates.split,
    estimates.stratum,
    strata.stratum_order::integer as stratum_order,
    estimates.is_headline,
    estimates.is_partial,
    estimates.n_events,
    estimates.n_games,
    estimates.regret,
    {{ snap_to_zero('estimates.regret - estimates.regret_diff', 'estimates.regret') }} as player_regret,
    {{ list_estimate_columns(['regret_diff']) }},
    estimates.has_few_games,
    'No p-value: strata are defined by the player''s own shortfall, so even an equally good contestant looks worse '
    || 'than the players in the low stratum and better in the high one.' as caveat
from {{ ref('int_estimates') }} as estimates
inner join {{ ref('int_runs') }} as runs on estimates.run_id = runs.run_id
left join {{ ref('strata') }} as strata on estimates.stratum = strata.stratum
where estimates.stratum <> 'all' and runs.kind <> 'human'

-- Grain: one row per model, condition other than `full`, probe, and split or `all`: that condition minus full.
with runs as (
    select
        runs.*, estimates.probe, estimates.split, estimates.is_headline, estimates.is_partial, estimates.is_sparse_probe
    from {{ ref('int_estimates') }} as estimates
    inner join {{ ref('int_runs') }} as runs on estimates.run_id = runs.run_id
    where estimates.stratum = 'all' and runs.kind = 'model'
),

-- Two runs are paired on every probe that they share. If they share none, sparse probes aside, they are paired on
-- their headline probes.
candidate_pairs as (
    select
        ablated.model,
        ablated.condition,
        ablated.contestant,
        ablated.probe,
        ablated.split,
        ablated.run_id as run_a,
        ablated.probe as probe_a,
        full_runs.run_id as run_b,
        full_runs.probe as probe_b,
        ablated.probe <> full_runs.probe as is_cross_probe,
        ablated.is_sparse_probe or full_runs.is_sparse_probe as has_sparse_probe,
        ablated.is_partial or full_runs.is_partial as has_partial
    from runs as ablated
    inner join runs as full_runs on ablated.model = full_runs.model and ablated.split = full_runs.split
    where ablated.condition <> 'full' and full_runs.condition = 'full'
        and (ablated.probe = full_runs.probe or (ablated.is_headline and full_runs.is_headline))
    qualify not is_cross_probe
        or bool_and(is_cross_probe or has_sparse_probe) over (partition by ablated.run_id, ablated.split)
),

pairs as (
    select *, {{ is_headline('run_a, split', is_sparse='has_sparse_probe') }} as is_headline from candidate_pairs
),

-- Partial runs with no event in common keep a row, with no difference.
tests as (
    select * replace (
        coalesce(n_events, 0) as n_events,
        coalesce(n_games, 0) as n_games,
        coalesce(has_few_games, true) as has_few_games,
        coalesce(has_zero_variance, false) as has_zero_variance
    )
    from pairs as all_pairs
    left join ({{ estimate_differences('pairs') }}) as differences using (split, run_a, probe_a, run_b, probe_b)
)

select
    model,
    condition,
    contestant,
    probe,
    split,
    is_headline,
    has_partial as is_partial,
    n_events,
    n_games,
    {{ list_difference_columns() }},
    p_holm,
    family_size,
    is_separated,
    is_cross_probe,
    probe_b as full_probe
from ({{ adjust_p_values('tests', 'condition, probe, split') }})

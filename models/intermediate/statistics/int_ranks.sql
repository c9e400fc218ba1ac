-- Grain: one row per contestant that can be ranked, probe, and split or `all`. Only a headline row has a rank.
with candidates as (
    select
        estimates.run_id,
        runs.kind,
        runs.contestant as name,
        estimates.probe,
        estimates.split,
        estimates.is_headline as is_ranked,
        estimates.regret
    from {{ ref('int_estimates') }} as estimates
    inner join {{ ref('int_runs') }} as runs on estimates.run_id = runs.run_id
    where estimates.stratum = 'all' and runs.kind <> 'baseline' and not estimates.is_partial
)

select
    run_id,
    kind,
    name as contestant,
    probe,
    split,
    is_ranked as is_headline,
    regret,
    case when is_ranked then rank end as rank
from ({{ rank_by_regret('candidates') }})

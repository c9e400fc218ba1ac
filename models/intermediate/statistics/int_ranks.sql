-- Grain: one row per contestant that can be ranked, probe, and split or `all`. Only a headline row has a rank.
with candidates as (
    select run_id, kind, contestant, probe, split, is_headline, is_headline as is_ranked, regret
    from {{ ref('int_estimates') }}
    inner join {{ ref('int_runs') }} using (run_id)
    where stratum = 'all' and kind <> 'baseline' and not is_partial
)

select * exclude (is_ranked) replace (if(is_headline, rank, null) as rank)
from ({{ rank_by_regret('candidates') }})

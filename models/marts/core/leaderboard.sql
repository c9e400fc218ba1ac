-- Grain: one row per contestant and split or `all`, on its headline probe.
with rank_ranges as ({{ compute_rank_ranges(ref('int_ranks'), ref('int_pair_tests')) }})

select {{ list_leaderboard_columns() }}
from {{ ref('metrics') }} as metrics
left join rank_ranges using (split, contestant)
where is_headline and stratum = 'all'
order by split <> 'all', split, is_partial, round(regret, 12), contestant

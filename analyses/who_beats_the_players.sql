-- Which models decide better or worse than the players, and how small a difference could the benchmark have found?
select
    contestant,
    verdict,
    regret_diff,
    regret_diff_low,
    regret_diff_high,
    p_holm,
    mde
from {{ ref('versus_players') }}
where kind = 'model' and split = 'all' and is_headline
order by regret_diff, contestant

-- Is regret lost by shooting, by passing, or by the choice of teammate?
select
    contestant,
    regret,
    wrong_shot,
    wrong_pass,
    wrong_teammate,
    shot_rate,
    optimal_shot_rate
from {{ ref('regret_parts') }}
where split = 'all' and (kind <> 'baseline' or model = 'random')
order by regret, contestant

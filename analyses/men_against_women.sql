-- Who does better in one split than in another? Splits can differ in stakes, so read regret beside skill and `random`.
select
    contestant,
    split_a,
    split_b,
    regret_diff,
    p_holm,
    skill_diff,
    skill_diff_low,
    skill_diff_high
from {{ ref('split_gaps') }}
where is_headline and (kind <> 'baseline' or model = 'random')
order by contestant, split_a, split_b

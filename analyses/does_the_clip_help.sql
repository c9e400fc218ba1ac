-- Does the clip help? A positive difference is regret added by taking it away.
select
    model,
    condition,
    regret_diff,
    regret_diff_low,
    regret_diff_high,
    p_holm,
    is_separated
from {{ ref('ablations') }}
where split = 'all' and is_headline
order by model, condition

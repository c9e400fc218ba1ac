-- How low could regret go if the best of an experiment's n repeats were taken on every event?
-- It is an upper bound on any vote's quality, and no model's result: the answer key does the selecting.
with repeat_events as (
    select
        runs.experiment,
        runs.condition,
        runs.checkpoint_step,
        scores.split,
        scores.uid,
        count(*) as n_repeats,
        avg(scores.regret) as mean_regret,
        min(scores.regret) as lowest_regret,
        max(scores.accuracy) as highest_accuracy
    from {{ ref('scores') }} as scores
    inner join {{ ref('runs') }} as runs on scores.contestant = runs.contestant
    where scores.is_headline and scores.kind = 'model'
    group by all
)

-- Events that only some repeats cover get their own row, with a smaller n.
select
    experiment,
    condition,
    checkpoint_step,
    n_repeats,
    count(*) as n_events,
    avg(mean_regret) as regret_of_one_repeat,
    avg(lowest_regret) as regret_at_upper_bound,
    avg(highest_accuracy) as accuracy_at_upper_bound
from repeat_events
group by all
order by n_repeats desc, regret_at_upper_bound asc, experiment asc, condition asc, checkpoint_step asc

-- One row: the counts and stability of the release's events, and how often a pick is the best action in them.
select
    (select count(*) from decisions) as decision_count,
    (select count(*) from valued_events) as valued_count,
    coalesce(min(n_qualifying), 0) as qualifying_count,
    count(*) as event_count,
    (select avg(fresh_stability) from valued_events) as unfiltered_stability,
    avg(fresh_stability) as fresh_stability,
    avg((delta = 0)::integer) as player_accuracy,
    avg(1 / n_options) as random_accuracy
from sampled_events;

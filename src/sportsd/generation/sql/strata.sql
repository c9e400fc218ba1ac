-- Grain: one row per split and stratum of the release.
select
    matches.split,
    sampled_events.stratum,
    count(*) as event_count,
    min(sampled_events.delta) as min_delta,
    max(sampled_events.delta) as max_delta
from sampled_events
inner join matches using (game_id)
group by all
order by matches.split, min_delta;

-- Grain: one row per season whose games the models were fitted to.
select
    competition_id,
    season_id,
    competition_name,
    season_name,
    split,
    count(*) as game_count
from matches
where game_id in (select choices.game_id from choices)
group by all
order by all;

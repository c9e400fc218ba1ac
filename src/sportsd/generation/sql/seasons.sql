-- Grain: one row per season in `matches`, as --competition accepts it.
select distinct concat(competition_name, '/', season_name, ' (', competition_id, '/', season_id, ')') as season
from matches
order by season;

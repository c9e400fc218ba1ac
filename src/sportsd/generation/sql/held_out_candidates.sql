-- Grain: one row per option of the games in $game_ids. The options of a decision are adjacent.
select *
from candidates
where game_id in (select unnest($game_ids))
order by game_id, decision_index, option_index;

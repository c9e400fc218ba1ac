-- Grain: one row per chosen option of the games in $game_ids, with its features and labels.
select
    list_position($game_ids, game_id) - 1 as game_index,
    candidates.* exclude (game_id, decision_index, option_index, is_chosen),
    choices.* exclude (game_id, decision_index, option_index)
from candidates
inner join choices using (game_id, decision_index, option_index)
where candidates.is_chosen and game_index is not null
order by game_id, decision_index;

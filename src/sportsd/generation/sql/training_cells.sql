-- Grain: one row per cell of each game in $game_ids.
select
    list_position($game_ids, game_id) - 1 as game_index,
    cell_index,
    n_actions,
    scoring_sum,
    conceding_sum
from cell_labels
where game_index is not null
order by game_id, cell_index;

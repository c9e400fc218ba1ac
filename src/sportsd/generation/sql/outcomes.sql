-- Grain: one row per chosen option, with its outcome and its out-of-fold probability, as the key states it.
create table outcomes as
select
    choices.is_shot,
    choices.is_success,
    choices.weight,
    choices.xg,
    predictions.success_probability
from choices
inner join predictions using (game_id, decision_index, option_index)
order by game_id, decision_index;

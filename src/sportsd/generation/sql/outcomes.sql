-- Grain: one row per chosen option, with its out-of-fold numbers as the key states them, and what followed.
create table outcomes as
select
    game_id,
    choices.is_shot,
    choices.is_success,
    choices.weight,
    choices.xg,
    choices.realized_value,
    valued_options.success_probability,
    valued_options.ev,
    valued_events.mean_ev,
    valued_events.best_ev,
    candidates.length,
    candidates.offside_margin,
    candidates.view_confidence,
    candidates.is_into_box
from choices
inner join valued_options using (game_id, decision_index, option_index)
inner join candidates using (game_id, decision_index, option_index)
inner join valued_events using (game_id, decision_index)
order by game_id, decision_index;

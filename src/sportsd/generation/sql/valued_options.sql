-- Grain: one row per option, with its numbers as the release states them.
-- The EV is computed from the rounded parts, so that the files agree with each other.
create table valued_options as
with rounded_options as (
    select
        game_id,
        decision_index,
        option_index,
        candidates.is_chosen,
        candidates.target_x,
        candidates.target_y,
        candidates.goal_distance,
        candidates.offside_margin > 0 as is_offside,
        round(predictions.success_probability, getvariable('ev_decimals')) as success_probability,
        round(predictions.success_value, getvariable('ev_decimals')) as success_value,
        round(predictions.failure_value, getvariable('ev_decimals')) as failure_value,
        predictions.stability,
        predictions.fresh_stability
    from candidates
    inner join predictions using (game_id, decision_index, option_index)
)

select
    *,
    round(
        success_probability * success_value + (1 - success_probability) * failure_value, getvariable('ev_decimals')
    ) as ev
from rounded_options;

-- Grain: one row per decision. A tie for the top EV goes to the player's choice.
create table valued_events as
select
    game_id,
    decision_index,
    count(*) as n_options,
    avg(ev) as mean_ev,
    max(ev) as best_ev,
    round(max(ev) - max(ev) filter (is_chosen), getvariable('ev_decimals')) as delta,
    arg_max(stability, (ev, is_chosen, option_index)) as stability,
    arg_max(fresh_stability, (ev, is_chosen, option_index)) as fresh_stability
from valued_options
group by game_id, decision_index;

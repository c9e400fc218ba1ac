-- Grain: one row per decision whose chosen option is known. option_index is 0 for the shot, or else an index into
-- decisions.teammates. Frames name no players, so the target of a pass is inferred.
create or replace table choices as
with teammates as (
    select
        game_id,
        decision_index,
        unnest(teammates) as teammate,
        generate_subscripts(teammates, 1) as option_index,
        ball,
        end_point,
        receipt,
        duration,
        is_success
    from decisions
    where not is_shot
),

matches as (
    select
        *,
        get_distance(teammate, receipt) as receipt_distance,
        degrees(atan2(project_across(ball, end_point, teammate), project_along(ball, end_point, teammate)))
            as deviation,
        -- The receiver can run during the pass. An incomplete receipt marks where the intended receiver was.
        coalesce(receipt_distance <= 3 + 3 * least(coalesce(duration, 1), 3), false) as is_near_receipt,
        -- Without a receipt, only the direction is known: the pass may have been cut short.
        receipt is null and deviation <= 15 and get_distance(ball, teammate) >= get_distance(ball, end_point) / 2
            as is_in_direction
    from teammates
),

identified_choices as (
    select
        game_id,
        decision_index,
        arg_min(option_index, (coalesce(receipt_distance, deviation), option_index)) as option_index
    from matches
    where is_near_receipt or is_in_direction
    group by game_id, decision_index
    union all
    select game_id, decision_index, 0 as option_index from decisions where is_shot
)

select
    game_id,
    decision_index,
    option_index,
    is_shot,
    is_success,
    xg,
    -- Failed passes are identified less often. This weight restores each game's completion rate.
    count(*) over outcomes / count(option_index) over outcomes as weight,
    labels.scoring,
    labels.conceding,
    labels.final_cell_index,
    labels.ends_with_team,
    labels.ends_with_opponent,
    labels.realized_value
from decisions
inner join labels using (game_id, event_uuid)
left join identified_choices using (game_id, decision_index)
window outcomes as (partition by game_id, is_shot, is_success)
qualify option_index is not null;

-- Grain: one row per option of a decision in `choices`, with its features.
-- Features come from the freeze frame alone. A pass's recorded end location would leak its outcome.
create or replace table candidates as
with scenes as (
    select
        game_id,
        decision_index,
        choices.option_index as chosen_index,
        ball,
        teammates,
        keeper,
        defenders,
        visible_area,
        offside_line
    from decisions
    inner join choices using (game_id, decision_index)
),

options as (
    select
        *,
        if(option_index = 0, get_goal(), teammates[option_index]) as target,
        -- Where the next shot would be taken from.
        if(option_index = 0, ball, target) as shooter
    from (
        select
            *,
            unnest(range(if(get_distance(ball, get_goal()) <= getvariable('shot_range'), 0, 1), len(teammates) + 1))
                as option_index
        from scenes
    )
),

viewed_options as (
    select
        * exclude (visible_area),
        -- The camera's view matters only for a teammate who seems offside.
        case when option_index > 0 and target.x > offside_line then
            get_visible_share(get_crossings(least(target.x, getvariable('pitch_length') - 0.1), visible_area))
        else 1 end as visible_share
    from options
),

defender_offsets as (
    select
        game_id,
        decision_index,
        option_index,
        defender.x > ball.x as is_behind_ball,
        defender.x > target.x as is_behind_target,
        get_distance(ball, target) as length,
        get_distance(ball, defender) as ball_distance,
        get_distance(target, defender) as target_distance,
        project_along(ball, target, defender) as along,
        project_across(ball, target, defender) as across,
        along between 0 and length as is_between,
        defender is not distinct from keeper as is_keeper,
        get_distance(shooter, get_goal()) as goal_distance,
        project_along(shooter, get_goal(), defender) as goal_along,
        project_across(shooter, get_goal(), defender) as goal_across,
        not is_keeper and goal_along > 0 as is_goal_side
    from (select * exclude (defenders, teammates, visible_area), unnest(defenders) as defender from options)
),

-- A distance to no defender is 99 m, which is beyond the last knot of every model.
defender_features as (
    select
        game_id,
        decision_index,
        option_index,
        min(ball_distance) as ball_space,
        sum(exp(-pow(ball_distance / 5, 2))) as ball_density,
        min(target_distance) as target_space,
        coalesce(min(target_distance) filter (along < length), 99) as target_front_space,
        sum(exp(-target_distance / 5)) as target_density,
        coalesce(min(across) filter (is_between), 99) as lane_width,
        coalesce(min(degrees(atan2(across, along))) filter (is_between), 99) as lane_angle,
        coalesce(min(degrees(atan2(across, along))) filter (is_between and ball_distance < 5), 99) as press_angle,
        min(ball_distance + target_distance - length) as lane_detour,
        coalesce(sum(exp(-across / (1 + along / 8))) filter (is_between), 0) as lane_density,
        count(*) filter (is_behind_ball) as n_behind_ball,
        count(*) filter (is_behind_target) as n_behind_target,
        count(*) filter (is_goal_side) as n_goal_side,
        coalesce(min(sqrt(goal_along * goal_along + goal_across * goal_across)) filter (is_goal_side), 99)
            as goal_side_space,
        -- A soft count of the outfield players inside the triangle between the shooter and the posts.
        coalesce(sum(
            exp(-pow(goal_across / (0.7 + goal_along / greatest(goal_distance, 1) * getvariable('goal_width') / 2), 2))
        ) filter (is_goal_side and goal_along < goal_distance), 0) as shot_blockers,
        coalesce(min(goal_distance - goal_along) filter (is_keeper), 2) as keeper_advance,
        coalesce(min(goal_across) filter (is_keeper), 0) as keeper_offset
    from defender_offsets
    group by game_id, decision_index, option_index
)

select
    game_id,
    decision_index,
    option_index,
    option_index = chosen_index as is_chosen,
    target.x as target_x,
    target.y as target_y,
    ball.x as ball_x,
    abs(target.y - getvariable('pitch_width') / 2) as target_flank,
    get_distance(ball, target) as length,
    (target.x - ball.x) / greatest(length, 0.01) as direction,
    get_distance(shooter, get_goal()) as goal_distance,
    get_goal_angle(shooter) as goal_angle,
    if(option_index = 0, 0, round(target.x - offside_line, 2)) as offside_margin,
    -- Positions are imprecise, so this rises from 0 to 1 over the metre around the line.
    clamp(offside_margin + 0.5, 0, 1) as offside_degree,
    len(defenders) as n_defenders,
    -- Roughly the probability that no defender out of view is level with the target: 1 if ten are in view, or if the
    -- camera covers the pitch's width there.
    exp(-greatest(10 - n_defenders, 0) * (1 - visible_share)) as view_confidence,
    clamp(offside_margin, 0, 2) * view_confidence as seen_offside_margin,
    clamp(offside_margin, 0, 4) * (1 - view_confidence) as unseen_offside_margin,
    get_distance(ball, get_goal()) as ball_goal_distance,
    ball_goal_distance - goal_distance as goal_progress,
    abs(ball.y - getvariable('pitch_width') / 2) as ball_flank,
    is_in_box(target) and not is_in_box(ball) as is_into_box,
    -- A receiver near the goal, with the keeper off the line of the shot.
    clamp((20 - goal_distance) / 12, 0, 1) * least(keeper_offset / 3, 1) as open_goal,
    defender_features.* exclude (game_id, decision_index, option_index),
    target_space / greatest(length, 1) as relative_space
from viewed_options
inner join defender_features using (game_id, decision_index, option_index)
order by game_id, decision_index, option_index;

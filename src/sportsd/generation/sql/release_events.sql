-- Grain: one row per event of the release in the games $game_ids, with its options as a list.
with events as (
    select * from sampled_events where game_id in (select unnest($game_ids))
),

lettered_options as (
    select
        valued_options.*,
        -- A hash of the event alone orders the letters, so they are the same in every release and say nothing of
        -- position or value. It omits event_uuid, which StatsBomb can replace. The shot is last.
        row_number() over (
            partition by game_id, decision_index
            order by
                option_index = 0,
                md5(printf('%.3f %.2f %.2f %.2f %.2f', decisions.seconds, ball.x, ball.y, target_x, target_y))
        ) as letter_index,
        if(option_index = 0, $shot_label, chr(64 + letter_index::integer)) as action
    from valued_options
    semi join events using (game_id, decision_index)
    inner join decisions using (game_id, decision_index)
    where game_id between list_min($game_ids) and list_max($game_ids)
),

option_lists as (
    select
        game_id,
        decision_index,
        list(
            (action, target_x, target_y, success_probability, success_value, failure_value, ev) order by letter_index
        ) as options,
        min(action) filter (is_chosen) as chosen_action,
        -- The reference rule: shoot within 25 m, or else pass to the onside teammate nearest the goal.
        coalesce(
            min(action) filter (option_index = 0 and goal_distance <= 25),
            arg_min(action, (is_offside, goal_distance, option_index)) filter (option_index > 0)
        ) as rule_action
    from lettered_options
    group by game_id, decision_index
)

select
    game_id,
    decision_index,
    matches.split,
    matches.game,
    matches.game_name,
    decisions.team_name,
    decisions.player_name,
    decisions.stem,
    decisions.event_uuid,
    decisions.minute,
    decisions.ball,
    decisions.opponents,
    decisions.keeper,
    decisions.own_keeper,
    decisions.offside_line,
    decisions.visible_area,
    events.stratum,
    events.stability,
    events.fresh_stability,
    option_lists.options,
    option_lists.chosen_action,
    option_lists.rule_action
from events
inner join option_lists using (game_id, decision_index)
inner join decisions using (game_id, decision_index)
inner join matches using (game_id)
order by game_id, decision_index;

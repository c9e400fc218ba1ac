-- Grain: one row per SPADL action (game_id, action_index), with the same rows as silly-kicks' converter.
-- Each action is in metres, in its own team's direction of attack.
create or replace table actions as
with grid_offsets as (
    -- A location names a grid cell, whose side is 1 in older games and 0.1 in newer ones.
    select
        game_id,
        if(bool_or(location[1] % 1 <> 0 or location[2] % 1 <> 0), 0.05, 0.5) as half_cell
    from events
    group by game_id
),

split_events as (
    select *, false as is_inserted from events
    union all
    -- A pass that intercepts the ball is two actions.
    select
        * replace ('Interception' as event_type, '' as outcome, null as body_part, location as end_location),
        true as is_inserted
    from events
    where event_type = 'Pass' and subtype = 'Interception'
),

typed_events as (
    select
        game_id,
        event_uuid,
        event_index,
        is_inserted,
        period,
        seconds,
        team,
        player,
        xg,
        case event_type
            when 'Pass'
                then case
                    when outcome in ('Injury Clearance', 'Unknown') then null
                    when subtype = 'Free Kick' then if(is_high or is_cross, 'freekick_crossed', 'freekick_short')
                    when subtype = 'Corner' then if(is_high or is_cross, 'corner_crossed', 'corner_short')
                    when subtype = 'Goal Kick' then 'goalkick'
                    when subtype = 'Throw-in' then 'throw_in'
                    else if(is_cross, 'cross', 'pass')
                end
            when 'Shot'
                then case subtype
                    when 'Free Kick' then 'shot_freekick' when 'Penalty' then 'shot_penalty' else 'shot'
                end
            when 'Goal Keeper'
                then case
                    when subtype = 'Shot Saved' then 'keeper_save'
                    when subtype in ('Collected', 'Keeper Sweeper') then 'keeper_claim'
                    when subtype = 'Punch' then 'keeper_punch'
                end
            when 'Duel' then if(subtype = 'Tackle', 'tackle', null)
            when 'Carry' then 'dribble'
            when 'Dribble' then 'take_on'
            when 'Foul Committed' then 'foul'
            when 'Interception' then 'interception'
            when 'Clearance' then 'clearance'
            when 'Miscontrol' then 'bad_touch'
            when 'Own Goal Against' then 'bad_touch'
        end as action_type,
        case
            when event_type = 'Own Goal Against' then 'owngoal'
            when event_type = 'Shot' then if(outcome = 'Goal', 'success', 'fail')
            when outcome in ('Yellow Card', 'Second Yellow') then 'yellow_card'
            when outcome = 'Red Card' then 'red_card'
            when outcome = 'Pass Offside' then 'offside'
            when event_type in ('Foul Committed', 'Miscontrol') then 'fail'
            when event_type = 'Goal Keeper' then if(outcome in ('In Play Danger', 'No Touch'), 'fail', 'success')
            when outcome in ('Incomplete', 'Out', 'Lost In Play', 'Lost Out') then 'fail'
            else 'success'
        end as result,
        case
            when body_part = 'Head' then 'head'
            when body_part = 'Left Foot' then 'foot_left'
            when body_part = 'Right Foot' then 'foot_right'
            when body_part = 'Drop Kick' then 'foot'
            when body_part is not null or event_type = 'Goal Keeper' or subtype = 'Throw-in' then 'other'
            else 'foot'
        end as body_part_name,
        clamp_x(convert_x(location[1] - half_cell)) as start_x,
        clamp_y(convert_y(location[2] - if(len(location) = 3, 0.05, half_cell))) as start_y,
        clamp_x(convert_x(end_location[1] - half_cell)) as end_x,
        clamp_y(convert_y(end_location[2] - if(len(end_location) = 3, 0.05, half_cell))) as end_y
    from split_events
    inner join grid_offsets using (game_id)
    where action_type is not null
),

sequenced_events as (
    select
        *,
        row_number() over chronological as sequence_index,
        lead({
            'team': team,
            'player': player,
            'seconds': seconds,
            'x': start_x,
            'y': start_y,
            'accepts_dribble': action_type not in ('foul', 'shot') and body_part_name <> 'head'
        }) over chronological as next_action
    from typed_events
    window chronological as (partition by game_id, period order by seconds, is_inserted desc, event_index)
),

-- A kick with no end location of its own ends where the next action starts, in that action's coordinates.
recorded_actions as (
    select
        * replace (if(has_no_end, next_action.x, end_x) as end_x, if(has_no_end, next_action.y, end_y) as end_y)
    from (
        select
            *,
            regexp_matches(action_type, '^(pass|cross|throw_in|freekick|corner|clearance|goalkick)')
            and coalesce(end_x = start_x and end_y = start_y, true)
            and next_action.x is not null as has_no_end
        from sequenced_events
    )
),

all_actions as (
    select * from recorded_actions
    union all by name
    -- A dribble joins two actions of one team that are 3 to 60 m and under 10 s apart.
    select
        game_id,
        period,
        sequence_index + 0.5 as sequence_index,
        (seconds + next_action.seconds) / 2 as seconds,
        team,
        next_action.player,
        0 as xg,
        'dribble' as action_type,
        'success' as result,
        'foot' as body_part_name,
        end_x as start_x,
        end_y as start_y,
        next_action.x as end_x,
        next_action.y as end_y
    from recorded_actions as previous
    where
        previous.team = next_action.team
        and next_action.accepts_dribble
        and next_action.seconds - previous.seconds < 10
        and get_distance({ 'x': previous.end_x, 'y': previous.end_y }, next_action) between 3 and 60
)

select
    game_id,
    row_number() over (partition by game_id order by period, sequence_index) - 1 as action_index,
    event_uuid,
    period,
    seconds,
    team,
    player,
    action_type,
    result,
    body_part_name as body_part,
    start_x,
    start_y,
    end_x,
    end_y,
    xg
from all_actions;

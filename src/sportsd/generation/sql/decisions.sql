-- Grain: one row per open-play pass or shot with the foot that has a freeze frame.
create or replace table open_play as
select
    moments.*,
    get_team_name(team) as team_name,
    get_display_name(coalesce(lineups.nickname, player)) as player_name,
    -- No rule finds the family name in every language, so the stem has the whole name.
    concat_ws(
        '_', printf('%03dm%02d', minute, second), sanitize_name(team_name, ''), sanitize_name(player_name, '_')
    ) as base_stem
from moments
left join lineups using (game_id, player)
where
    body_part in ('Left Foot', 'Right Foot')
    and minute is not null
    and case event_type
        when 'Pass' then subtype in ('', 'Recovery', 'Interception') and outcome not in ('Injury Clearance', 'Unknown')
        when 'Shot' then subtype = 'Open Play' and get_distance(ball, get_goal()) <= getvariable('shot_range')
    end;

-- Grain: one row per row of `open_play` whose frame is unusable.
create or replace table bad_frames as
select game_id, frame_error from open_play where frame_error is not null;

-- Grain: one row per row of `open_play` with a usable frame, two or more teammates and an outfield opponent.
create or replace table decisions as
with receipts as (
    select
        passes.game_id,
        passes.event_uuid,
        arg_min(convert_location(events.location), events.event_index) as receipt
    from (select game_id, event_uuid, unnest(related_events) as related_uuid from open_play) as passes
    inner join events on passes.game_id = events.game_id and passes.related_uuid = events.event_uuid
    where events.event_type = 'Ball Receipt*' and events.location[2] is not null
    group by all
)

select
    game_id,
    row_number() over (partition by game_id order by event_index, event_uuid) as decision_index,
    event_uuid,
    event_index,
    -- The clock repeats minutes 45 and 90 after stoppage time, and some file systems ignore case.
    concat_ws(
        '_', base_stem, nullif(row_number() over (partition by game_id, lower(base_stem) order by event_index), 1)
    ) as stem,
    period,
    seconds,
    minute,
    team,
    player,
    team_name,
    player_name,
    ball,
    teammates,
    opponents,
    defenders,
    keeper,
    own_keeper,
    -- The second-last opponent. A keeper who is out of view is taken to be the last.
    greatest(
        list_reverse_sort([defender.x for defender in defenders])[if(keeper is null, 1, 2)],
        ball.x,
        getvariable('pitch_length') / 2
    ) as offside_line,
    visible_area,
    event_type = 'Shot' as is_shot,
    outcome = if(is_shot, 'Goal', '') as is_success,
    xg,
    convert_location(end_location) as end_point,
    receipt,
    duration
from open_play
left join receipts using (game_id, event_uuid)
where frame_error is null and len(teammates) >= 2 and len(opponents) > 0;

-- Grain: one row per open-play pass or shot with the foot that has two to ten visible teammates.
create or replace table decisions as
with open_play as (
    select
        * replace (list_sort(list_distinct(teammates)) as teammates),
        concat_ws(
            '_',
            printf('%03dm%02d', minute, second),
            sanitize_name(regexp_replace(team, ' (Women''s|W)$', '')),
            sanitize_name(string_split(trim(player), ' ')[-1])
        ) as base_stem
    from moments
    where
        body_part in ('Left Foot', 'Right Foot')
        and minute is not null
        and case event_type
            when 'Pass'
                then subtype in ('', 'Recovery', 'Interception') and outcome not in ('Injury Clearance', 'Unknown')
            when 'Shot' then subtype = 'Open Play' and get_distance(ball, get_goal()) <= getvariable('shot_range')
        end
),

receipts as (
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
    ball,
    teammates,
    opponents,
    keeper,
    visible_area,
    event_type = 'Shot' as is_shot,
    outcome = if(is_shot, 'Goal', '') as is_success,
    xg,
    convert_location(end_location) as end_point,
    receipt,
    duration
from open_play
left join receipts using (game_id, event_uuid)
where len(teammates) between 2 and 10 and len(opponents) > 0;

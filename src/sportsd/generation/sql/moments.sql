-- Grain: one row per on-ball event with a usable freeze frame, in metres, in the direction of the event's team.
create or replace table moments as
with framed_events as (
    select
        events.* exclude (location),
        convert_location(events.location) as ball,
        frames.visible_area,
        list_filter(frames.freeze_frame, lambda member: member.location[2] is not null) as players,
        convert_location(list_filter(players, lambda member: member.actor)[1].location) as frame_actor
    from events
    inner join frames using (game_id, event_uuid)
    where
        events.period < 5
        and events.location[2] is not null
        and case
            when events.event_type in ('Pass', 'Shot') then true
            -- The other moments are only drawn, as the frames before a decision.
            when $passes_and_shots_only then false
            when events.event_type = 'Ball Receipt*' then events.outcome = ''
            else events.event_type in ('Carry', 'Ball Recovery', 'Interception', 'Clearance')
        end
    qualify row_number() over (partition by game_id, event_uuid order by frames.rowid, events.rowid) = 1
),

grouped_players as (
    select
        * exclude (players, frame_actor, visible_area),
        list_transform(
            range(1, coalesce(len(visible_area), 0), 2),
            lambda i: { 'x': convert_x(visible_area[i]), 'y': convert_y(visible_area[i + 1]) }
        ) as visible_area,
        [convert_location(member.location) for member in players if member.teammate and member.actor is not true]
            as teammates,
        [convert_location(member.location) for member in players if not member.teammate] as all_opponents,
        -- A frame can flag two keepers.
        list_max([convert_location(member.location) for member in players if member.keeper and not member.teammate])
            as keeper,
        list_min([convert_location(member.location) for member in players if member.keeper and member.teammate])
            as own_keeper
    from framed_events
    -- The frame's actor need not match the event's location. A frame is unusable if it has no actor, who could then
    -- be offered as a teammate, or if it is in the other team's direction.
    where get_distance(frame_actor, ball) <= get_distance(rotate_point(frame_actor), ball)
)

select
    * exclude (all_opponents),
    list_filter(all_opponents, lambda opponent: opponent is distinct from keeper) as opponents
from grouped_players;

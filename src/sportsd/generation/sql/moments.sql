-- Grain: one row per on-ball event with a freeze frame, in metres, in the direction of the event's team.
-- `frame_error` is null if the frame is usable.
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
    qualify row_number() over (partition by game_id, event_uuid order by frames.rowid) = 1
),

grouped_players as (
    select
        * exclude (players, visible_area),
        list_transform(
            range(1, coalesce(len(visible_area), 0), 2),
            lambda i: { 'x': convert_x(visible_area[i]), 'y': convert_y(visible_area[i + 1]) }
        ) as visible_area,
        list_sort(list_distinct(
            [convert_location(member.location) for member in players if member.teammate and member.actor is not true]
        )) as teammates,
        list_sort(list_distinct([convert_location(member.location) for member in players if not member.teammate]))
            as defenders,
        [convert_location(member.location) for member in players if member.keeper and not member.teammate] as keepers,
        [
            if(member.actor, ball, convert_location(member.location))
            for member in players if member.keeper and member.teammate
        ] as own_keepers
    from framed_events
),

-- In a frame of the right direction, the players are near the ball, and the opponents are nearer their own goal than
-- the teammates are. The score, in metres, is positive if rotating the frame by 180 degrees would fit that better.
scored_frames as (
    select
        *,
        teammates || defenders as others,
        list_avg([get_distance(ball, point) - get_distance(ball, rotate_point(point)) for point in others])
        -- A counter-attack also has its teammates ahead, so this term is capped.
        + 3 * least(
            coalesce(list_avg([point.x for point in teammates]) - list_avg([point.x for point in defenders]), 0), 7
        ) as rotation_score
    from grouped_players
)

select
    * exclude (frame_actor, keepers, own_keepers, others, rotation_score),
    -- A frame can flag two keepers of one team.
    list_max(keepers) as keeper,
    list_min(own_keepers) as own_keeper,
    list_filter(defenders, lambda defender: defender is distinct from keeper) as opponents,
    case
        -- The actor could otherwise be offered as a teammate.
        when frame_actor.x is null then 'no_actor'
        when get_distance(rotate_point(frame_actor), ball) < get_distance(frame_actor, ball) or rotation_score > 7
            then 'rotated'
        -- Near the centre spot the score is inconclusive, and the camera's view decides.
        when case when rotation_score > -12 then
            is_inside(rotate_point(ball), visible_area) and not is_inside(ball, visible_area)
            or list_sum([
                is_inside(rotate_point(point), visible_area)::integer - is_inside(point, visible_area)::integer
                for point in others
            ]) > greatest(len(others) / 5, 1)
        end then 'rotated'
        -- In some tournaments the two are often several metres apart.
        when get_distance(frame_actor, ball) > 10 then 'actor_far_from_ball'
        when least(list_min(keepers).x, rotate_point(list_max(own_keepers)).x) < getvariable('pitch_length') / 2
            then 'keeper_at_wrong_end'
        when len(teammates) > 10 or len(defenders) > 11 then 'too_many_players'
    end as frame_error
from scored_frames;

-- Grain: up to three rows per event of the release in the games $game_ids, oldest first: its latest freeze frames
-- from 0.5 to 10 s earlier, at most one per second, in the direction of the deciding team.
with events as (
    select *
    from decisions
    semi join sampled_events using (game_id, decision_index)
    where game_id in (select unnest($game_ids))
),

history as (
    select
        events.game_id,
        events.decision_index,
        moments.event_index,
        moments.event_uuid,
        events.seconds - moments.seconds as age,
        moments.team = events.team as is_same_team,
        moments.player is not distinct from events.player as is_same_player
    from events
    inner join moments
        on
            events.game_id = moments.game_id
            and moments.frame_error is null
            and events.period = moments.period
            and events.event_index > moments.event_index
            and events.seconds - moments.seconds between 0.5 and 10
    qualify
        row_number() over (
            partition by events.game_id, events.decision_index, floor(age - 0.5) order by moments.event_index desc
        ) = 1
),

latest_history as (
    select * from history qualify row_number() over (partition by game_id, decision_index order by age) <= 3
)

select
    game_id,
    decision_index,
    age,
    case when not is_same_team then 'opponent' when is_same_player then 'actor' else 'teammate' end as ball_holder,
    if(is_same_team, ball, rotate_point(ball)) as ball,
    if(is_same_team, visible_area, [rotate_point(vertex) for vertex in visible_area]) as visible_area,
    if(
        is_same_team,
        teammates,
        [rotate_point(point) for point in list_append(opponents, keeper) if point is not null]
    ) as teammates,
    if(is_same_team, opponents, [rotate_point(point) for point in teammates if point is distinct from own_keeper])
        as opponents,
    case when is_same_team then keeper when own_keeper is not null then rotate_point(own_keeper) end as keeper,
    case when is_same_team then own_keeper when moments.keeper is not null then rotate_point(moments.keeper) end
        as own_keeper
from latest_history
inner join moments using (game_id, event_uuid)
where game_id in (select unnest($game_ids))
order by game_id, decision_index, age desc;

-- Grain: one row per StatsBomb event. Locations are on StatsBomb's grid, in the direction of the event's team.
-- Names are read and ids are not, because some copies of the data lack ids.
create or replace table events as
with records as (
    select
        get_game_id(filename) as game_id,
        coalesce(id, error('an event has no id')) as event_uuid,
        coalesce(index, error('an event has no index')) as event_index,
        coalesce(type.name, error('an event has no type')) as event_type,
        coalesce(period, error('an event has no period')) as period,
        coalesce(epoch(timestamp), error('an event has no timestamp')) as seconds,
        minute,
        second,
        duration,
        team.name as team,
        player.name as player,
        location,
        related_events,
        coalesce(pass.end_location, shot.end_location, carry.end_location, location) as end_location,
        coalesce(pass.type.name, shot.type.name, duel.type.name, goalkeeper.type.name, '') as subtype,
        coalesce(
            pass.outcome.name,
            shot.outcome.name,
            duel.outcome.name,
            goalkeeper.outcome.name,
            dribble.outcome.name,
            interception.outcome.name,
            ball_receipt.outcome.name,
            foul_committed.card.name,
            ''
        ) as outcome,
        coalesce(pass.body_part.name, shot.body_part.name, goalkeeper.body_part.name, clearance.body_part.name)
            as body_part,
        coalesce(pass.cross, false) as is_cross,
        coalesce(pass.height.name = 'High Pass', false) as is_high,
        -- A shot without StatsBomb's estimate counts as its result.
        coalesce(shot.statsbomb_xg, (shot.outcome.name = 'Goal')::double, 0) as xg
    from read_json(
        $paths,
        format = 'array',
        filename = true,
        hive_partitioning = false,
        columns = {
            'id': 'varchar',
            'index': 'integer',
            'period': 'integer',
            'timestamp': 'time',
            'minute': 'integer',
            'second': 'integer',
            'duration': 'double',
            'type': 'struct(name varchar)',
            'team': 'struct(name varchar)',
            'player': 'struct(name varchar)',
            'location': 'double[]',
            'related_events': 'varchar[]',
            'pass': 'struct(
                end_location double[], type struct(name varchar), outcome struct(name varchar),
                body_part struct(name varchar), height struct(name varchar), "cross" boolean
            )',
            'shot': 'struct(
                end_location double[], type struct(name varchar), outcome struct(name varchar),
                body_part struct(name varchar), statsbomb_xg double
            )',
            'carry': 'struct(end_location double[])',
            'duel': 'struct(type struct(name varchar), outcome struct(name varchar))',
            'goalkeeper': 'struct(
                type struct(name varchar), outcome struct(name varchar), body_part struct(name varchar)
            )',
            'dribble': 'struct(outcome struct(name varchar))',
            'interception': 'struct(outcome struct(name varchar))',
            'ball_receipt': 'struct(outcome struct(name varchar))',
            'clearance': 'struct(body_part struct(name varchar))',
            'foul_committed': 'struct(card struct(name varchar))'
        }
    )
)

-- A file can hold an event twice.
select *
from records
qualify row_number() over (partition by game_id, event_uuid order by event_index, seconds) = 1;

-- Grain: one row per visible player of an event, from the release's optional positions file.
select
    events.split,
    events.uid,
    (row_number() over (partition by events.split, events.uid order by players.line))::integer as player_index,
    players.role,
    events.actions[{{ find_option('players.label') }}] as action,
    players.x as pitch_x,
    players.y as pitch_y,
    if(players.role = 'keeper', true, players.is_keeper) as is_keeper
from {{ ref('stg_sportsd__annotations') }} as players
inner join {{ ref('int_events') }} as events on players.split = events.split and players.uid = events.uid
where players.file_role = 'positions'

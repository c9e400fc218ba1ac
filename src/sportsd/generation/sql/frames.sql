-- Grain: one row per 360 freeze frame, on StatsBomb's grid.
create or replace table frames as
select
    get_game_id(filename) as game_id,
    coalesce(event_uuid, error('a frame has no event_uuid')) as event_uuid,
    visible_area,
    freeze_frame
from read_json(
    $paths,
    format = 'array',
    filename = true,
    hive_partitioning = false,
    columns = {
        'event_uuid': 'varchar',
        'visible_area': 'double[]',
        'freeze_frame': 'struct(teammate boolean, actor boolean, keeper boolean, location double[])[]'
    }
);

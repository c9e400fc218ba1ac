-- Geometry in metres, with the attack towards x = pitch_length and y upwards.
-- StatsBomb's grid is 120 x 80 and its y runs downwards.
create macro convert_x(grid_x) as grid_x / 120 * getvariable('pitch_length');
create macro convert_y(grid_y) as (1 - grid_y / 80) * getvariable('pitch_width');
create macro clamp(value, low, high) as case when value < low then low when value > high then high else value end;
create macro clamp_x(x) as clamp(x, 0, getvariable('pitch_length'));
create macro clamp_y(y) as clamp(y, 0, getvariable('pitch_width'));

-- A grid location as a point on the pitch, at the precision of the release's files.
create macro convert_location(location) as {
    'x': round(clamp_x(convert_x(location[1])), 2), 'y': round(clamp_y(convert_y(location[2])), 2)
};
create macro rotate_point(point) as {
    'x': getvariable('pitch_length') - point.x, 'y': getvariable('pitch_width') - point.y
};
create macro get_goal() as { 'x': getvariable('pitch_length'), 'y': getvariable('pitch_width') / 2 };
create macro get_distance(source, target) as sqrt(
    (target.x - source.x) * (target.x - source.x) + (target.y - source.y) * (target.y - source.y)
);

-- The coordinates of `point` along the line from `source` to `target`, and perpendicular to it (unsigned).
create macro project_along(source, target, point) as (
    (point.x - source.x) * (target.x - source.x) + (point.y - source.y) * (target.y - source.y)
) / greatest(get_distance(source, target), 0.01);
create macro project_across(source, target, point) as abs(
    (point.y - source.y) * (target.x - source.x) - (point.x - source.x) * (target.y - source.y)
) / greatest(get_distance(source, target), 0.01);

-- The angle that the goal subtends at `point`, in degrees.
create macro get_goal_angle(point) as degrees(atan2(
    getvariable('goal_width') * (getvariable('pitch_length') - point.x),
    pow(get_distance(point, get_goal()), 2) - pow(getvariable('goal_width') / 2, 2)
));

-- The index of the 3 m cell that holds a point. The two flanks share their cells.
create macro get_cell_index(x, y) as (
    least(floor(x / 3), 34) * 12 + floor(abs(y - getvariable('pitch_width') / 2) / 3)
)::integer;

-- A reproducible random sort key. Unlike hash(), md5 is the same in every DuckDB version.
create macro get_random_key(purpose, identifier) as md5(concat_ws(':', getvariable('seed'), purpose, identifier));

-- The part of a name that is safe in a uid, and so in a directory name.
create macro sanitize_name(name) as left(regexp_replace(strip_accents(name), '[^\pL\pN]', '', 'g'), 24);
create macro get_game_id(path) as split_part(parse_filename(path), '.', 1)::bigint;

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

-- The y of each point at which the edges of `polygon` cross the line across the pitch at `line_x`, in ascending order.
create macro get_crossings(line_x, polygon) as list_sort([
    edge[1].y + (line_x - edge[1].x) / (edge[2].x - edge[1].x) * (edge[2].y - edge[1].y)
    for edge in list_zip(polygon, polygon[2:] || polygon[:1]) if (edge[1].x < line_x) <> (edge[2].x < line_x)
]);
create macro is_inside(point, polygon) as len([
    crossing for crossing in get_crossings(clamp(point.x, 0.1, getvariable('pitch_length') - 0.1), polygon)
    if crossing < clamp(point.y, 0.1, getvariable('pitch_width') - 0.1)
]) % 2 = 1;
-- The share of the pitch's width between the outer crossings. It is 1 if there are none, as the area is then unknown.
create macro get_visible_share(crossings) as coalesce(
    (clamp_y(crossings[-1]) - clamp_y(crossings[1])) / getvariable('pitch_width'), 1
);
create macro is_in_box(point) as (
    point.x >= getvariable('pitch_length') - getvariable('box_depth')
    and abs(point.y - getvariable('pitch_width') / 2) <= getvariable('box_width') / 2
);

-- The index of the 3 m cell that holds a point. The two flanks share their cells.
create macro get_cell_index(x, y) as (
    least(floor(x / 3), 34) * 12 + floor(abs(y - getvariable('pitch_width') / 2) / 3)
)::integer;

-- The part of a name that is safe in a uid, and so in a directory name, with `separator` between its words.
create macro sanitize_name(name, separator) as rtrim(left(
    array_to_string(regexp_extract_all(replace(strip_accents(name), '''', ''), '[\pL\pN]+'), separator), 40
), '_');
-- A spreadsheet would run a cell that starts with one of these characters as a formula.
create macro get_display_name(name) as nullif(trim(regexp_replace(name, '^[\s=+@-]+|\pC', '', 'g')), '');
-- The split already says that a team is a women's team.
create macro get_team_name(name) as get_display_name(regexp_replace(name, '^WNT | (Women''s|W)$', '', 'g'));
create macro get_game_id(path) as split_part(parse_filename(path), '.', 1)::bigint;

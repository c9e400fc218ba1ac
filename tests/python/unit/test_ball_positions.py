"""pitch_x and pitch_y mean the same whatever the key's units and orientation."""

import random

import duckdb
import pytest
from pytest import approx
from sql_templates import render_model

ORIENTATIONS = [("right", False), ("right", True), ("left", False), ("left", True)]


def create_events():
    """(x, y, attack_dir, mirrored, is_shot) in the true frame."""
    rng = random.Random(0)
    positions = [(rng.uniform(5, 104), rng.uniform(1, 67)) for _ in range(200)]
    return [(x, y, *ORIENTATIONS[index % 4], x > 85) for index, (x, y) in enumerate(positions)]


def normalize_positions(events):
    with duckdb.connect() as connection:
        connection.execute(
            """
            create table given as select 'men' as split, generate_subscripts($1, 1) as uid, unnest($1) as actor_x,
                unnest($2) as actor_y, unnest($3) as attack_dir, unnest($4) as mirrored, unnest($5) as is_shot
            """,
            [list(column) for column in zip(*events, strict=True)],
        )
        connection.execute("""
            create view stg_sportsd__ground_truth as
                select *, if(is_shot, 'SHOOT', 'A') as human_label, false as is_position_stated,
                    null::double as stated_pitch_x, null::double as stated_pitch_y
                from given;
            create view int_key_events as
                select split, uid, 2 as shot_position, if(is_shot, 2, 1) as player_position from given;
        """)
        query = f"select pitch_x, pitch_y, unknown_reason from ({render_model('int_ball_positions')}) order by uid"
        return connection.execute(query).fetchall()


@pytest.mark.parametrize("is_statsbomb_grid", [False, True])
@pytest.mark.parametrize("reversed_orientations", [[], ORIENTATIONS[2:], ORIENTATIONS[1::2], ORIENTATIONS[1:3]])
def test_raw_coordinates_are_normalized(is_statsbomb_grid, reversed_orientations):
    events, stored = create_events(), []
    for x, y, *orientation, is_shot in events:
        if tuple(orientation) in reversed_orientations:
            x, y = 105 - x, 68 - y
        if is_statsbomb_grid:
            x, y = x * 120 / 105, 80 - y * 80 / 68
        stored.append((x, y, *orientation, is_shot))
    assert [row[:2] for row in normalize_positions(stored)] == [approx(event[:2]) for event in events]


def test_an_orientation_without_shots_is_unknown():
    events = [(*event[:4], event[4] and event[2] == "right") for event in create_events()]
    for event, (x, y, reason) in zip(events, normalize_positions(events), strict=True):
        if event[2] == "left":
            assert (x, y) == (None, None) and "attack_dir = left" in reason
        else:
            assert (x, y, reason) == (*event[:2], None)


@pytest.mark.parametrize("convert", [lambda x, y: (x / 105, y / 68), lambda x, y: (x - 52.5, y - 34)])
def test_other_units_are_unknown(convert):
    rows = normalize_positions([(*convert(x, y), *rest) for x, y, *rest in create_events()])
    assert {row[:2] for row in rows} == {(None, None)}


def test_one_outlier_does_not_change_the_units():
    events = create_events()
    rows = normalize_positions([(805.0, *events[0][1:]), *events[1:]])
    assert [row[:2] for row in rows] == [(None, None), *(event[:2] for event in events[1:])]

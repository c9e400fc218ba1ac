"""The release writers and the action-map renderer."""

import itertools
from dataclasses import replace
from random import Random

import pytest
from PIL import ImageColor

from sportsd.core.pitch import GOAL, Point
from sportsd.release_format import SHOT, KeyEvent, Option, Scene, action_map, write_answer_key, write_positions
from sportsd.release_format.label_layout import ACTOR_RADIUS, LABEL_RADIUS, compute_label_centres

SCENE = Scene(
    actor=Point(80, 34),
    teammates={"A": Point(90, 50)},
    opponents=(Point(85, 20),),
    keeper=Point(103, 34),
    visible_area=(Point(60, 0), Point(105, 0), Point(105, 68), Point(60, 68)),
)


def create_event(stem, shot_ev):
    options = (Option("A", Point(90, 50), 0.5, 0.5, 0, 0.25), Option(SHOT, GOAL, shot_ev, 1, 0, shot_ev))
    return KeyEvent(
        game="G",
        stem=stem,
        event_uuid="u",
        minute=3,
        stratum="low_vaep",
        scene=SCENE,
        options=options,
        choice=options[1],
    )


def test_appending_writes_one_header_and_a_tie_goes_to_the_choice(tmp_path):
    for event in (create_event("lower", 0.05), create_event("tied", 0.25)):
        write_answer_key(tmp_path, "men", [event], append=True)
    assert (tmp_path / "answer_key/men_ground_truth.csv").read_text().splitlines()[1:] == [
        "G__lower,G,low_vaep,lower,3,u,pass,A,shot,,0.25,0.05,0.2,0.1,0.2,1,80,34,right,False",
        "G__tied,G,low_vaep,tied,3,u,shot,,shot,,0.25,0.25,0.0,0.0,0.0,1,80,34,right,False",
    ]


def test_positions_have_a_row_per_player(tmp_path):
    write_positions(tmp_path, "men", [create_event("e", 0.1)])
    assert (tmp_path / "answer_key/men_positions.csv").read_bytes() == (
        b"uid,role,action,x,y\nG__e,actor,,80,34\nG__e,teammate,A,90,50\nG__e,opponent,,85,20\nG__e,keeper,,103,34\n"
    )


def test_the_own_keeper_is_flagged_in_the_positions_and_marked_on_the_map(tmp_path):
    scene = replace(SCENE, own_keeper=SCENE.teammates["A"])
    write_positions(tmp_path, "men", [replace(create_event("e", 0.1), scene=scene)], flag_keepers=True)
    lines = (tmp_path / "answer_key/men_positions.csv").read_text().splitlines()
    assert [line.rpartition(",")[2] for line in lines] == ["is_keeper", "False", "True", "False", "True"]
    assert action_map.draw_action_map(scene).getpixel((752, 184)) == ImageColor.getrgb(action_map.OWN_KEEPER_COLOUR)


def test_the_map_attacks_rightwards_with_y_upwards():
    image = action_map.draw_action_map(SCENE)
    for pixel, colour in (
        ((752, 184), action_map.TEAMMATE_COLOUR),
        ((712, 424), action_map.OPPONENT_COLOUR),
        ((856, 312), action_map.KEEPER_COLOUR),
        ((677, 312), action_map.ACTOR_COLOUR),
        ((600, 100), action_map.GRASS_COLOUR),
        ((300, 100), action_map.HIDDEN_GRASS_COLOUR),
    ):
        assert image.getpixel(pixel) == ImageColor.getrgb(colour)


@pytest.mark.parametrize("spread", [0, 10, 30, 120])
@pytest.mark.parametrize("origin", [32 + 40j, 452 + 312j, 872 + 584j])
def test_no_label_covers_a_marker_or_a_label_or_leaves_the_image(origin, spread):
    random = Random(spread)
    markers = [
        complex(
            min(max(random.gauss(origin.real, spread), 32), 872), min(max(random.gauss(origin.imag, spread), 40), 584)
        )
        for _ in range(22)
    ]
    centres = compute_label_centres(dict(zip("ABCDEFGHIJ", markers, strict=False)), markers[10:], 13 + 38j, 891 + 595j)
    assert len(centres) == 10
    assert all(13 <= centre.real <= 891 and 38 <= centre.imag <= 595 for centre in centres.values())
    assert min(abs(first - second) for first, second in itertools.combinations(centres.values(), 2)) > 2 * LABEL_RADIUS
    assert min(abs(centre - marker) for centre in centres.values() for marker in markers) > LABEL_RADIUS + ACTOR_RADIUS

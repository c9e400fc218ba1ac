"""--perturb changes what is shown, and answers are mapped back to the same key."""

import base64
import io
import json
import re
from dataclasses import replace

import pytest
from model_server import PROBES, create_completion
from PIL import Image, ImageChops

from sportsd.core.errors import SportsdError
from sportsd.core.pitch import Point
from sportsd.prompts.events import Event, EventId
from sportsd.prompts.perturbations import perturb_event
from sportsd.prompts.redrawing import redraw_request
from sportsd.prompts.requests import ModelRequest
from sportsd.release_format import Scene, action_map

from .helpers import (
    read_entries,
    read_record,
)

ALL_PERTURBATIONS = ("--perturb", "none", "--perturb", "order", "--perturb", "letters", "--perturb", "mirror")


def create_policy(rate_position):
    """A model that rates each teammate by the position in the text."""

    def handle(request):
        players = re.findall(r"Teammate (\w): \((.+), (.+)\)", request.text)
        ratings = {letter: rate_position(float(x), float(y)) for letter, x, y in players}
        is_choice = "ANSWER:" in request.text
        return create_completion(
            max(ratings, key=ratings.get) if is_choice else json.dumps(dict.fromkeys(PROBES, ratings))
        )

    return handle


@pytest.mark.parametrize("protocol", ["choice", "ratings"])
def test_a_model_without_bias_gives_the_same_entries_under_each_control(run, server, output_directory, protocol):
    server.handle = create_policy(lambda x, _: x)
    assert run("--condition", "text", "--protocol", protocol, "--split", "men", *ALL_PERTURBATIONS) == 0
    assert len({request.text for request in server.requests}) == len(server.requests) == 24
    for perturbation in ("order", "letters", "mirror"):
        assert read_entries(output_directory, f"toy-{perturbation}__text") == read_entries(
            output_directory, "toy__text"
        )


def test_each_control_exposes_its_bias(run, release, server, output_directory):
    def run_control(perturbation, handle):
        server.handle = handle
        assert run("--condition", "text", "--protocol", "choice", "--split", "men", "--perturb", perturbation) == 0
        return read_entries(output_directory, f"toy-{perturbation}__text")

    picks = run_control("letters", lambda _: create_completion("ANSWER: A"))
    assert "A" not in picks.values()
    shown_letters = read_record(output_directory, "toy-letters__text")["shown_letters"]
    assert picks == {("men", uid): letters["A"] for uid, letters in shown_letters.items()}
    assert "A" not in run_control("order", lambda request: create_completion(request.actions[0])).values()
    assert run_control("mirror", create_policy(lambda _, y: y)) == {
        event.id: min(event.template_variables["teammates"], key=lambda player: player["y"])["action"]
        for event in release.events
        if event.id.split == "men"
    }


def test_redrawn_images_are_sent_and_reused(run, server):
    flags = ("--condition", "lastframe", "--limit", 1, *ALL_PERTURBATIONS)
    assert run(*flags) == 0
    plain, order, letters, mirror = (request.images for request in server.requests)
    assert plain == order and plain[0] == letters[0] != mirror[0]
    assert len({plain[1], letters[1], mirror[1]}) == 3
    frame, mirrored_frame = (
        Image.open(io.BytesIO(base64.b64decode(images[0].split(",")[1]))) for images in (plain, mirror)
    )
    assert count_different_pixels(frame.transpose(Image.Transpose.FLIP_LEFT_RIGHT), mirrored_frame) == 0
    assert (run(*flags), server.requests) == (0, [])


def count_different_pixels(first, second, threshold=40):
    return sum(ImageChops.difference(first, second).convert("L").histogram()[threshold:])


@pytest.mark.parametrize("perturbation", ["letters", "mirror"])
def test_a_redrawn_map_is_the_map_of_the_perturbed_scene(tmp_path, perturbation):
    def create_scene(letters, is_mirrored):
        def create_points(*points):
            return tuple(Point(x, 68 - y if is_mirrored else y) for x, y in points)

        actor, keeper, *players = create_points((70, 20), (103, 33), (61, 30), (90, 12), (80, 22), (95, 50))
        area = create_points((58, 0), (105, 0), (105, 60), (62, 45))
        return Scene(actor, dict(zip(letters, players[:2], strict=True)), tuple(players[2:]), keeper, area, players[0])

    def draw_frame(scene):
        players = {"teammates": scene.teammates.values(), "opponents": scene.opponents, "keeper": scene.keeper}
        return action_map.draw_frame(scene.actor, scene.visible_area, **players, caption="10.0 s earlier")

    scene = create_scene("AB", False)
    action_map.draw_action_map(scene).save(tmp_path / "map.png")
    draw_frame(scene).save(tmp_path / "frame.png")
    variables = {
        "pitch_x": scene.actor.x,
        "pitch_y": scene.actor.y,
        "teammates": [{"action": letter, **point._asdict()} for letter, point in scene.teammates.items()],
        "opponents": [point._asdict() for point in scene.opponents],
        "keeper": scene.keeper._asdict(),
    }
    event = Event(EventId("men", "u1"), "low", variables, ("A", "B"), own_keeper=scene.own_keeper)
    request = ModelRequest(perturb_event(event, perturbation), "", (tmp_path / "frame.png", tmp_path / "map.png"))
    frame, redrawn_map = map(Image.open, redraw_request(request, perturbation, tmp_path).image_paths)

    expected = create_scene("BA", False) if perturbation == "letters" else create_scene("AB", True)
    assert count_different_pixels(redrawn_map, action_map.draw_action_map(expected)) == 0
    # The lit area is recovered to within a pixel of its edge, and a flip can move a line by a pixel.
    assert count_different_pixels(redrawn_map, action_map.draw_action_map(expected), threshold=1) < 1000
    assert count_different_pixels(frame.reduce(8), draw_frame(expected).reduce(8)) == 0


@pytest.mark.parametrize("perturbation", ["letters", "mirror"])
def test_a_release_without_positions_takes_only_the_order_control(run, release, use_release, server, perturbation):
    no_positions = {"teammates": (), "opponents": (), "keeper": None}
    events = [replace(event, template_variables=event.template_variables | no_positions) for event in release.events]
    use_release(replace(release, events=events))
    with pytest.raises(SportsdError, match=f"--perturb {perturbation} needs the position"):
        run("--perturb", "order", "--perturb", perturbation)
    assert server.requests == []
    assert run("--perturb", "order", "--limit", 1) == 0

"""Models that each have one planted behaviour, and one that has none.

A model sees only the request. It recognises the scene by its positions or its map, and picks by value plus noise.
"""

import math
import re
import shutil
from collections import defaultdict
from random import Random

import pytest
from support import read_csv

from sportsd.core.pitch import WIDTH
from sportsd.sample import write_sample

MODELS = ("clean", "left_wing", "letter_a", "reasoner", "map_misreader")
NOISE_SD = 0.15
_TEAMMATE = re.compile(r"^Teammate (\w+): \(([\d.]+), ([\d.]+)\)", re.MULTILINE)
_BALL = re.compile(r"The ball is at x = ([\d.]+), y = (\d+\.\d+)")


def build_planted_database(build_once):
    """The runs that the sixth notebook asks for, without the control `order`, each on 60 of 70 events."""

    def write_release(release):
        from sportsd.inference import run_model

        write_sample(release, games=20, events=35, runs=0, media=True)
        output_directory = release.parent / "runs"
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("sportsd.inference.evaluation.send_requests", PlantedModels(release).send_requests)
            for variant in (
                {"repeats": 2},
                {"perturb": ["letters", "mirror"]},
                {"prompt": "reasoning"},
                {"condition": "maponly"},
            ):
                result = run_model(
                    [f"openai-api/local/{model}" for model in MODELS],
                    release=release,
                    out=output_directory,
                    protocol="choice",
                    limit=60,
                    options={"seed": 1},
                    **{"condition": "text", "prompt": "direct"} | variant,
                )
                assert result.is_complete, result.first_error
        for split in ("men", "women"):
            shutil.copytree(output_directory / split, release / "responses" / split, dirs_exist_ok=True)
        return release

    return build_once("planted", write_release)


class PlantedModels:
    """For a sample release with media, under the conditions text and maponly."""

    def __init__(self, release):
        self.values, self.positions, self.map_events = defaultdict(dict), defaultdict(dict), {}
        for split in ("men", "women"):
            for row in read_csv(release / "answer_key" / f"{split}_options.csv"):
                self.values[split, row["uid"]][row["action"]] = float(row["ev"])
            for row in read_csv(release / "answer_key" / f"{split}_positions.csv"):
                if row["role"] == "actor" or row["action"]:
                    self.positions[split, row["uid"]][row["action"] or "ball"] = (float(row["x"]), float(row["y"]))
        for split, uid in self.values:
            self.map_events[(release / "data" / split / uid / "anon_map.png").read_bytes()] = (split, uid)

    def send_requests(self, sessions, **_):
        """Replaces Inspect, which would take a minute over these requests."""
        from sportsd.inference.replies import Reply, create_entry

        for session in sessions:
            config = session.files.config
            for request in list(session.pending_requests.values()):
                pick = self._pick_action(config.model.rpartition("/")[2], config.settings.get("seed"), request)
                reply = Reply(f"{pick} looks best.\nANSWER: {pick}", "stop")
                session.save_reply(request, reply, create_entry(reply, request.event, config.protocol))

    def _pick_action(self, model, seed, request):
        read_event = self._read_map if request.image_paths else self._read_text
        event, shown_positions, key_actions = read_event(request)
        values = self.values[event]
        scale = max(values.values()) - min(values.values()) or 1
        rng = Random(f"{model} {event} {seed} {request.text}")
        is_guessing = (model == "reasoner" and "step by step" not in request.text) or (
            model == "map_misreader" and bool(request.image_paths)
        )

        def compute_utility(action):
            utility = values[key_actions.get(action, action)] / scale + rng.gauss(0, 5 if is_guessing else NOISE_SD)
            if model == "left_wing" and action in shown_positions:
                utility += (shown_positions[action][1] - WIDTH / 2) / 20
            return utility + 0.8 * (model == "letter_a" and action == "A")

        return max(request.event.actions, key=compute_utility)

    def _read_map(self, request):
        event = self.map_events[request.image_paths[-1].read_bytes()]
        return event, self.positions[event], {}

    def _read_text(self, request):
        """The event, the positions as shown, and the key's action for each letter shown."""
        shown = {letter: (float(x), float(y)) for letter, x, y in _TEAMMATE.findall(request.text)}
        shown["ball"] = tuple(map(float, _BALL.search(request.text).groups()))
        for event, positions in self.positions.items():
            if abs(positions["ball"][0] - shown["ball"][0]) > 0.1:
                continue
            for candidate in (positions, {action: (x, WIDTH - y) for action, (x, y) in positions.items()}):
                key_actions = {
                    letter: action
                    for letter, point in shown.items()
                    for action, key_point in candidate.items()
                    if math.dist(point, key_point) < 0.1
                }
                if len(key_actions) == len(shown):
                    return event, shown, key_actions
        raise LookupError(f"No event has the positions {shown}.")

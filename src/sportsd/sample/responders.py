"""Toy models that read the true values through noise and a bias of their own."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from random import Random

from sportsd.release_format import SHOT
from sportsd.sample.events import Event

type Entry = dict[str, dict[str, float]]

PICK_TEMPERATURE = 0.4


@dataclass(frozen=True, slots=True)
class Responder:
    """One run. Noise and biases are in units of `Event.value_scale`."""

    model: str
    noise: float
    condition: str = "full"
    shot_bias: float = 0.0
    player_bias: float = 0.0
    letter_a_bias: float = 0.0
    # The card can be read either way: q1_prob as the chance of picking an action, or of its success.
    rates_success: bool = False
    skipped_share: float = 0.0


BASE_RESPONDERS = (
    Responder("toy_sharp", noise=0.3, rates_success=True),
    Responder("toy_steady", noise=0.8),
    Responder("toy_sharp", noise=1.3, condition="text", rates_success=True, skipped_share=0.02),
    Responder("toy_sharp", noise=0.5, condition="lastframe", rates_success=True),
    Responder("toy_shooter", noise=1.1, shot_bias=3.5, rates_success=True),
    Responder("toy_mimic", noise=0.6, player_bias=2.0),
    Responder("toy_picks_a", noise=0.9, letter_a_bias=1.8, skipped_share=0.03),
    Responder("toy_steady", noise=2.0, condition="text"),
)


def create_responder(index: int, *, seed: int) -> Responder:
    """Run number `index`. After BASE_RESPONDERS come numbered copies of them, with rescaled noise."""
    copy_index, base_index = divmod(index, len(BASE_RESPONDERS))
    original = BASE_RESPONDERS[base_index]
    if copy_index == 0:
        return original
    model = f"{original.model}_{copy_index + 1:03}"
    return replace(original, model=model, noise=original.noise * Random(f"{seed} {model}").uniform(0.6, 1.6))


def rate_actions(responder: Responder, events: Sequence[Event], rng: Random) -> dict[str, Entry]:
    """The content of one response file: uid to probe to action to rating, best first."""
    skipped = set(rng.sample(range(len(events)), int(len(events) * responder.skipped_share)))
    return {
        event.uid: _create_entry(responder, event, rng) for index, event in enumerate(events) if index not in skipped
    }


def pick_actions(responder: Responder, events: Sequence[Event], rng: Random) -> dict[str, str]:
    """The content of a response file of plain picks."""
    utilities = (_draw_utilities(responder, event, rng) for event in events)
    return {
        event.uid: event.options[values.index(max(values))].action
        for event, values in zip(events, utilities, strict=True)
    }


def _draw_utilities(responder: Responder, event: Event, rng: Random) -> list[float]:
    return [
        option.ev / event.value_scale
        + rng.gauss(0, responder.noise * event.noise_factor)
        + responder.shot_bias * (option.action == SHOT)
        + responder.player_bias * (option is event.choice)
        + responder.letter_a_bias * (option.action == "A")
        for option in event.options
    ]


def _create_entry(responder: Responder, event: Event, rng: Random) -> Entry:
    options, value_scale = event.options, event.value_scale
    utilities = _draw_utilities(responder, event, rng)
    # Shrinking keeps a noisy or biased responder's EVs on the scale of the true ones.
    shrink = value_scale / max(1.0, max(utilities) - min(utilities))
    evs = [utility * shrink for utility in utilities]
    if responder.rates_success:
        probabilities = [
            min(0.99, 0.05 + option.success_probability * (0.8 + 0.3 * rng.random())) for option in options
        ]
        values = [ev / probability for ev, probability in zip(evs, probabilities, strict=True)]
    else:
        probabilities = _softmax([(utility + rng.random()) / PICK_TEMPERATURE for utility in utilities])
        values = [ev + value_scale * rng.random() / 2 for ev in evs]
    actions = [option.action for option in options]
    return {
        "q1_prob": _sort_and_round(actions, probabilities, steps=100),
        "q2_value": _sort_and_round(actions, values, steps=1000),
        "q3_ev": _sort_and_round(actions, evs, steps=1000),
    }


def _softmax(scores: list[float]) -> list[float]:
    max_score = max(scores)
    weights = [math.exp(score - max_score) for score in scores]
    total = math.fsum(weights)
    return [weight / total for weight in weights]


def _sort_and_round(actions: list[str], ratings: list[float], *, steps: int) -> dict[str, float]:
    """Best first, then rounded to 1 / `steps`, which makes ties as a real model's round numbers do."""
    pairs = sorted(zip(actions, ratings, strict=True), key=itemgetter(1), reverse=True)
    return {action: round(rating * steps) / steps for action, rating in pairs}

"""Changes to how an event is shown that leave every option's value as it is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sportsd.core.errors import SportsdError
from sportsd.core.pitch import WIDTH
from sportsd.prompts.digest import compute_digest
from sportsd.prompts.events import Event

PERTURBATIONS = ("none", "order", "letters", "mirror")
REDRAWN_PERTURBATIONS = ("letters", "mirror")


def validate_perturbation(perturbation: str, events: Sequence[Event], media: str) -> None:
    """Raise SportsdError unless `perturbation` can be applied to each of `events`."""
    if perturbation not in PERTURBATIONS:
        raise SportsdError(f"There is no perturbation {perturbation!r}. Use one of: {', '.join(PERTURBATIONS)}.")
    if (perturbation, media) == ("mirror", "clip"):
        raise SportsdError("--perturb mirror cannot mirror a clip. Use --media frames.")
    if perturbation in REDRAWN_PERTURBATIONS and (
        event_ids := [event.id for event in events if not is_drawable(event)]
    ):
        raise SportsdError(
            f"--perturb {perturbation} needs the position of every lettered teammate, which the release lacks for "
            f"{len(event_ids)} of {len(events)} events, such as {event_ids[0]}. Use --perturb order, or a release "
            "with answer_key/<split>_positions.csv, as `sportsd generate` writes."
        )


def is_drawable(event: Event) -> bool:
    letters = {teammate["action"] for teammate in event.template_variables["teammates"]}
    return event.has_positions and letters.issuperset(_list_pass_actions(event))


def perturb_event(event: Event, perturbation: str) -> Event:
    """Return the event as it is shown, apart from its media. The result depends on `event` alone."""
    variables = event.template_variables
    if perturbation == "order":
        options_by_action = {option["action"]: option for option in variables["options"]}
        actions = tuple(_derange_actions(event, event.actions).values())
        options = [options_by_action[action] for action in actions]
        return replace(event, actions=actions, template_variables=variables | {"options": options})
    if perturbation == "letters":
        key_actions = _derange_actions(event, _list_pass_actions(event))
        teammates_by_action = {teammate["action"]: teammate for teammate in variables["teammates"]}
        teammates = [
            teammates_by_action[key_actions.get(letter, letter)] | {"action": letter} for letter in teammates_by_action
        ]
        return replace(event, key_actions=key_actions, template_variables=variables | {"teammates": teammates})
    if perturbation == "mirror":
        mirrored_variables = {
            "pitch_y": None if variables["pitch_y"] is None else WIDTH - variables["pitch_y"],
            "teammates": [_mirror_player(player) for player in variables["teammates"]],
            "opponents": sorted(map(_mirror_player, variables["opponents"]), key=lambda item: (item["x"], item["y"])),
            "keeper": variables["keeper"] and _mirror_player(variables["keeper"]),
        }
        return replace(event, template_variables=variables | mirrored_variables)
    return event


def _list_pass_actions(event: Event) -> list[str]:
    return [action for action in event.actions if action != event.shot_action]


def _derange_actions(event: Event, actions: Sequence[str]) -> dict[str, str]:
    """Map each of `actions` to its successor in a random cycle, so that none maps to itself unless it is alone."""
    # Not `random`, whose sequences may change with Python and so invalidate saved replies.
    cycle = sorted(actions, key=lambda action: compute_digest([event.id, action]))
    return {action: cycle[(cycle.index(action) + 1) % len(cycle)] for action in actions}


def _mirror_player(player: Mapping[str, Any]) -> dict[str, Any]:
    return {**player, "y": WIDTH - player["y"]}

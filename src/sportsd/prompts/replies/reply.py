"""Parses a whole reply, which may have been cut off at the token limit."""

import re
from collections.abc import Sequence
from typing import Any

from sportsd.prompts.replies.choices import parse_choice
from sportsd.prompts.replies.ratings import parse_ratings
from sportsd.prompts.replies.reasoning import split_reasoning

_ONLY_OBJECT = re.compile(r"(?:```\w*\s*+)?\{.*\}\s*+`*", re.DOTALL)
# One field or one option. A bare A or I may be the first word of a sentence.
_ONLY_CHOICE = re.compile(r"\W*(?:[^\s:]+(?: \S+)? ?[:{>]\W*[\w ]{1,24}(?:</\w+>)?|[B-HJ-Z]|SHOOT)[^\w,(/]*")
_MAX_CHOICE_LENGTH = 60


def parse_reply(
    text: str,
    actions: Sequence[str] | None = None,
    *,
    shot_action: str | None = None,
    protocol: str | None = None,
    is_truncated: bool = False,
    has_separate_reasoning: bool = False,
) -> str | dict[str, Any] | None:
    """Return the reply's probes or its action, or None. `protocol` is ratings, choice, or None for either.

    If `is_truncated`, an answer counts only if it is the whole reply or follows reasoning that has ended, since the
    chat template may have opened reasoning that the reply never closed.
    """
    is_complete = True
    if is_truncated:
        text, reasoning = split_reasoning(text)
        answer = text.strip()
        is_choice = len(answer) <= _MAX_CHOICE_LENGTH and _ONLY_CHOICE.fullmatch(answer)
        is_complete = bool(is_choice or _ONLY_OBJECT.fullmatch(answer))
        if not (is_complete or has_separate_reasoning or reasoning is not None):
            return None
    if protocol != "choice" and (ratings := parse_ratings(text, actions, shot_action=shot_action)):
        return ratings
    if protocol == "ratings":
        return None
    action = parse_choice(text, actions, shot_action=shot_action)
    # The unfinished last line can withdraw an answer, but cannot give one.
    if is_complete or action == parse_choice(text.rpartition("\n")[0], actions, shot_action=shot_action):
        return action
    return None

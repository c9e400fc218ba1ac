"""What a record says that the model answered, and the entry and the saved reply that it becomes."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from sportsd.core.probes import PROBES
from sportsd.core.reply_files import ReplyRecord
from sportsd.prompts.replies import parse_choice, parse_reply, split_reasoning

# Providers' stop reasons, by the names that `sportsd run` saves.
_STOP_REASONS = {
    **dict.fromkeys(("end_turn", "stop_sequence", "completed"), "stop"),
    **dict.fromkeys(("length", "max_output_tokens"), "max_tokens"),
    "model_context_window_exceeded": "model_length",
    "refusal": "content_filter",
}
_FAILED_STOP_REASONS = ("abort", "error", "failed", "cancelled")


class LogLikelihoods(dict[str, float]):
    """The log-likelihood of each continuation of one prompt."""


class RawAnswer(NamedTuple):
    """`value` is a reply's text, a pick, an object with probes, or LogLikelihoods."""

    value: Any
    reasoning: str | None = None
    stop_reason: str | None = None
    output_tokens: int | None = None

    @classmethod
    def create(cls, value: Any, *, reasoning: Any, stop_reason: Any, output_tokens: Any) -> RawAnswer | None:
        """Normalise a provider's fields. The result is None if `stop_reason` is that of a failed request."""
        stop_reason = stop_reason.lower() if isinstance(stop_reason, str) else None
        if stop_reason in _FAILED_STOP_REASONS:
            return None
        token_count = re.fullmatch(r"(\d{1,12})(?:\.0)?", str(output_tokens))
        return cls(
            value,
            reasoning if isinstance(reasoning, str) and reasoning else None,
            stop_reason and _STOP_REASONS.get(stop_reason, stop_reason),
            int(token_count[1]) if token_count else None,
        )

    def create_entry(self, actions: Sequence[str] | None, shot_action: str | None) -> object:
        """Return the entry of a response file. `actions` is None for a uid that the answer key lacks."""
        if self.stop_reason == "content_filter":
            return {"unanswered": "refused"}
        is_truncated = self.stop_reason in ("max_tokens", "model_length")
        entry: object = None
        match self.value:
            case LogLikelihoods():
                entry = {"q1_prob": _convert_to_probabilities(self.value, actions, shot_action)}
            case {"unanswered": "refused" | "truncated" | "unparsed" as reason}:
                entry = {"unanswered": reason}
            case dict():
                entry = {name: _drop_nulls(self.value[name]) for name in PROBES if self.value.get(name) is not None}
            case int():
                entry = str(self.value)
            case str(text):
                entry = parse_reply(
                    text,
                    actions,
                    shot_action=shot_action,
                    is_truncated=is_truncated,
                    has_separate_reasoning=bool(self.reasoning),
                )
                # A single word may be an alias, which scoring resolves or reports.
                if not (entry or is_truncated) and re.fullmatch(r"\s*\w{1,16}\s*", text):
                    entry = text.strip()
        return entry or {"unanswered": "truncated" if is_truncated else "unparsed"}

    def create_reply(self, uid: str) -> ReplyRecord:
        text, inline_reasoning = split_reasoning(self.value) if isinstance(self.value, str) else (None, None)
        reasoning = "\n\n".join(filter(None, [self.reasoning, inline_reasoning])) or None
        return ReplyRecord(uid, text, reasoning, self.stop_reason, self.output_tokens)


def _drop_nulls(probe: object) -> object:
    """Parquet gives every event a field for every action, which is null where the action is not offered."""
    return {key: value for key, value in probe.items() if value is not None} if isinstance(probe, dict) else probe


def _convert_to_probabilities(
    log_likelihoods: LogLikelihoods, actions: Sequence[str] | None, shot_action: str | None
) -> dict[str, float]:
    """A task may list the same letters for every event, so those that are not offered are dropped."""
    ratings: dict[str, float] = {}
    for continuation, rating in log_likelihoods.items():
        action = parse_choice(continuation, actions, shot_action=shot_action)
        if action or not parse_choice(continuation):
            label = action or continuation.strip()
            ratings[label] = max(rating, ratings.get(label, -math.inf))
    highest = max(ratings.values(), default=0)
    weights = {label: math.exp(rating - highest) for label, rating in ratings.items()}
    return {label: weight / math.fsum(weights.values()) for label, weight in weights.items()}

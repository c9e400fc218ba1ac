"""A model's raw reply, and the entry that it becomes in a response file."""

from dataclasses import dataclass
from typing import Any

from sportsd.prompts.events import Event
from sportsd.prompts.replies import parse_choice, parse_ratings
from sportsd.prompts.replies.reasoning import remove_reasoning

type Entry = str | dict[str, Any]

# What Inspect substitutes when Gemini returns no candidate.
_NO_CONTENT = "(no content)"


@dataclass(frozen=True)
class Reply:
    """`stop_reason` is Inspect's. `sent_settings` is None if the provider's response was not examined, as in 0.1.0."""

    text: str
    stop_reason: str
    input_tokens: int = 0
    output_tokens: int = 0
    reported_cost: float | None = None
    has_separate_reasoning: bool = False
    sent_settings: dict[str, Any] | None = None


def create_entry(reply: Reply, event: Event, protocol: str) -> Entry | None:
    """Return the answer or `{"unanswered": reason}`, or None if `reply` is a failed request in disguise."""
    if reply.text == _NO_CONTENT:
        return None
    if reply.stop_reason == "content_filter":
        # Inspect takes any HTTP 400 that says "blocked" for a refusal. Without the response, only its rule can tell.
        is_request_error = reply.sent_settings is None and not reply.input_tokens and "blocked" in reply.text
        return None if is_request_error else {"unanswered": "refused"}
    is_truncated = reply.stop_reason in ("max_tokens", "model_length")
    text = _get_final_text(reply, protocol) if is_truncated else reply.text
    if protocol == "choice":
        answer: Entry | None = parse_choice(text, event.actions, shot_action=event.shot_action)
    else:
        answer = parse_ratings(text, event.actions, shot_action=event.shot_action)
    if answer or reply.stop_reason == "unknown":
        return answer
    return {"unanswered": "truncated" if is_truncated else "unparsed"}


def get_unanswered_reason(entry: Entry) -> str | None:
    return None if isinstance(entry, str) else entry.get("unanswered")


def _get_final_text(reply: Reply, protocol: str) -> str:
    """Return the part of a truncated reply that is known to be neither a draft nor unfinished."""
    text = remove_reasoning(reply.text)
    if reply.has_separate_reasoning or text != reply.text:
        return text.rpartition("\n")[0] if protocol == "choice" else text
    # The chat template may have opened reasoning that the reply never closed.
    return text if text.lstrip().startswith("{") and text.rstrip().endswith("}") else ""

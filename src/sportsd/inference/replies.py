"""A model's raw reply, and what it becomes in a response file and in a replies file."""

from dataclasses import dataclass
from typing import Any

from sportsd.core.reply_files import ReplyRecord
from sportsd.inference.cost import Charge
from sportsd.prompts.events import Event
from sportsd.prompts.replies import parse_reply, split_reasoning

type Entry = str | dict[str, Any]

# What Inspect substitutes when Gemini returns no candidate.
_NO_CONTENT = "(no content)"


class FailedRequestError(Exception):
    """The provider returned something, but the model did not answer."""


@dataclass(frozen=True)
class Reply(Charge):
    """`stop_reason` is Inspect's, and `reasoning` is what the provider returned apart from `text`.

    `sent_settings` is None if the provider's response was not examined. The field names are stored.
    """

    text: str
    stop_reason: str
    has_separate_reasoning: bool = False
    reasoning: str | None = None
    sent_settings: dict[str, Any] | None = None


def create_entry(reply: Reply, event: Event, protocol: str) -> Entry | None:
    """Return the answer or `{"unanswered": reason}`, or None if `reply` is a failed request in disguise.

    `event` is as it was shown, and the answer has the answer key's letters.
    """
    if reply.text == _NO_CONTENT:
        return None
    if reply.stop_reason == "content_filter":
        return {"unanswered": "refused"}
    is_truncated = reply.stop_reason in ("max_tokens", "model_length")
    answer = parse_reply(
        reply.text,
        event.actions,
        shot_action=event.shot_action,
        protocol=protocol,
        is_truncated=is_truncated,
        has_separate_reasoning=reply.has_separate_reasoning,
    )
    if isinstance(answer, str):
        return event.key_actions.get(answer, answer)
    if answer:
        return {
            probe: {event.key_actions.get(action, action): rating for action, rating in ratings.items()}
            for probe, ratings in answer.items()
        }
    return None if reply.stop_reason == "unknown" else {"unanswered": "truncated" if is_truncated else "unparsed"}


def get_unanswered_reason(entry: Entry) -> str | None:
    return None if isinstance(entry, str) else entry.get("unanswered")


def create_reply_record(uid: str, reply: Reply) -> ReplyRecord:
    text, tagged_reasoning = split_reasoning(reply.text)
    reasoning = "\n\n".join(filter(None, (reply.reasoning, tagged_reasoning))) or None
    return ReplyRecord(uid, text, reasoning, reply.stop_reason, reply.output_tokens if reply.is_reported else None)

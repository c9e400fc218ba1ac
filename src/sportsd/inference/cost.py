"""Tokens and their cost: measured, estimated and limited."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean

from sportsd.core.errors import SportsdError
from sportsd.inference.replies import Reply
from sportsd.prompts.replies import PROBES
from sportsd.prompts.requests import ModelRequest

_CHARACTERS_PER_TOKEN = 3.5
# Inspect's provider-neutral estimates, for an image at high detail and for a clip of unknown length.
_TOKENS_PER_IMAGE = 765
_TOKENS_PER_VIDEO = 8000
_TOKENS_PER_RATING = 8
_TOKENS_PER_CHOICE = 200


@dataclass(frozen=True)
class Price:
    """US dollars per million tokens."""

    input: float
    output: float

    def __post_init__(self) -> None:
        if not (0 <= self.input < math.inf and 0 <= self.output < math.inf):
            raise SportsdError(f"A price must be finite and at least 0, not {self.input} and {self.output}.")

    def compute_cost(self, input_tokens: float, output_tokens: float) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / 1e6


@dataclass(frozen=True)
class Usage:
    """`cost` is in US dollars, or None if it is unknown."""

    request_count: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            self.request_count + other.request_count,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


def measure_usage(replies: Collection[Reply], price: Price | None) -> Usage:
    """Without a `price`, the cost is the provider's, if it reported one for every reply that used tokens."""
    input_tokens = sum(reply.input_tokens for reply in replies)
    output_tokens = sum(reply.output_tokens for reply in replies)
    costs = [reply.reported_cost for reply in replies if reply.input_tokens]
    if replies and not costs:
        cost = None
    elif price:
        cost = price.compute_cost(input_tokens, output_tokens)
    else:
        cost = None if None in costs else sum(filter(None, costs), 0.0)
    return Usage(len(replies), input_tokens, output_tokens, cost)


def estimate_usage(
    requests: Sequence[ModelRequest],
    saved_replies: Collection[Reply],
    price: Price | None,
    *,
    protocol: str,
    max_tokens: int | None,
) -> Usage:
    """Extrapolate from the run's `saved_replies` if they have token counts, or else from the size of `requests`."""
    if not requests:
        return Usage()
    if measured_replies := [reply for reply in saved_replies if reply.input_tokens]:
        measured = measure_usage(measured_replies, price)
        scale = len(requests) / measured.request_count
        cost = None if measured.cost is None else measured.cost * scale
        return Usage(len(requests), round(measured.input_tokens * scale), round(measured.output_tokens * scale), cost)
    input_tokens = round(sum(map(_estimate_input_tokens, requests)))
    rating_count = len(PROBES) * fmean(len(request.event.actions) for request in requests)
    reply_tokens = _TOKENS_PER_CHOICE if protocol == "choice" else _TOKENS_PER_RATING * rating_count
    output_tokens = round(len(requests) * min(reply_tokens, max_tokens or math.inf))
    cost = price.compute_cost(input_tokens, output_tokens) if price else None
    return Usage(len(requests), input_tokens, output_tokens, cost)


def _estimate_input_tokens(request: ModelRequest) -> float:
    media_tokens = len(request.image_paths) * _TOKENS_PER_IMAGE + (_TOKENS_PER_VIDEO if request.video_path else 0)
    return len(request.text) / _CHARACTERS_PER_TOKEN + media_tokens

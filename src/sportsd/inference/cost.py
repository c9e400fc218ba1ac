"""Tokens and their cost, measured and estimated."""

import math
from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass, fields
from statistics import fmean

from sportsd.core.errors import SportsdError
from sportsd.core.probes import PROBES
from sportsd.prompts.requests import ModelRequest

_CHARACTERS_PER_TOKEN = 3.5
# Inspect's provider-neutral estimates, for an image at high detail and for a clip of unknown length.
_TOKENS_PER_IMAGE = 765
_TOKENS_PER_VIDEO = 8000
_TOKENS_PER_RATING = 8
_TOKENS_PER_CHOICE = 200
_CACHE_WRITE_FACTOR = 1.25


@dataclass(frozen=True, kw_only=True)
class Charge:
    """What a provider reported for one request. `input_tokens` includes the cached ones. The names are stored."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    reported_cost: float | None = None

    @property
    def is_reported(self) -> bool:
        return bool(self.input_tokens or self.output_tokens or self.reported_cost)

    def extract_charge(self) -> Charge:
        """Return a copy without the fields of a subclass."""
        return Charge(**{field.name: getattr(self, field.name) for field in fields(Charge)})

    def compute_cost(self, price: Price | None) -> float | None:
        """Return the provider's own figure, or else the tokens at `price`."""
        if self.reported_cost or not price:
            return self.reported_cost
        read_price = price.input if price.cache_read is None else price.cache_read
        write_price = price.input * _CACHE_WRITE_FACTOR if price.cache_write is None else price.cache_write
        uncached_tokens = self.input_tokens - self.cache_read_tokens - self.cache_write_tokens
        cache_cost = (self.cache_read_tokens * read_price + self.cache_write_tokens * write_price) / 1e6
        return price.compute_cost(uncached_tokens, self.output_tokens) + cache_cost


@dataclass(frozen=True)
class Price:
    """US dollars per million tokens. `cache_read` defaults to `input`, and `cache_write` to 1.25 times `input`."""

    input: float
    output: float
    cache_read: float | None = None
    cache_write: float | None = None

    def __post_init__(self) -> None:
        for value in astuple(self):
            if value is not None and not 0 <= value < math.inf:
                raise SportsdError(f"A price must be finite and at least 0, not {value}.")

    def compute_cost(self, input_tokens: float, output_tokens: float) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / 1e6


@dataclass(frozen=True)
class Usage:
    """`request_count` includes failed requests that were billed. `cost` is in US dollars, or None if it is unknown."""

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


def measure_usage(charges: Collection[Charge], price: Price | None) -> Usage:
    """The cost is unknown if no request has a report, or if one has tokens and neither a cost nor a `price`."""
    costs = [charge.compute_cost(price) for charge in charges if charge.is_reported]
    is_unknown = None in costs or (charges and not costs)
    return Usage(
        request_count=len(charges),
        input_tokens=sum(charge.input_tokens for charge in charges),
        output_tokens=sum(charge.output_tokens for charge in charges),
        cost=None if is_unknown else math.fsum(filter(None, costs)),
    )


def estimate_usage(
    requests: Sequence[ModelRequest],
    saved_charges: Collection[Charge],
    price: Price | None,
    *,
    protocol: str,
    max_tokens: int | None,
) -> Usage:
    """Extrapolate from the run's `saved_charges` if they have token counts, or else from the size of `requests`."""
    if not requests:
        return Usage()
    if measured_charges := [charge for charge in saved_charges if charge.input_tokens]:
        measured = measure_usage(measured_charges, price)
        scale = len(requests) / measured.request_count
        cost = None if measured.cost is None else measured.cost * scale
        return Usage(len(requests), round(measured.input_tokens * scale), round(measured.output_tokens * scale), cost)
    input_tokens = round(sum(_estimate_input_tokens(turn) for request in requests for turn in request.turns))
    rating_count = len(PROBES) * fmean(len(request.event.actions) for request in requests)
    reply_tokens = _TOKENS_PER_CHOICE if protocol == "choice" else _TOKENS_PER_RATING * rating_count
    output_tokens = round(len(requests) * min(reply_tokens, max_tokens or math.inf))
    cost = price.compute_cost(input_tokens, output_tokens) if price else None
    return Usage(len(requests), input_tokens, output_tokens, cost)


def _estimate_input_tokens(request: ModelRequest) -> float:
    media_tokens = len(request.image_paths) * _TOKENS_PER_IMAGE + (_TOKENS_PER_VIDEO if request.video_path else 0)
    return len(request.text) / _CHARACTERS_PER_TOKEN + media_tokens

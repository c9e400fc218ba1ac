"""The prices and attributes that `run_model` and `convert_log` both take."""

from collections.abc import Collection, Mapping

from sportsd.core.errors import SportsdError
from sportsd.inference.cost import Price

type Prices = Price | Mapping[str, Price] | None

_RESERVED_ATTRIBUTES = ("condition", "examples", "perturb", "prompt")


def get_price(prices: Prices, model: str) -> Price | None:
    return prices.get(model) if isinstance(prices, Mapping) else prices


def validate_prices(prices: Prices, models: Collection[str]) -> None:
    if isinstance(prices, Mapping) and (unknown_models := sorted(prices.keys() - set(models))):
        raise SportsdError(f"--price names {unknown_models[0]!r}, which is not one of: {', '.join(models)}.")


def validate_attributes(attributes: Mapping[str, object]) -> dict[str, str]:
    """Return the attributes as text. An empty value removes one that an earlier session recorded."""
    values = {name.strip().lower(): "" if value is None else str(value).strip() for name, value in attributes.items()}
    if "" in values:
        raise SportsdError("An attribute needs a name, as in --attribute family=qwen.")
    for name in values.keys() & _RESERVED_ATTRIBUTES:
        raise SportsdError(f"The attribute {name} cannot be set: it records --{name}.")
    return values

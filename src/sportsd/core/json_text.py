"""Serialises what users and their logs hand over, which plain json.dumps would reject."""

import json
from collections.abc import Mapping
from typing import Any

from sportsd.core.errors import SportsdError


def serialize_json(value: object) -> str:
    """Compact JSON. Arrays become lists, other unknown types text, and a lone surrogate a question mark."""
    try:
        text = json.dumps(value, default=_convert_value, skipkeys=True, ensure_ascii=False, separators=(",", ":"))
    except (RecursionError, ValueError) as error:
        raise SportsdError(f"The responses cannot be written as JSON: {error}") from error
    return text.encode(errors="replace").decode()


def _convert_value(value: Any) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)

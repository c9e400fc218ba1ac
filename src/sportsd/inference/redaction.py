"""Keeps API keys out of logs and messages when a server quotes one in an error, as some gateways do."""

import os
from typing import Any

# A shorter value is a placeholder for a server that needs no key, and may be an ordinary word.
_MIN_SECRET_LENGTH = 8


def find_secrets(api_key: str | None) -> list[str]:
    values = (api_key, *(value for name, value in os.environ.items() if name.endswith("_API_KEY")))
    return [value for value in values if value and len(value) >= _MIN_SECRET_LENGTH]


def redact_secrets(value: Any, secrets: list[str]) -> Any:
    """Return `value` without `secrets`. An exception is mutated, because Inspect's retries depend on its class."""
    if isinstance(value, str):
        for secret in secrets:
            value = value.replace(secret, "[key]")
    elif isinstance(value, dict):
        return {name: redact_secrets(item, secrets) for name, item in value.items()}
    elif isinstance(value, list):
        return [redact_secrets(item, secrets) for item in value]
    elif isinstance(value, BaseException):
        value.args = tuple(redact_secrets(list(value.args), secrets))
        vars(value).update(redact_secrets(vars(value), secrets))
        redact_secrets(value.__cause__, secrets)
    return value

"""Inspect's generation options: which are valid, and which can change a reply."""

from collections.abc import Mapping
from typing import Any

from inspect_ai.model import GenerateConfig
from pydantic import ValidationError

from sportsd.core.errors import SportsdError

# No reply depends on these, so they can change between the sessions of a run.
TRANSPORT_OPTIONS = {
    "adaptive_connections",
    "attempt_timeout",
    "batch",
    "cache_prompt",
    "max_connections",
    "max_retries",
    "max_transient_retries",
    "stream_idle_timeout",
    "timeout",
}
_RESERVED_OPTIONS = {
    "cache": "replies are already saved",
    "extra_headers": "it would be logged, and keys belong in the environment",
    "fail_on_refusal": "a refusal is recorded as unanswered",
    "response_schema": "each event has its own",
}


def create_generate_config(options: Mapping[str, object]) -> GenerateConfig:
    """Raises SportsdError for an option that is unknown, reserved or out of range."""
    for name in _RESERVED_OPTIONS.keys() & options.keys():
        raise SportsdError(f"The option {name} cannot be set: {_RESERVED_OPTIONS[name]}.")
    try:
        config = GenerateConfig.model_validate(options)
    except ValidationError as error:
        messages = (" ".join([*map(str, detail["loc"][:1]), detail["msg"]]) for detail in error.errors())
        raise SportsdError(f"Invalid generation option: {'; '.join(messages)}") from None
    for name, minimum in (("max_tokens", 1), ("max_connections", 1), ("max_retries", 0)):
        if (value := getattr(config, name)) is not None and value < minimum:
            raise SportsdError(f"The option {name} must be at least {minimum}, not {value}.")
    return config


def get_reply_settings(config: GenerateConfig) -> dict[str, Any]:
    return config.model_dump(mode="json", exclude_none=True, exclude=TRANSPORT_OPTIONS | _RESERVED_OPTIONS.keys())

"""What Inspect's providers accept, and where they send requests."""

import os
import re
from importlib import import_module
from urllib.parse import urlsplit

from sportsd.core.errors import SportsdError
from sportsd.prompts.requests import PromptTemplate

_VIDEO_PROVIDERS = ("google", "vllm")
_BATCH_PROVIDERS = ("anthropic", "google", "grok", "openai", "together")
_TEXT_ONLY_PROVIDERS = ("hf", "nnterp", "openai-api-completions", "transformer_lens", "vllm-completions")


def validate_media_support(model: str, template: PromptTemplate) -> None:
    """Raise SportsdError if the provider of `model` cannot send the media of `template`."""
    provider = model.partition("/")[0]
    if template.media == "clip" and provider not in (*_VIDEO_PROVIDERS, "mockllm"):
        raise SportsdError(
            f"Inspect's {provider} provider does not accept video. Use --media frames, or one of these providers: "
            f"{', '.join(_VIDEO_PROVIDERS)}. For your own vLLM server, name the model vllm/NAME and give --base-url."
        )
    if template.has_images and provider in _TEXT_ONLY_PROVIDERS:
        raise SportsdError(f"Inspect's {provider} provider does not accept images. Use --condition text.")


def validate_batch_support(model: str) -> None:
    """Inspect's other providers ignore the option, and send every request at once at the full price."""
    if (provider := model.partition("/")[0]) not in _BATCH_PROVIDERS:
        raise SportsdError(
            f"Inspect's {provider} provider has no batch mode. Remove the option batch, or use one of these providers: "
            f"{', '.join(_BATCH_PROVIDERS)}."
        )


def import_client(model: str) -> None:
    """Import the OpenAI client ahead of its first use, if `model` needs it."""
    if model.startswith(("openai", "vllm")):
        import_module("openai.resources")


def get_server_urls(model: str, base_url: str | None) -> list[str]:
    """Return the URLs, without credentials, that may replace the provider's default.

    One name can mean different models on two servers. Without `base_url`, Inspect's providers
    read a variable named after a part of the model's id, such as OPENAI_BASE_URL or LOCAL_BASE_URL.
    """
    parts = [part.upper().replace("-", "_") for part in (*model.split("/")[:-1], "INSPECT_EVAL_MODEL")]
    variable = re.compile(rf"\w*({'|'.join(map(re.escape, parts))})\w*_BASE_URL")
    urls = [base_url] if base_url else [url for name, url in os.environ.items() if variable.fullmatch(name)]
    return sorted({_remove_credentials(url) for url in urls if url})


def _remove_credentials(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"

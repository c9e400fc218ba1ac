"""Examines each raw provider call for what Inspect's output omits: settings, charges and disguised failures."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from traceback import walk_tb
from typing import Any, Protocol

from inspect_ai.model import GenerateConfig, ModelAPI, ModelCall, ModelOutput

from sportsd.inference.cost import Charge
from sportsd.inference.generation_options import get_reply_settings
from sportsd.inference.model_output import REPORTED_COST_KEY, SENT_SETTINGS_KEY, read_charge
from sportsd.inference.redaction import find_secrets, redact_secrets
from sportsd.inference.replies import FailedRequestError

# Fields of a request that hold the prompt, the schema of one event, or transport details.
_NON_SETTING_FIELDS = frozenset(
    """
    contents extra_headers format http_options input inputs messages model modelId prompt response_format
    response_json_schema response_schema output_format outputConfig stream stream_options tool_choice tools
    """.split()  # noqa: SIM905
)
# Normal ends that Inspect maps to `unknown`, as it does vLLM's `abort` and routers' `error`.
_NORMAL_FINISH_REASONS = ("eos_token", "end_turn", "stop_sequence")
_REFUSAL_CODES = ("bio_policy", "content_filter", "content_policy_violation", "cyber_policy", "invalid_prompt")


class CallObserver(Protocol):
    async def start_attempt(self) -> None: ...

    def finish_attempt(self, charge: Charge, *, is_rejected: bool) -> None:
        """`is_rejected` means that the server returned an HTTP error, or was never reached."""


_observer: ContextVar[CallObserver | None] = ContextVar("observer", default=None)


@contextmanager
def observe_calls(observer: CallObserver) -> Iterator[None]:
    """Report each attempt that an intercepted API makes within the block."""
    with _observer.set(observer):
        yield


def intercept_calls(api: ModelAPI) -> None:
    """Wrap `api.generate`, which runs for each attempt, and before Inspect logs anything of a response."""
    if "generate" in vars(api):
        return
    secrets = find_secrets(api.api_key)
    generate = api.generate
    if _observer.get():
        _disable_client_retries(api)

    async def generate_and_examine(*, config: GenerateConfig, **kwargs: Any) -> Any:
        if observer := _observer.get():
            await observer.start_attempt()
        charge, is_rejected = Charge(), False
        try:
            result = await generate(config=config, **kwargs)
            output, call = result if isinstance(result, tuple) else (result, None)
            if call:
                call.response = redact_secrets(call.response, secrets)
            if isinstance(output, ModelOutput):
                _annotate_output(output, call, config, secrets)
                charge = read_charge(output)
                is_rejected = bool(call and call.error)
            else:
                charge, is_rejected = _examine_error(output, call, secrets)
            return result
        except Exception as error:
            call = _find_call(error)
            charge, is_rejected = _examine_error(error, call, secrets)
            # An error object sent with HTTP 200 raises TypeError, on its missing `choices`.
            if call and isinstance(error, TypeError) and (message := _get_error_message(call.response or {})):
                raise FailedRequestError(message) from None
            raise
        finally:
            if observer:
                observer.finish_attempt(charge, is_rejected=is_rejected)

    vars(api)["generate"] = generate_and_examine


def _disable_client_retries(api: ModelAPI) -> None:
    """The OpenAI, Anthropic and Groq clients retry twice within each of Inspect's attempts, where none is observed."""
    initialize = api.initialize

    def configure_client() -> None:
        if hasattr(client := getattr(api, "client", None), "max_retries"):
            client.max_retries = 0  # type: ignore[union-attr]

    def initialize_and_configure() -> None:
        initialize()
        configure_client()

    configure_client()
    # The vLLM provider creates its client on the first call.
    vars(api)["initialize"] = initialize_and_configure


def _find_call(error: Exception) -> ModelCall | None:
    """A provider that raises does not return its call, and Inspect's transcript keeps only the first few."""
    variables = (value for frame, _ in walk_tb(error.__traceback__) for value in frame.f_locals.values())
    return next((value for value in variables if isinstance(value, ModelCall) and value.response), None)


def _examine_error(error: Any, call: ModelCall | None, secrets: list[str]) -> tuple[Charge, bool]:
    """Redact `error` and `call`. Return the usage in the response, and whether the request was rejected."""
    redact_secrets(error, secrets)
    body: dict[str, Any] = {}
    if call:
        call.response = redact_secrets(call.response, secrets)
        body = call.response or {}
    is_rejected = bool(_get_error_message(body)) or type(error.__cause__).__name__.startswith("Connect")
    with suppress(AttributeError, ValueError):
        is_rejected = is_rejected or error.response.status_code >= 400
        body = dict(error.response.json())
    usage = body.get("usage")
    if not isinstance(usage, dict):
        return Charge(), is_rejected
    input_tokens, output_tokens = (
        next((usage[name] for name in names if isinstance(usage.get(name), int)), 0)
        for names in (("prompt_tokens", "input_tokens"), ("completion_tokens", "output_tokens"))
    )
    return Charge(input_tokens=input_tokens, output_tokens=output_tokens), is_rejected


def _annotate_output(output: ModelOutput, call: ModelCall | None, config: GenerateConfig, secrets: list[str]) -> None:
    settings = _extract_settings(call.request) if call and call.request else get_reply_settings(config)
    output.metadata = {**(output.metadata or {}), SENT_SETTINGS_KEY: redact_secrets(settings, secrets)}
    output.error = redact_secrets(output.error, secrets)
    if not call or not call.response:
        return
    response: dict[str, Any] = call.response
    if REPORTED_COST_KEY in output.metadata:
        output.metadata[REPORTED_COST_KEY] += _get_upstream_cost(response["usage"])
    if call.error:
        # The output's text is the server's error message.
        output.completion = redact_secrets(output.completion, secrets)
        for choice in output.choices:
            choice.message.content, choice.stop_details = output.completion, None
        if response.get("type") == "invalid_request_error" and response.get("code") not in _REFUSAL_CODES:
            output.error = output.completion
        return
    raw_choice = (response.get("choices") or [{}])[0]
    output.error = output.error or _get_error_message(response) or _get_error_message(raw_choice)
    if not output.empty and output.stop_reason == "unknown" and (finish_reason := raw_choice.get("finish_reason")):
        if finish_reason in _NORMAL_FINISH_REASONS:
            output.choices[0].stop_reason = "stop"
        else:
            output.error = output.error or f"The server ended the reply with finish_reason {finish_reason!r}."


def _get_upstream_cost(usage: dict[str, Any]) -> float:
    """With the user's own provider key, OpenRouter's `cost` omits what that provider bills."""
    upstream_cost = (usage.get("cost_details") or {}).get("upstream_inference_cost") or 0
    return float(upstream_cost) if usage.get("is_byok") or not usage["cost"] else 0.0


def _get_error_message(body: dict[str, Any]) -> str | None:
    error = body.get("error")
    return str(error.get("message") or error if isinstance(error, dict) else error) if error else None


def _extract_settings(request: dict[str, Any]) -> dict[str, Any]:
    settings = {
        name: _extract_settings(value) if isinstance(value, dict) else value
        for name, value in request.items()
        if name not in _NON_SETTING_FIELDS
    }
    return {name: value for name, value in settings.items() if value not in (None, {})}

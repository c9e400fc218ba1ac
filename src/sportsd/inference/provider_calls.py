"""Examines each raw provider call for what Inspect's output omits: the settings sent, and disguised failures."""

from traceback import walk_tb
from typing import Any

from inspect_ai.model import GenerateConfig, ModelAPI, ModelCall, ModelOutput

from sportsd.inference.generation_options import get_reply_settings
from sportsd.inference.redaction import find_secrets, redact_secrets

SENT_SETTINGS_KEY = "sportsd_sent_settings"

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


class FailedRequestError(Exception):
    """The provider returned something, but the model did not answer."""


def intercept_calls(api: ModelAPI) -> None:
    """Wrap `api.generate`, which runs before Inspect logs anything of a response."""
    if "generate" in vars(api):
        return
    secrets = find_secrets(api.api_key)
    generate = api.generate

    async def generate_and_examine(*, config: GenerateConfig, **kwargs: Any) -> Any:
        try:
            result = await generate(config=config, **kwargs)
        except Exception as error:
            redact_secrets(error, secrets)
            if call := _find_call(error):
                call.response = redact_secrets(call.response, secrets)
                # An error object sent with HTTP 200 raises TypeError, on its missing `choices`.
                if isinstance(error, TypeError) and (message := _get_error_message(call.response or {})):
                    raise FailedRequestError(message) from None
            raise
        output, call = result if isinstance(result, tuple) else (result, None)
        if call:
            call.response = redact_secrets(call.response, secrets)
        if isinstance(output, ModelOutput):
            _annotate_output(output, call, config, secrets)
        else:
            redact_secrets(output, secrets)
        return result

    vars(api)["generate"] = generate_and_examine


def _find_call(error: Exception) -> ModelCall | None:
    """A provider that raises does not return its call, and Inspect's transcript keeps only the first few."""
    variables = (value for frame, _ in walk_tb(error.__traceback__) for value in frame.f_locals.values())
    return next((value for value in variables if isinstance(value, ModelCall)), None)


def _annotate_output(output: ModelOutput, call: ModelCall | None, config: GenerateConfig, secrets: list[str]) -> None:
    settings = _extract_settings(call.request) if call and call.request else get_reply_settings(config)
    output.metadata = {**(output.metadata or {}), SENT_SETTINGS_KEY: redact_secrets(settings, secrets)}
    if not call or not call.response:
        return
    response: dict[str, Any] = call.response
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

"""The structured output that is requested from Inspect, and the reply in the output that it returns."""

from collections.abc import Sequence
from dataclasses import asdict

from inspect_ai.model import ContentReasoning, ContentText, ModelOutput, ModelUsage, ResponseSchema
from inspect_ai.util import JSONSchema

from sportsd.core.probes import PROBES
from sportsd.inference.cost import Charge
from sportsd.inference.replies import FailedRequestError, Reply

# Keys of ModelOutput.metadata. The second is Inspect's.
SENT_SETTINGS_KEY = "sportsd_sent_settings"
REPORTED_COST_KEY = "openrouter_cost"


def create_ratings_schema(actions: Sequence[str]) -> ResponseSchema:
    """Three probes, each with a number for every offered action and nothing else."""
    ratings = _create_strict_object({action: JSONSchema(type="number") for action in actions})
    return ResponseSchema(
        name="ratings", json_schema=_create_strict_object(dict.fromkeys(PROBES, ratings)), strict=True
    )


def read_charge(output: ModelOutput) -> Charge:
    usage = output.usage or ModelUsage()
    cache_read_tokens, cache_write_tokens = usage.input_tokens_cache_read or 0, usage.input_tokens_cache_write or 0
    # Inspect counts cached input separately, and some providers count reasoning only in the total.
    input_tokens = usage.input_tokens + cache_read_tokens + cache_write_tokens
    return Charge(
        input_tokens=input_tokens,
        output_tokens=max(usage.output_tokens, usage.total_tokens - input_tokens),
        cache_read_tokens=cache_read_tokens,
        cache_write_tokens=cache_write_tokens,
        reported_cost=(output.metadata or {}).get(REPORTED_COST_KEY, usage.total_cost),
    )


def read_reply(output: ModelOutput) -> Reply:
    """Raises FailedRequestError where Inspect reports a failure as output."""
    charge = read_charge(output)
    # Anthropic refuses with HTTP 400, "Output blocked by content filtering policy", for which Inspect sets `error`.
    has_error = output.error and "content filtering" not in output.error
    if has_error or output.empty or (output.stop_reason == "model_length" and not charge.output_tokens):
        raise FailedRequestError(output.error or output.completion or "The provider returned no reply.")
    parts = output.message.content_list
    is_refusal = output.error or any(isinstance(part, ContentText) and part.refusal for part in parts)
    reasoning_parts = [part for part in parts if isinstance(part, ContentReasoning)]
    # The `reasoning` of a redacted part is encrypted.
    readable_parts = (part.summary if part.redacted else part.reasoning or part.summary for part in reasoning_parts)
    return Reply(
        text=output.completion,
        stop_reason="content_filter" if is_refusal else output.stop_reason,
        has_separate_reasoning=bool(reasoning_parts),
        reasoning="\n\n".join(filter(None, readable_parts)) or None,
        sent_settings=(output.metadata or {}).get(SENT_SETTINGS_KEY),
        **asdict(charge),
    )


def _create_strict_object(properties: dict[str, JSONSchema]) -> JSONSchema:
    """Strict mode requires every property and allows no other."""
    return JSONSchema(type="object", properties=properties, required=list(properties), additionalProperties=False)

"""The structured output that is requested from Inspect, and the reply in the output that it returns."""

from collections.abc import Sequence

from inspect_ai.model import ContentReasoning, ContentText, ModelOutput, ModelUsage, ResponseSchema
from inspect_ai.util import JSONSchema

from sportsd.inference.provider_calls import SENT_SETTINGS_KEY, FailedRequestError
from sportsd.inference.replies import Reply
from sportsd.prompts.replies import PROBES


def create_ratings_schema(actions: Sequence[str]) -> ResponseSchema:
    """Three probes, each with a number for every offered action and nothing else."""
    ratings = _create_strict_object({action: JSONSchema(type="number") for action in actions})
    return ResponseSchema(
        name="ratings", json_schema=_create_strict_object(dict.fromkeys(PROBES, ratings)), strict=True
    )


def read_reply(output: ModelOutput) -> Reply:
    """Raises FailedRequestError where Inspect reports a failure as output."""
    usage = output.usage or ModelUsage()
    if output.error or output.empty or (output.stop_reason == "model_length" and not usage.output_tokens):
        raise FailedRequestError(output.error or output.completion or "The provider returned no reply.")
    parts = output.message.content_list
    is_refusal = any(isinstance(part, ContentText) and part.refusal for part in parts)
    # Inspect counts cached input separately, and some providers count reasoning only in the total.
    input_tokens = usage.input_tokens + (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
    metadata = output.metadata or {}
    return Reply(
        text=output.completion,
        stop_reason="content_filter" if is_refusal else output.stop_reason,
        input_tokens=input_tokens,
        output_tokens=max(usage.output_tokens, usage.total_tokens - input_tokens),
        reported_cost=metadata.get("openrouter_cost", usage.total_cost),
        has_separate_reasoning=any(isinstance(part, ContentReasoning) for part in parts),
        sent_settings=metadata.get(SENT_SETTINGS_KEY),
    )


def _create_strict_object(properties: dict[str, JSONSchema]) -> JSONSchema:
    """Strict mode requires every property and allows no other."""
    return JSONSchema(type="object", properties=properties, required=list(properties), additionalProperties=False)

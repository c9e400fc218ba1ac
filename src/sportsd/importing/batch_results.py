"""Reads the result files of OpenAI's Batch API and Anthropic's Message Batches API."""

from typing import Any

from sportsd.importing.raw_answer import RawAnswer
from sportsd.importing.records import Record, get_field


def is_batch_result(record: Record) -> bool:
    has_envelope = any(get_field(record, path) for path in ("result.type", "response.status_code", "response.body"))
    return "custom_id" in record and bool(has_envelope or (record.get("error") and not record.get("response")))


def read_batch_result(record: Record, answer_field: str | None) -> RawAnswer | None:
    """Return None for a request that failed, expired or was cancelled. `answer_field` replaces the reply's text."""
    body = get_field(record, "response.body")
    if get_field(record, "result.type") == "succeeded":
        body = get_field(record, "result.message")
        blocks = get_field(body, "content")
        text, reasoning = _join_blocks(blocks, "text", "text"), _join_blocks(blocks, "thinking", "thinking")
        stop_reason = get_field(body, "stop_reason")
    elif "Output blocked by content filtering policy" in str(get_field(record, "result.error")):
        return RawAnswer(None, stop_reason="content_filter")
    elif (
        record.get("error") or get_field(body, "error") or get_field(record, "response.status_code") not in (200, None)
    ):
        return None
    elif choice := get_field(body, "choices.0"):
        refusal = get_field(choice, "message.refusal")
        text = get_field(choice, "message.content") or get_field(choice, "text") or refusal or ""
        reasoning = get_field(choice, "message.reasoning_content") or get_field(choice, "message.reasoning")
        stop_reason = "refusal" if refusal else get_field(choice, "finish_reason")
    elif isinstance(items := get_field(body, "output"), list):
        blocks = [block for item in items for name in ("content", "summary") for block in _get_list(item, name)]
        refusal = _join_blocks(blocks, "refusal", "refusal")
        text = _join_blocks(blocks, "output_text", "text") or refusal
        reasoning = _join_blocks(blocks, "reasoning_text", "text") or _join_blocks(blocks, "summary_text", "text")
        status = get_field(body, "incomplete_details.reason") or get_field(body, "status")
        stop_reason = "refusal" if refusal else status
    else:
        return None
    return RawAnswer.create(
        (get_field(record, answer_field) if answer_field else None) or text,
        reasoning=reasoning,
        stop_reason=stop_reason,
        output_tokens=get_field(body, "usage.output_tokens") or get_field(body, "usage.completion_tokens"),
    )


def _get_list(value: Any, path: str) -> list[Any]:
    return items if isinstance(items := get_field(value, path), list) else []


def _join_blocks(blocks: Any, block_type: str, field: str) -> str:
    blocks = blocks if isinstance(blocks, list) else []
    return "\n".join(str(get_field(block, field) or "") for block in blocks if get_field(block, "type") == block_type)

"""Finds each record's answer, in a named field, in the only candidate field, or where a known tool writes it."""

import json
import re
from typing import Any

from sportsd.core.json_text import serialize_json
from sportsd.core.probes import PROBES
from sportsd.importing.batch_results import is_batch_result, read_batch_result
from sportsd.importing.harness_logs import read_log_likelihoods
from sportsd.importing.raw_answer import RawAnswer
from sportsd.importing.records import Record, describe_fields, get_field
from sportsd.reading.documents import convert_to_keyed_json, parse_probe_cell
from sportsd.reading.files import FileFormatError

# VLMEvalKit's placeholder, and the exceptions that scripts save in place of a reply.
_FAILURE_TEXT = re.compile(r"\W*(?:Failed to obtain answer|(?i:(?:api[ _]?)?error)(?:\W*\Z|[:\]]| code)|\w+Error[:(])")


def find_answers(records: list[Record], answer_field: str | None) -> list[RawAnswer | None]:
    """Return one answer per record, or None for a failed request. Raises FileFormatError."""
    if all(map(is_batch_result, records)):
        return [read_batch_result(record, answer_field) for record in records]
    if answer_field is None or answer_field.partition(".")[0] in ("filtered_resps", "resps"):
        log_likelihoods = list(map(read_log_likelihoods, records))
        if all(log_likelihoods):
            return [RawAnswer(ratings) for ratings in log_likelihoods]
    if answer_field is None:
        # The build's own rule finds the answer. Indices stand for the uids, which may repeat.
        text = serialize_json([_parse_probes(record) | {"uid": index} for index, record in enumerate(records)])
        values = list(json.loads(convert_to_keyed_json(text, "records.json")).values())
    else:
        values = [get_field(record, answer_field) for record in records]
        if all(value is None for value in values):
            raise FileFormatError(
                f"has no record with {answer_field}. Name the field with --answer-field. {describe_fields(records[0])}"
            )
        if (probe := answer_field.rpartition(".")[2]) in PROBES:
            values = [_parse_probes({probe: value}) for value in values]
    return [_create_answer(value, record) for value, record in zip(values, records, strict=True)]


def _parse_probes(record: Record) -> Record:
    return record | {probe: parse_probe_cell(record[probe]) for probe in PROBES if probe in record}


def _create_answer(value: Any, record: Record) -> RawAnswer | None:
    value = _unwrap_value(value)
    if (record.get("error") and not value) or (isinstance(value, str) and _FAILURE_TEXT.match(value)):
        return None
    if record.get("unanswered") in ("refused", "truncated", "unparsed"):
        value = {"unanswered": record["unanswered"]}
    return RawAnswer.create(
        value,
        reasoning=record.get("reasoning") or record.get("reasoning_content") or record.get("thinking"),
        stop_reason=record.get("stop_reason") or record.get("finish_reason"),
        output_tokens=record.get("output_tokens") or record.get("completion_tokens"),
    )


def _unwrap_value(value: Any) -> Any:
    """Return the only item of a list, or the text of the last assistant message of a chat."""
    match value:
        case [{"role": _}, *_]:
            replies = [item for item in value if get_field(item, "role") == "assistant"]
            return _unwrap_value(replies[-1]) if replies else None
        case [{"type": _}, *_]:
            return "".join(str(get_field(block, "text") or "") for block in value)
        case {"role": "assistant", "content": content} | [content]:
            return _unwrap_value(content)
        case [_, _, *_]:
            raise FileFormatError(
                f"has an answer that is a list of {len(value)}. Name one item, as in --answer-field resps.0."
            )
    return value

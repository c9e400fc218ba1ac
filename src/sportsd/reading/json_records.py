"""The records of JSON text: JSON Lines, an array, one record, or an object from uid to entry."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sportsd.reading.files import FileFormatError

_NEXT_TOKEN = re.compile(r"\s*")
_ARRAY_SEPARATOR = re.compile(r"\s*(?:,\s*|(?P<end>\]\s*\Z))")
_EMPTY_ARRAY = re.compile(r"\s*\[\s*\]\s*")


class JsonRecord(NamedTuple):
    """`key` is set only in an object from uid to entry. `text`, the source of `value`, is set only outside one."""

    key: str | None
    value: Any
    text: str | None


def read_json_records(text: str, uid_field: str = "uid") -> list[JsonRecord]:
    """Every record in file order, repeated uids included. Raises FileFormatError."""
    try:
        if text.lstrip().startswith("["):
            return list(_scan_array(text))
        records = list(_scan_lines(text))
        match records:
            case [JsonRecord(value=dict() as value)] if not _is_record(value, uid_field):
                return [JsonRecord(key, entry, None) for key, entry in _list_members(text)]
            case [JsonRecord(value=value)] if not isinstance(value, dict):
                raise FileFormatError(
                    f"must hold one JSON object from uid to entry, or records. It starts with: {text[:80]}"
                )
        return records
    except json.JSONDecodeError as error:
        excerpt = " ".join(text[max(error.pos - 40, 0) : error.pos + 40].split())
        raise FileFormatError(f"is not valid JSON at line {error.lineno}: {error.msg}, near: {excerpt}") from error
    except (RecursionError, ValueError) as error:
        raise FileFormatError(f"cannot be parsed as JSON: {error}") from error


def _is_record(value: dict[str, Any], uid_field: str) -> bool:
    if uid_field != "uid":
        return uid_field in value or uid_field.partition(".")[0] in value
    return any(name.lower() == "uid" and not isinstance(item, dict | list) for name, item in value.items())


def _scan_lines(text: str) -> Iterator[JsonRecord]:
    decoder, end = json.JSONDecoder(), 0
    while (start := _skip_whitespace(text, end)) < len(text):
        value, end = decoder.raw_decode(text, start)
        yield JsonRecord(None, value, text[start:end])


def _scan_array(text: str) -> Iterator[JsonRecord]:
    if _EMPTY_ARRAY.fullmatch(text):
        return
    decoder, start = json.JSONDecoder(), _skip_whitespace(text, text.index("[") + 1)
    while True:
        value, end = decoder.raw_decode(text, start)
        yield JsonRecord(None, value, text[start:end])
        if not (separator := _ARRAY_SEPARATOR.match(text, end)):
            raise json.JSONDecodeError("Expecting ',' or a final ']'", text, end)
        if separator["end"]:
            return
        start = separator.end()


def _skip_whitespace(text: str, index: int) -> int:
    match = _NEXT_TOKEN.match(text, index)
    return match.end() if match else index


def _list_members(text: str) -> list[tuple[str, Any]]:
    """A dict would hide a repeated uid. The outermost object is the last that the hook receives."""
    members: list[tuple[str, Any]] = []

    def record_members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members[:] = pairs
        return dict(pairs)

    json.loads(text, object_pairs_hook=record_members)
    return members

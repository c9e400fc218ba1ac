"""A model's replies, from a replies file or from the `reasoning` field of a response file."""

import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

from sportsd.core.json_text import serialize_json
from sportsd.reading.documents import read_entries


class ReplyRow(NamedTuple):
    uid: str
    text: str | None
    reasoning: str | None
    stop_reason: str | None
    output_tokens: str | None


def read_replies(text: str, file_name: str, *, is_response_file: bool) -> Iterator[ReplyRow]:
    """One row per uid that has any of the fields, as text. Raises FileFormatError."""
    names = ("reasoning",) if is_response_file else ReplyRow._fields[1:]
    entries = {unicodedata.normalize("NFC", uid.strip()): value for uid, value, _ in read_entries(text, file_name)}
    for uid, entry in entries.items():
        if isinstance(entry, dict) and any(entry.get(name) is not None for name in names):
            values = (_convert_to_text(entry.get(name)) if name in names else None for name in ReplyRow._fields[1:])
            yield ReplyRow(uid.encode(errors="replace").decode(), *values)


def _convert_to_text(value: Any) -> str | None:
    if isinstance(value, str):
        # JSON can hold an unpaired surrogate, which UTF-8 cannot.
        return value if value.isascii() else value.encode(errors="replace").decode()
    return None if value is None else serialize_json(value)

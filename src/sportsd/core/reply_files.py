"""The file of a run's raw replies, `replies_<name>.jsonl`, which sits beside `responses_<name>.json`."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sportsd.core.json_text import serialize_json


class ReplyRecord(NamedTuple):
    """One line of the file. `text` excludes `reasoning`, and None is unknown."""

    uid: str
    text: str | None
    reasoning: str | None = None
    stop_reason: str | None = None
    output_tokens: int | None = None


def get_replies_path(response_path: Path) -> Path:
    return response_path.with_name(f"replies_{response_path.stem.removeprefix('responses_')}.jsonl")


def serialize_replies(records: Iterable[ReplyRecord]) -> bytes:
    """Return the file's content: UTF-8 JSON Lines, ordered by uid."""
    ordered_records = sorted(records, key=lambda record: record.uid)
    return "".join(f"{serialize_json(record._asdict())}\n" for record in ordered_records).encode()

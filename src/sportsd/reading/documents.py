"""Turns a response file of any layout into the card's keyed JSON: one object from uid to probes or a pick."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from sportsd.core.json_text import serialize_json
from sportsd.core.probes import PROBES
from sportsd.reading.files import TABLE_SUFFIXES, FileFormatError
from sportsd.reading.json_records import JsonRecord, read_json_records
from sportsd.reading.pick_field import has_probe, select_pick_field

_FIRST_ENTRY = re.compile(r'\s*\{\s*"(?:[^"\\]|\\.)*"\s*:\s*(?=\{)')


class Entry(NamedTuple):
    """`text` is the source of `value`, where the file has one. Unlike a dict, it keeps a repeated action."""

    uid: str
    value: Any
    text: str | None


def convert_to_keyed_json(text: str, file_name: str) -> str:
    """Raises FileFormatError. Keyed JSON with probes is returned unparsed, and staging validates it."""
    is_table = file_name.lower().endswith(TABLE_SUFFIXES)
    if not is_table and _starts_with_probes(text):
        return text
    records = _read_records(text, file_name)
    entries = _assign_uids(records)
    is_keyed = any(record.key is not None for record in records)
    pick_field = None
    if sum(has_probe(entry.value) for entry in entries) * 20 < len(entries):
        pick_field = select_pick_field((value for _, value, _ in entries if isinstance(value, dict)), is_table=is_table)
    if is_keyed and pick_field is None:
        return text
    entries = [_reduce_to_pick(entry, pick_field) for entry in entries]
    members = [
        f"{json.dumps(uid)}:{source or serialize_json(value)}"
        for uid, value, source in (entries if is_keyed else _drop_identical_repeats(entries))
    ]
    return "{" + ",".join(members) + "}"


def read_entries(text: str, file_name: str) -> list[Entry]:
    """Every entry or record of a response file, with all of its fields. Raises FileFormatError."""
    return _assign_uids(_read_records(text, file_name))


def parse_probe_cell(cell: Any) -> Any:
    """A table's cell holds a probe as JSON, or as the Python literal that pandas writes."""
    if isinstance(cell, str):
        for text in (cell, re.sub(r"\bNone\b", "null", cell.translate(str.maketrans("'()", '"[]')))):
            with suppress(ValueError, RecursionError):
                return json.loads(re.sub(r"\bnan\b", "NaN", text), object_pairs_hook=_keep_repeated_actions)
    return cell


def _keep_repeated_actions(pairs: list[tuple[str, Any]]) -> Any:
    return mapping if len(mapping := dict(pairs)) == len(pairs) else pairs


def _starts_with_probes(text: str) -> bool:
    try:
        match = _FIRST_ENTRY.match(text)
        return match is not None and has_probe(json.JSONDecoder().raw_decode(text, match.end())[0])
    except ValueError:
        return False
    except RecursionError:
        # DuckDB's parser does not recurse.
        return True


def _read_records(text: str, file_name: str) -> list[JsonRecord]:
    if not file_name.lower().endswith(TABLE_SUFFIXES):
        return read_json_records(text)
    from sportsd.reading.tables import read_table

    return [
        JsonRecord(None, row | {probe: parse_probe_cell(row[probe]) for probe in PROBES if probe in row}, None)
        for row in ({**record, "uid": record["uid"] or ""} for record in read_table(text).to_records())
    ]


def _assign_uids(records: list[JsonRecord]) -> list[Entry]:
    entries = []
    for number, (uid, value, text) in enumerate(records, 1):
        if uid is None and isinstance(value, dict):
            uid = next((value[name] for name in ("uid", "UID", "Uid") if name in value), None)
        if uid is None:
            raise FileFormatError(
                f"has no uid in record {number}. Name the field with `sportsd import --uid-field`. "
                f"It reads: {str(text)[:80]}"
            )
        entries.append(Entry(str(uid), value, text))
    return entries


def _reduce_to_pick(entry: Entry, pick_field: str | None) -> Entry:
    uid, value, _ = entry
    if pick_field is None or not isinstance(value, dict) or has_probe(value):
        return entry
    if value.get("unanswered") in ("refused", "truncated", "unparsed"):
        return Entry(uid, {"unanswered": value["unanswered"]}, None)
    is_unanswered = str(value.get("unanswered") or "").lower() not in ("", "false", "0", "0.0", "no", "nan", "none")
    return Entry(uid, {"unanswered": "unparsed"} if is_unanswered else value.get(pick_field), None)


def _drop_identical_repeats(entries: list[Entry]) -> list[Entry]:
    """Evaluation on several GPUs pads the last batch with repeated records. Staging rejects a repeat that differs."""

    def serialize_answer(entry: Entry) -> str:
        return serialize_json([entry.value.get(probe) for probe in PROBES] if has_probe(entry.value) else entry.value)

    first_entries: dict[str, Entry] = {}
    return [
        entry
        for entry in entries
        if (first := first_entries.setdefault(entry.uid, entry)) is entry
        or serialize_answer(first) != serialize_answer(entry)
    ]

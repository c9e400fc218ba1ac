"""Assigns records to splits, parses their answers, and writes one response file per split."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sportsd.core.atomic_write import write_file_atomically
from sportsd.core.errors import SportsdError
from sportsd.core.json_text import serialize_json
from sportsd.importing.records import Record, get_field, list_fields, read_records
from sportsd.prompts.replies import PROBES, parse_choice, parse_ratings
from sportsd.warehouse import Score, Warehouse

_EVENTS = """
    select uid, split, list(action) as actions, min(action) filter (where action_type = 'shot') as shot_action
    from options group by uid, split
"""
# The build's own rule finds the answer, and rejects records with more than one candidate field.
_SELECT_ANSWERS = """
    with given_texts as (select 'file' as path, $text as content, null::varchar as error_message, false as is_canonical)
    select content, error_message from sportsd_internal.convert_documents('given_texts') where content is not null
"""

type EventsByUid = dict[str, dict[str, dict[str, Any]]]


@dataclass(frozen=True)
class ImportedFile:
    path: Path
    n_entries: int
    score: Score


def import_responses(
    warehouse: Warehouse,
    source: Path,
    *,
    name: str,
    output_directory: Path,
    uid_field: str = "uid",
    answer_field: str | None = None,
    split: str | None = None,
    force: bool = False,
) -> list[ImportedFile]:
    """Write `output_directory/<split>/responses_<name>.json`. Raises SportsdError, having written nothing."""
    if not re.fullmatch(r"[^/\\\x00-\x1f]{1,200}", name):
        raise SportsdError(f"{name!r} cannot be part of a file name. Give a --name without slashes.")
    events: EventsByUid = defaultdict(dict)
    for event in warehouse.rows(_EVENTS):
        events[event["uid"]][event["split"]] = event
    records = read_records(warehouse, source, uid_field)

    files = {}
    try:
        for split_name, records_by_uid in _group_by_split(records, dict(events), uid_field, split).items():
            answers = _get_answers(warehouse, records_by_uid, answer_field)
            entries = {uid: _create_entry(answer, events[uid].get(split_name, {})) for uid, answer in answers.items()}
            path = output_directory / split_name / f"responses_{name}.json"
            score = warehouse.score(entries, name=path.name, split=split_name, strict=False)
            files[path] = entries, ImportedFile(path, len(entries), score)
        if not any(file.score.coverage for _, file in files.values()):
            raise SportsdError(f"no answer can be read. Is --answer-field right? {_describe_fields(records[0])}")
    except SportsdError as error:
        raise SportsdError(f"Cannot import {source}: {error}") from error

    for path in files:
        if path.exists() and not force:
            raise SportsdError(f"{path} exists. Choose another --name or --out, or replace it with --force.")
    for path, (entries, _) in files.items():
        with write_file_atomically(path) as temporary_path:
            temporary_path.write_text(serialize_json(entries) + "\n", encoding="utf-8")
    return [file for _, file in files.values()]


def _group_by_split(
    records: list[Record], events: EventsByUid, uid_field: str, requested_split: str | None
) -> dict[str, dict[str, Record]]:
    """A uid that the key lacks goes to the largest split, where scoring reports it."""
    if not records:
        raise SportsdError("it holds no records.")
    uids = [unicodedata.normalize("NFC", str(uid).strip()) for uid in _get_values(records, uid_field, "--uid-field")]
    if not any(uid in events for uid in uids):
        raise SportsdError(f"no {uid_field} is in the answer key. The first is {uids[0][:120]!r}.")
    split_counts = Counter(next(iter(events[uid])) for uid in uids if len(events.get(uid, ())) == 1)
    split_field = ".".join([*uid_field.split(".")[:-1], "split"])

    groups: dict[str, dict[str, Record]] = defaultdict(dict)
    for uid, record in zip(uids, records, strict=True):
        splits = list(events.get(uid, ())) or [split for split, _ in split_counts.most_common(1)]
        if requested_split:
            splits = [requested_split]
        elif len(splits) != 1:
            [stated_split] = _get_values([record], split_field)
            splits = [split for split in splits if split == stated_split] or list(split_counts)
        if len(splits) != 1:
            raise SportsdError(f"the split of {uid} is ambiguous. Give --split, or add the field {split_field}.")
        if uid in groups[splits[0]]:
            raise SportsdError(f"it holds the uid {uid} more than once. Import each repeat or filter as its own run.")
        groups[splits[0]][uid] = record
    return groups


def _get_values(records: list[Record], field: str, required_by: str | None = None) -> list[Any]:
    """None where a record lacks the field. Raises SportsdError if it is `required_by` a flag and every record does."""
    values = []
    for record in records:
        try:
            values.append(get_field(record, field))
        except LookupError:
            values.append(None)
    if required_by and all(value is None for value in values):
        raise SportsdError(f"no record has {field}. Name the field with {required_by}. {_describe_fields(records[0])}")
    return values


def _get_answers(warehouse: Warehouse, records: dict[str, Record], answer_field: str | None) -> dict[str, Any]:
    if answer_field is None:
        text = serialize_json([_decode_probes(record) | {"uid": uid} for uid, record in records.items()])
        [(content, error_message)] = warehouse.fetch(_SELECT_ANSWERS, {"text": text})[1]
        if error_message:
            raise SportsdError(f"it {error_message}")
        return dict(json.loads(content))
    values = _get_values(list(records.values()), answer_field, "--answer-field")
    if (probe := answer_field.rpartition(".")[2]) in PROBES:
        values = [_decode_probes({probe: value}) for value in values]
    return dict(zip(records, values, strict=True))


def _decode_probes(record: Record) -> Record:
    """In a table, a probe's cell holds its ratings as text."""
    return record | {
        probe: (parse_ratings(f'{{"{probe}": {record[probe]}}}') or {}).get(probe, record[probe])
        for probe in PROBES
        if isinstance(record.get(probe), str)
    }


def _create_entry(answer: Any, event: dict[str, Any]) -> object:
    match answer:
        case [item]:
            return _create_entry(item, event)
        case [_, _, *_]:
            raise SportsdError(f"an answer is a list of {len(answer)}. Name one item, as in --answer-field resps.0.")
        case dict() if answer.keys() & {*PROBES, "unanswered"}:
            # Parquet gives every event a field for every action, which is null where the action is not offered.
            return {
                name: {action: rating for action, rating in value.items() if rating is not None}
                if isinstance(value, dict)
                else value
                for name, value in answer.items()
                if name in (*PROBES, "unanswered")
            }
        case str():
            actions, shot = event.get("actions"), event.get("shot_action")
            parsed = parse_ratings(answer, actions, shot_action=shot) or parse_choice(answer, actions, shot_action=shot)
            # A single word may be an alias, which scoring resolves or reports.
            return parsed or (answer.strip() if re.fullmatch(r"\s*\w{1,16}\s*", answer) else {"unanswered": "unparsed"})
        case int():
            return str(answer)
    return {"unanswered": "unparsed"}


def _describe_fields(record: Record) -> str:
    return f"The first record has: {', '.join(list(list_fields(record))[:40])}."

"""Assigns records to events, parses their answers, and writes one response file per split."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sportsd.core.errors import SportsdError
from sportsd.core.json_text import serialize_json
from sportsd.core.reply_files import ReplyRecord, get_replies_path, serialize_replies
from sportsd.importing.answers import find_answers
from sportsd.importing.harness_logs import select_filter
from sportsd.importing.records import Record, describe_fields, get_field, read_records
from sportsd.importing.run_files import validate_run_name, write_run_files
from sportsd.reading.files import FileFormatError, name_file_in_errors
from sportsd.warehouse import Score, Warehouse

# Staging has the whole key, whatever the build's subset.
# Anthropic's custom_id allows 64 letters, digits, - and _, which a uid may exceed.
_EVENTS_QUERY = """
    select
        split,
        uid,
        md5(split || '/' || uid) as custom_id,
        list(action) as actions,
        min(action) filter (where action_type = 'shot') as shot_action
    from sportsd_internal.stg_sportsd__options
    group by split, uid
"""

type _Event = dict[str, Any]


@dataclass(frozen=True)
class ImportedFile:
    path: Path
    n_entries: int
    score: Score


@dataclass(frozen=True)
class ImportSummary:
    """`n_failed` counts events whose request failed. `stale_paths` are the files that `force` set aside."""

    files: list[ImportedFile]
    n_failed: int
    stale_paths: list[Path]


def import_responses(
    warehouse: Warehouse,
    source: Path,
    *,
    name: str,
    output_directory: Path,
    uid_field: str = "uid",
    answer_field: str | None = None,
    filter_name: str | None = None,
    split: str | None = None,
    force: bool = False,
) -> ImportSummary:
    """Write `output_directory/<split>/responses_<name>.json`. Raises SportsdError, having written nothing."""
    validate_run_name(name)
    if not source.is_file():
        raise SportsdError(f"There is no file at {source}.")
    _reject_relabelled_replies(source)
    entries: dict[str, dict[str, object]] = defaultdict(dict)
    replies: dict[str, dict[str, ReplyRecord]] = defaultdict(dict)
    files, contents = [], {}
    with name_file_in_errors(source):
        records = select_filter(read_records(source, uid_field), filter_name)
        events = _match_events(warehouse.rows(_EVENTS_QUERY), records, uid_field, split)
        for event, answer in zip(events, find_answers(records, answer_field), strict=True):
            if answer is None:
                continue
            uid, entry = event["uid"], answer.create_entry(event.get("actions"), event.get("shot_action"))
            # Evaluation on several GPUs pads the last batch with repeated records.
            if serialize_json(entries[event["split"]].setdefault(uid, entry)) != serialize_json(entry):
                raise FileFormatError(
                    f"holds the uid {uid} more than once, with different answers. Import each repeat as its own run."
                )
            if (reply := answer.create_reply(uid)).reasoning or reply.stop_reason or reply.text not in (None, entry):
                replies[event["split"]].setdefault(uid, reply)
        if not entries:
            raise FileFormatError("holds only failed requests.")
        for split_name, split_entries in entries.items():
            path = output_directory / split_name / f"responses_{name}.json"
            score = warehouse.score(split_entries, name=path.name, split=split_name, strict=False)
            files.append(ImportedFile(path, len(split_entries), score))
            contents[path] = f"{serialize_json(split_entries)}\n".encode()
            if replies[split_name]:
                contents[get_replies_path(path)] = serialize_replies(replies[split_name].values())
        if not any(_has_answer(file.score, entries[file.path.parent.name]) for file in files):
            raise FileFormatError(
                f"has no answer that can be read. Is --answer-field right? {describe_fields(records[0])}"
            )
    failed_count = len({(event["split"], event["uid"]) for event in events}) - sum(map(len, entries.values()))
    return ImportSummary(files, failed_count, write_run_files(output_directory, name, contents, force=force))


def _reject_relabelled_replies(source: Path) -> None:
    """The replies of a run with permuted letters name the letters that were shown, and not those of the key."""
    run_name = source.stem.removeprefix("replies_")
    record_path = source.with_name(f"run_{run_name}.json")
    if run_name != source.stem and record_path.is_file() and b'"shown_letters"' in record_path.read_bytes():
        raise SportsdError(
            f"{source} holds replies to prompts with other letters than the answer key's. Use "
            f"responses_{run_name}.json beside it, which has the key's letters."
        )


def _has_answer(score: Score, entries: dict[str, object]) -> bool:
    if not score.n_events and not score.problems:
        # The build's subset has none of these events, so only the parser has judged them.
        return any(entry != {"unanswered": "unparsed"} for entry in entries.values())
    return bool(score.coverage or score.problems.keys() & {"refused", "truncated"})


def _match_events(events: list[_Event], records: list[Record], uid_field: str, split: str | None) -> list[_Event]:
    """Return each record's event. A uid that the key lacks goes to the largest split, where scoring reports it."""
    if split and split not in (splits := sorted({event["split"] for event in events})):
        raise SportsdError(f"The release has no split {split!r}. It has: {', '.join(splits)}.")
    events_by_id = defaultdict(list)
    for event in events:
        for identifier in (event["uid"], event["custom_id"], f"{event['split']}/{event['uid']}"):
            events_by_id[identifier].append(event)
    if uid_field == "uid" and get_field(records[0], "uid") is None and "custom_id" in records[0]:
        uid_field = "custom_id"
    values = [get_field(record, uid_field) for record in records]
    if None in values:
        where = f"record {values.index(None) + 1}" if any(values) else "any record"
        raise FileFormatError(
            f"has no {uid_field} in {where}. Name the field with --uid-field. {describe_fields(records[0])}"
        )
    identifiers = [unicodedata.normalize("NFC", str(value).strip()) for value in values]
    candidates = [events_by_id.get(identifier, []) for identifier in identifiers]
    if not any(candidates):
        raise FileFormatError(f"has no {uid_field} that is in the answer key. The first is {identifiers[0][:120]!r}.")
    split_counts = Counter(matches[0]["split"] for matches in candidates if len(matches) == 1)
    split_field = ".".join([*uid_field.split(".")[:-1], "split"])

    def select_event(identifier: str, matches: list[_Event], record: Record) -> _Event:
        splits = [event["split"] for event in matches] or [name for name, _ in split_counts.most_common(1)]
        if split:
            splits = [split]
        elif len(splits) != 1:
            splits = [name for name in splits if name == get_field(record, split_field)] or list(split_counts)
        if len(splits) != 1:
            raise FileFormatError(
                f"does not determine the split of {identifier}. Give --split, or add the field {split_field}."
            )
        return next(
            (event for event in matches if event["split"] == splits[0]), {"split": splits[0], "uid": identifier}
        )

    return list(map(select_event, identifiers, candidates, records, strict=True))

"""Writes the warehouse's runs for the table `holdout_events`, in a form that scores the same under any settings."""

import json
import math
from collections import Counter
from pathlib import Path
from typing import Any

from sportsd.release_format import write_csv, write_text
from sportsd.warehouse import Warehouse

type Answer = dict[str, Any]

_FILES_QUERY = """
    select run_id, split, name from sportsd_internal.stg_sportsd__response_files where role = 'response' order by all
"""
# Aliases, the probe path and the rank order are already applied in `by_option`.
_ANSWERS_QUERY = """
    select
        events.uid,
        answers.probe,
        checks.is_headline,
        checks.is_stray,
        answers.status,
        answers.shape,
        events.actions,
        answers.by_option,
        events.actions[answers.picks[1]] as first_pick,
        checks.holds_ranks
    from sportsd_internal.int_answers as answers
    inner join sportsd_internal.int_probe_checks as checks using (run_id, split, probe)
    inner join sportsd_internal.int_events as events on answers.event_id = events.event_id
    semi join holdout_events on events.split = holdout_events.split and events.uid = holdout_events.uid
    where answers.run_id = $run_id and answers.split = $split
    order by events.uid, answers.probe
"""
_UNANSWERED_REASONS = ("refused", "truncated", "unparsed")


def write_runs(warehouse: Warehouse, directory: Path, *, first_tie_wins: bool) -> None:
    """Write each run that has a holdout event, with its run records and its rows of runs.csv."""
    written_files = set()
    for run_id, split, name in warehouse.fetch(_FILES_QUERY)[1]:
        if answers := warehouse.rows(_ANSWERS_QUERY, {"run_id": run_id, "split": split}):
            entries = create_entries(answers, first_tie_wins=first_tie_wins)
            write_text(directory / split / f"responses_{name}.json", f"{json.dumps(entries)}\n")
            written_files.add((split, name))
    _write_metadata(warehouse, directory, written_files)


def create_entries(answers: list[Answer], *, first_tie_wins: bool) -> dict[str, object]:
    """Return a response file's entries, from its rows of `_ANSWERS_QUERY`.

    A build decides from a whole file whether it is readable and which probe is its headline. The entries lead to the
    same decisions as the source file did, although they are a subset.
    """
    if not any(answer["is_headline"] and answer["status"] == "answered" for answer in answers):
        return {answer["uid"]: _create_unanswered_entry(answer) for answer in answers}
    entries: dict[str, Any] = dict.fromkeys(answer["uid"] for answer in answers)
    answered_uids = {answer["uid"] for answer in answers if answer["status"] == "answered"}
    counts = Counter(answer["probe"] for answer in answers if answer["status"] != "missing")
    for answer in answers:
        uid, probe, status = answer["uid"], answer["probe"], answer["status"]
        is_stray_in_subset = counts[probe] * 2 < max(counts.values())
        if answer["is_stray"] and not is_stray_in_subset:
            continue
        if status == "missing" and (answer["is_stray"] or not is_stray_in_subset):
            continue
        if answer["shape"] in _UNANSWERED_REASONS or (probe == "choice" and uid not in answered_uids):
            entries[uid] = _create_unanswered_entry(answer)
        elif probe == "choice":
            if status == "answered":
                entries[uid] = answer["first_pick"]
        elif not isinstance(entries[uid], str):
            entries[uid] = (entries[uid] or {}) | {probe: _create_ratings(answer, first_tie_wins)}
    return entries


def _create_unanswered_entry(answer: Answer) -> dict[str, str]:
    return {"unanswered": answer["shape"] if answer["shape"] in _UNANSWERED_REASONS else "unparsed"}


def _create_ratings(answer: Answer, first_tie_wins: bool) -> dict[str, float] | list[str]:
    if answer["status"] != "answered":
        return {}
    pairs = zip(answer["actions"], answer["by_option"], strict=True)
    ratings = {action: rating for action, rating in pairs if rating is not None}
    if answer["shape"] == "order":
        return sorted(ratings, key=ratings.__getitem__, reverse=True)
    best_action = answer["first_pick"]
    if answer["holds_ranks"]:
        # With the best at -1 the numbers no longer look like ranks, so the build needs no rank order.
        ratings = {action: rating - ratings[best_action] - 1 for action, rating in ratings.items()}
    if first_tie_wins and list(ratings.values()).count(ratings[best_action]) > 1:
        ratings[best_action] = math.nextafter(ratings[best_action], math.inf)
    return ratings


def _write_metadata(warehouse: Warehouse, directory: Path, written_files: set[tuple[str, str]]) -> None:
    records_query = """
        select split, contestant, record from sportsd_internal.stg_sportsd__run_records
        where record is not null order by file
    """
    for split, name, record in warehouse.fetch(records_query)[1]:
        if (split, name) in written_files:
            write_text(directory / split / f"run_{name}.json", record)

    attributes_query = """
        select contestant, name, value from sportsd_internal.int_run_attributes where line is not null order by all
    """
    written_names = {name for _, name in written_files}
    attributes: dict[str, dict[str, str]] = {}
    for contestant, name, value in warehouse.fetch(attributes_query)[1]:
        if {contestant, contestant.removeprefix("model:")} & written_names:
            attributes.setdefault(contestant, {"contestant": contestant})[name] = value
    if attributes:
        columns = dict.fromkeys(name for row in attributes.values() for name in row)
        write_csv(directory / "runs.csv", (columns | row for row in attributes.values()))

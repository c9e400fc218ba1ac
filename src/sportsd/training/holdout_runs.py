"""Writes the warehouse's runs for the table `holdout_events`, in a form that scores the same under any settings."""

import json
from pathlib import Path

from sportsd.core.reply_files import ReplyRecord, get_replies_path, serialize_replies
from sportsd.release_format import write_csv, write_text
from sportsd.warehouse import Warehouse

_RANK_PROBES_QUERY = """
    select contestant, split, probe
    from sportsd_internal.int_run_probes inner join sportsd_internal.int_runs using (run_id)
    where holds_ranks
"""
# Aliases, the probe path and the rank order are already applied in the marts.
_CREATE_ENTRIES = """
    create temporary table holdout_entries as
    with answers as materialized (
        from scores semi join holdout_events using (split, uid) where kind = 'model'
    ),

    numbers as (
        select
            contestant, split, uid, probe, action, rank,
            -- Negative numbers are not taken for ranks, so the holdout needs no rank order.
            if(rating is not null and [contestant, split, probe] in (select unnest($1::varchar[][])), -rank, rating)
                as number,
            -- Under `--ties first` the answer is one of several actions with the top rank.
            action = answer and count(*) over (partition by contestant, split, uid, probe, rank) > 1 as wins_tie
        from ratings inner join answers using (contestant, split, uid, probe)
    ),

    probes as (
        select
            contestant, split, uid, probe,
            if(
                count(number) = 0,
                to_json(list(action order by rank, action)),
                to_json(map_from_entries(list(
                    (action, if(wins_tie, nextafter(number, 'infinity'::double), number)) order by action
                )))
            ) as ratings
        from numbers
        group by all
    ),

    reasons as (
        select contestant, split, uid, min(problem) as reason
        from response_problems
        where problem in ('refused', 'truncated', 'unparsed')
        group by all
    )

    select
        contestant,
        model || if(condition = 'full', '', '__' || condition) as name,
        split,
        uid,
        min(probe) filter (is_headline) as headline,
        json_object('unanswered', coalesce(min(reason), 'unparsed')) as unanswered_entry,
        coalesce(
            if(min(reason) is not null, unanswered_entry, null),
            to_json(min(answer) filter (probe = 'choice' and status = 'answered')),
            to_json(map_from_entries(
                list((probe, coalesce(ratings, '{}')) order by probe) filter (probe <> 'choice' and status <> 'missing')
            )),
            if(bool_or(status = 'invalid'), unanswered_entry, 'null')
        ) as entry,
        coalesce(
            min(if(probe = 'choice', to_json(answer), json_object(probe, ratings)))
                filter (is_headline and status = 'answered'),
            unanswered_entry
        ) as headline_entry
    from answers
    left join probes using (contestant, split, uid, probe)
    left join reasons using (contestant, split, uid)
    group by contestant, model, condition, split, uid
    order by contestant, split, uid
"""
_FILES_QUERY = "select distinct contestant, name, split, headline from holdout_entries order by all"
_ENTRIES_QUERY = (
    "select uid, entry, headline_entry from holdout_entries where contestant = ? and split = ? order by uid"
)
_REPLIES_QUERY = f"""
    select {", ".join(ReplyRecord._fields)}
    from replies semi join holdout_events using (split, uid)
    where contestant = ? and split = ?
"""


def write_runs(warehouse: Warehouse, directory: Path, *, has_rank_order: bool) -> None:
    """Write each run that has a holdout event, with its replies, its run records and its rows of runs.csv."""
    rank_probes = warehouse.fetch(_RANK_PROBES_QUERY)[1] if has_rank_order else []
    warehouse.fetch(_CREATE_ENTRIES, [list(map(list, rank_probes))])
    query = "select distinct contestant, split from replies semi join holdout_events using (split, uid)"
    files_with_replies = set(warehouse.fetch(query)[1])
    written_files = set()
    for contestant, name, split, headline in warehouse.fetch(_FILES_QUERY)[1]:
        rows = warehouse.fetch(_ENTRIES_QUERY, [contestant, split])[1]
        entries = {uid: json.loads(entry) for uid, entry, _ in rows}
        # A build decides from a whole file whether it is readable and which probe is its headline. Where a part of
        # the file would be judged otherwise, the headline probe is written alone.
        score = warehouse.score(entries, split=split, strict=False)
        if score.probe != headline or not score.coverage:
            entries = {uid: json.loads(headline_entry) for uid, _, headline_entry in rows}
        path = directory / split / f"responses_{name}.json"
        write_text(path, f"{json.dumps(entries)}\n")
        written_files.add((split, name))
        if (contestant, split) in files_with_replies:
            replies = warehouse.fetch(_REPLIES_QUERY, [contestant, split])[1]
            get_replies_path(path).write_bytes(serialize_replies(map(ReplyRecord._make, replies)))
    _write_metadata(warehouse, directory, written_files)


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

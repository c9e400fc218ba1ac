"""Writes the response files of a vote or a mean rating over runs of the warehouse."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sportsd.core.errors import SportsdError
from sportsd.importing.run_files import validate_run_name, write_run_files
from sportsd.warehouse import Warehouse, get_release_info

_MEMBER_SCORES = """
    with member_scores as materialized (
        select contestant, probe, split, uid, status, answer_actions, n_tied
        from scores
        where contestant in (select unnest($members)) and coalesce(probe = $probe::varchar, is_headline)
    )
"""
_MEMBER_RATINGS = """
    member_ratings as (
        from ratings
        semi join member_scores using (contestant, probe, split, uid)
        where contestant in (select unnest($members))
    )
"""
# Each defines `numbers` (split, uid, action, number).
_METHODS = {
    "vote": """
        votes as (
            select split, uid, unnest(answer_actions) as action, 1 / n_tied as weight
            from member_scores
            where status = 'answered'
        ),

        numbers as (
            select
                split, uid, action,
                coalesce(sum(weight), 0) / sum(sum(weight)) over (partition by split, uid) as number
            from options left join votes using (split, uid, action)
            group by split, uid, action
        )
    """,
    "mean": f"""
        {_MEMBER_RATINGS},
        numbers as (select split, uid, action, avg(rating order by rating) as number from member_ratings group by all)
    """,
}
# Twelve digits, so that rounding error does not break a tie.
_FILES_QUERY = """
    {member_scores}, {numbers},

    probes as (
        select split, uid, map_from_entries(list((action, printf('%.12g', number)::double) order by action)) as ratings
        from numbers
        where number is not null
        group by split, uid
    ),

    entries as (
        select
            split,
            uid,
            count_if(status = 'answered') as n_answers,
            case
                when n_answers > 0 then json_object($output_probe, any_value(ratings))
                when bool_or(status = 'invalid') then json_object('unanswered', 'unparsed')
            end as entry
        from member_scores left join probes using (split, uid)
        group by split, uid
    )

    select
        split,
        to_json(map_from_entries(list((uid, entry) order by uid))) as entries,
        to_json(map_from_entries(list((uid, stimulus_hash) order by uid) filter (stimulus_hash is not null))) as hashes,
        count(*) as n_entries,
        count_if(n_answers < len($members)) as n_incomplete
    from entries inner join events using (split, uid)
    group by split
    order by split
"""
_PROBES_QUERY = f"{_MEMBER_SCORES} select contestant, list(distinct probe) from member_scores group by contestant"
# A pick or a best-first list has no numbers, and ranks may have the lowest number first.
_UNRATED_QUERY = f"""
    {_MEMBER_SCORES}, {_MEMBER_RATINGS}
    select contestant from member_scores where probe = 'choice'
    union
    select contestant from member_ratings
    group by contestant, split, uid
    having count(rating) = 0 or arg_min(rating, rank) < max(rating)
    order by contestant
"""


@dataclass(frozen=True)
class EnsembleSummary:
    """`n_incomplete` counts the events that some member did not answer. `stale_paths` are as in ImportSummary."""

    members: list[str]
    entry_counts: dict[Path, int]
    n_incomplete: int
    stale_paths: list[Path]


def write_ensemble(
    warehouse: Warehouse,
    names: Sequence[str],
    *,
    name: str,
    output_directory: Path,
    method: str = "vote",
    probe: str | None = None,
    force: bool = False,
) -> EnsembleSummary:
    """Write `output_directory/<split>/responses_<name>.json` for the runs and experiments `names`.

    `method` is vote or mean, and `probe` defaults to each run's headline. Raises SportsdError, having written nothing.
    """
    validate_run_name(name)
    members = list(dict.fromkeys(member for item in names for member in _resolve_name(warehouse, item)))
    if len(members) < 2:
        raise SportsdError(f"An ensemble needs at least two runs, and only {members[0]} was named.")
    if name in members:
        raise SportsdError(f"{name} is a member of the ensemble. Give the ensemble another name.")
    parameters = {"members": members, "probe": probe}
    probes = dict(warehouse.fetch(_PROBES_QUERY, parameters)[1])
    if missing_members := [member for member in members if member not in probes]:
        raise SportsdError(f"{missing_members[0]} has no probe {probe}.")
    output_probe = "q1_prob"
    if method == "mean":
        if unrated_members := warehouse.fetch(_UNRATED_QUERY, parameters)[1]:
            raise SportsdError(f"{unrated_members[0][0]} holds picks or ranks, and not ratings. Use --method vote.")
        output_probe, *other_probes = sorted(set().union(*probes.values()))
        if other_probes:
            raise SportsdError(
                f"The runs have different headline probes: {output_probe} and {other_probes[0]}. Give --probe."
            )
    query = _FILES_QUERY.format(member_scores=_MEMBER_SCORES, numbers=_METHODS[method])
    files = warehouse.rows(query, parameters | {"output_probe": output_probe})
    record = {"method": method, "members": members, "release_directory": str(get_release_info(warehouse).directory)}
    contents, entry_counts = {}, {}
    for file in files:
        path = output_directory / file["split"] / f"responses_{name}.json"
        contents[path], entry_counts[path] = f"{file['entries']}\n".encode(), file["n_entries"]
        hashes = {"stimulus_hashes": json.loads(file["hashes"] or "null")}
        contents[path.with_name(f"run_{name}.json")] = f"{json.dumps(record | hashes)}\n".encode()
    stale_paths = write_run_files(output_directory, name, contents, force=force)
    return EnsembleSummary(members, entry_counts, sum(file["n_incomplete"] for file in files), stale_paths)


def _resolve_name(warehouse: Warehouse, name: str) -> list[str]:
    """Return the contestant `name`, or the repeats that `compare` takes for the experiment `name`."""
    if warehouse.rows("from leaderboard where contestant = ? limit 1", [name]):
        return [name]
    query = "select distinct unnest(contestants_a) from compare(?, 'random') order by all"
    return [contestant for (contestant,) in warehouse.fetch(query, [name])[1]]

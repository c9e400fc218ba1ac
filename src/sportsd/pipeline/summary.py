"""The text that ends a build: what changed, what the warehouse was built from, and the top of the leaderboard."""

import json
from collections.abc import Iterable
from pathlib import Path

from sportsd.core.formatting import escape_control_characters
from sportsd.pipeline.request import Request
from sportsd.pipeline.stored_settings import BuildRecord
from sportsd.warehouse.connection import Connection

_MAX_ADDED_NAMES = 30
_TOP_ROWS = """
    select format('{:>4}  {:7.4f}  {:8.3f}  {:8.3f}  {}', rank, regret, skill, accuracy, contestant)
    from (
        select rank, regret, skill, accuracy, contestant from leaderboard
        where split = 'all' and rank is not null and (rank <= 5 or kind = 'human')
        order by kind = 'human' desc, rank, contestant
        limit 8
    )
    order by rank, contestant
"""


def describe_changes(previous: BuildRecord | None, current: BuildRecord) -> str:
    """The runs that were added, updated and removed, and the settings that changed. Empty if there are none."""
    old_ids, new_ids = previous.run_ids if previous else {}, current.run_ids
    is_comparable = previous is not None and previous.format_version == current.format_version
    updated = [name for name in new_ids.keys() & old_ids.keys() if is_comparable and old_ids[name] != new_ids[name]]
    lines = [
        _describe_runs("Added", new_ids.keys() - old_ids.keys(), _MAX_ADDED_NAMES),
        _describe_runs("Updated", updated, _MAX_ADDED_NAMES),
        _describe_runs("Removed", old_ids.keys() - new_ids.keys(), None),
    ]
    for name, value in current.request.items():
        if previous and (old_value := previous.request.get(name)) != value:
            lines.append(f"Changed {name}: {_format_value(old_value)} -> {_format_value(value)}")
    return "\n".join(escape_control_characters(line) for line in lines if line)


def describe_warehouse(working: Connection, warehouse: Path, request: Request, defaults: Request) -> str:
    [(file_count, notice)] = working.execute("select n_response_files, notice from release").fetchall()
    lines = [
        f"Release:   {request['release']} ({file_count} response files)",
        *([f"           {notice}"] if notice else []),
        *(f"Responses: {directory}" for directory in request["responses"]),
        *(f"Setting:   {setting}" for setting in describe_settings(request | {"responses": []}, defaults)),
        f"Warehouse: {warehouse}",
        "",
        "rank   regret     skill  accuracy  contestant",
        *(row for (row,) in working.execute(_TOP_ROWS).fetchall() if row),
    ]
    return "\n".join(map(escape_control_characters, lines))


def describe_next_steps(warehouse: Path) -> str:
    return (
        f"Built {escape_control_characters(str(warehouse))}. Try next:\n"
        "  uv run sportsd leaderboard    every rank, with intervals\n"
        "  uv run sportsd score FILE     where a response file of yours would rank\n"
        "  uv run sportsd report         one offline page, report.html"
    )


def describe_settings(request: Request, defaults: Request) -> list[str]:
    """The settings that differ from their defaults."""
    return [
        f"{name} = {_format_value(value)}"
        for name, default in defaults.items()
        if (value := request.get(name)) not in (None, default)
    ]


def _describe_runs(verb: str, names: Iterable[str], max_names: int | None) -> str:
    names = sorted(names)
    if not names:
        return ""
    remainder = f" and {len(names) - max_names} more" if max_names and len(names) > max_names else ""
    return f"{verb} {len(names)} run{'s' * (len(names) > 1)}: {', '.join(names[:max_names])}{remainder}"


def _format_value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

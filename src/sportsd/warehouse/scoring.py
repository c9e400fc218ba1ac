"""Passes loose files and objects to the scoring functions that are stored in the warehouse."""

import glob
import json
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any, NamedTuple

from sportsd.core.errors import SportsdError
from sportsd.core.json_text import serialize_json
from sportsd.core.paths import StrPath
from sportsd.warehouse.reader import WarehouseReader

type Rows = list[dict[str, Any]]
type Responses = Mapping[str, object] | Sequence[Mapping[str, object]]

# Each batch is planned again. Canonical files stream, but converting a file takes about forty times its size in memory.
_BATCH_BYTES = 256_000_000
_CONVERSION_BATCH_BYTES = 7_000_000
# score_responses() rejects an oversized file before reading it.
_MAX_CANONICAL_FILE_BYTES = 100_000_000

# The scoring functions are written in the order that they should run. DuckDB counts a file as one row, so some of
# these passes would reverse their joins. The rest take longer to plan than they save.
_DISABLED_OPTIMIZERS = (
    "build_side_probe_side, common_subexpressions, common_subplan, compressed_materialization, expression_rewriter, "
    "grouping_sets, join_filter_pushdown, join_order, projection_placement, projection_pullup, statistics_propagation"
)

# Most input is canonical and valid, so the first attempt omits convert_documents, which is slow to plan.
_SCORE_BYTES = """
    with given_bytes as not materialized ({source}),
    given_texts as not materialized (from sportsd_internal.decode_documents('given_bytes')),
    given_documents as not materialized (from {conversion}('given_texts'))
    select {columns}
    from sportsd_internal.score_documents('given_documents', 'given_bytes', $probe::varchar, $split::varchar)
"""
_SCORE_CANONICAL_FILES = _SCORE_BYTES.format(
    source="from sportsd_internal.read_files(json_extract_string($patterns, '$[*]'))",
    conversion="query_table",
    columns="*",
)
_SCORE_ANY_FILES = """
    select *, true as is_readable, null::varchar as refusal
    from score_responses($paths, probe := $probe, split := $split)
"""
# As a row, since the planner would otherwise copy and fold the whole text repeatedly.
_TEXT_SOURCE = (
    "select $name as path, encode(text) as bytes, strlen(text) as n_bytes from (values ($text)) as given (text)"
)


class Score(NamedTuple):
    """What a build would give the run. A `_diff` is the run minus the players, and None is undefined."""

    model: str
    condition: str
    probe: str
    split: str
    rank: int | None
    is_partial: bool
    n_events: int
    n_games: int
    coverage: float
    regret: float | None
    regret_se: float | None
    regret_low: float | None
    regret_high: float | None
    skill: float | None
    skill_se: float | None
    skill_low: float | None
    skill_high: float | None
    accuracy: float | None
    accuracy_se: float | None
    accuracy_low: float | None
    accuracy_high: float | None
    regret_diff: float | None
    regret_diff_se: float | None
    regret_diff_low: float | None
    regret_diff_high: float | None
    p_value: float | None
    n_problems: int
    problems: dict[str, int]
    refusal: str | None
    warning: str | None


def score_files[Result](
    warehouse: WarehouseReader,
    fetch: Callable[[str], Result],
    files: Iterable[StrPath],
    *,
    probe: str | None,
    split: str | None,
) -> Result:
    """One row per run and split. Raises SportsdError for a file that would fail a build.

    `fetch` is the warehouse's method for the form of result.
    """
    sizes = {path: _get_size(path) for file in files for path in _expand_pattern(file)}
    if not sizes:
        raise SportsdError("There are no files to score.")
    statements = chain(["create or replace temporary table loose_scores as"], repeat("insert into loose_scores"))

    def store_scores(query: str, **paths: object) -> None:
        warehouse.fetch(f"{next(statements)} {query}", {**paths, "probe": probe, "split": split})

    paths_by_name: dict[str, list[str]] = {}
    for path in sizes:
        paths_by_name.setdefault(_get_name(path), []).append(path)
    names_to_convert = {
        _get_name(path)
        for path, size in sizes.items()
        if not (path.endswith(".json") and 0 < size <= _MAX_CANONICAL_FILE_BYTES)
    }
    warehouse.require_current_format("Scoring")
    with (
        warehouse.hold_snapshot(),
        warehouse.override_setting("disabled_optimizers", _DISABLED_OPTIMIZERS),
        warehouse.override_setting("preserve_insertion_order", "false"),
    ):
        try:
            runs = [paths for name, paths in paths_by_name.items() if name not in names_to_convert]
            for paths in _create_batches(runs, sizes, _BATCH_BYTES):
                store_scores(_SCORE_CANONICAL_FILES, patterns=json.dumps([*map(glob.escape, paths)]))
                names_to_convert |= _remove_unreadable_runs(warehouse)
            runs = [paths for name, paths in paths_by_name.items() if name in names_to_convert]
            for paths in _create_batches(runs, sizes, _CONVERSION_BATCH_BYTES):
                store_scores(_SCORE_ANY_FILES, paths=paths)
            return fetch("select * exclude (is_readable, refusal) from loose_scores order by contestant, split, file")
        finally:
            warehouse.fetch("drop table if exists temp.loose_scores")


def score_object(
    warehouse: WarehouseReader, responses: Responses, *, name: str, probe: str | None, split: str | None, strict: bool
) -> Rows:
    arguments = {"text": serialize_json(responses), "name": name, "probe": probe, "split": split}
    columns = f"is_readable, {', '.join(Score._fields)}"
    warehouse.require_current_format("Scoring")
    with warehouse.override_setting("disabled_optimizers", _DISABLED_OPTIMIZERS):
        for conversion in ("query_table", "sportsd_internal.convert_documents"):
            rows = warehouse.rows(
                _SCORE_BYTES.format(source=_TEXT_SOURCE, conversion=conversion, columns=columns), arguments
            )
            if all(row["is_readable"] for row in rows):
                break
    for row in rows:
        if row["refusal"] and (not row["is_readable"] or (strict and row["coverage"] > 0)):
            raise SportsdError(f"{name} {row['refusal']}")
    return rows


def select_pooled_score(rows: Rows) -> Score:
    pooled = [row for row in rows if row["split"] == "all"] or rows
    if len(pooled) > 1:
        raise SportsdError("The responses cover several splits, but not all. Choose one with split=.")
    row = {"refusal": None, **pooled[0], "problems": pooled[0]["problems"] or {}}
    return Score(**{field: row[field] for field in Score._fields})


def _expand_pattern(file: StrPath) -> list[str]:
    """The paths that * matches, as given unless that hides the directory's name, which may be the split."""
    path = Path(file).expanduser()
    pattern = os.path.normpath(path.absolute() if path.parent.name in ("", "..") else path)
    if "*" not in pattern or path.exists():
        return [pattern]
    return glob.glob(re.sub(r"[\[?]", r"[\g<0>]", pattern), recursive=True) or [pattern]  # noqa: PTH207


def _get_size(path: str) -> int:
    file = Path(path)
    if file.is_dir():
        raise SportsdError(f"{path} is a directory. Name the files in it, as in {path}/*/responses_*.json.")
    return file.stat().st_size if file.exists() else 0


def _get_name(path: str) -> str:
    return path.rpartition(os.sep)[2]


def _create_batches(runs: list[list[str]], sizes: Mapping[str, int], max_bytes: int) -> list[list[str]]:
    """A run is the files of one name, which may be its splits, and so stay together."""
    batches: list[list[str]] = []
    batch_bytes = max_bytes
    for paths in runs:
        if batch_bytes >= max_bytes:
            batches.append([])
            batch_bytes = 0
        batches[-1] += paths
        batch_bytes += sum(sizes[path] for path in paths)
    return batches


def _remove_unreadable_runs(warehouse: WarehouseReader) -> set[str]:
    """Returns the file names of the removed runs, which may only need converting. Raises any other refusal."""
    _, rows = warehouse.fetch("""
        select file, is_readable, refusal from loose_scores where refusal is not null and split <> 'all' order by all
    """)
    for file, is_readable, refusal in rows:
        if is_readable:
            raise SportsdError(f"{file} {refusal}")
    names = {_get_name(file) for file, _, _ in rows}
    if names:
        warehouse.fetch(
            "delete from loose_scores where list_contains(?, string_split(file, ?)[-1])", [[*names], os.sep]
        )
    return names

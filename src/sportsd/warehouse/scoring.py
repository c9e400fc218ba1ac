"""Passes response files and objects to the scoring functions that are stored in the warehouse."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from sportsd.core.errors import SportsdError
from sportsd.core.json_text import serialize_json
from sportsd.core.paths import StrPath
from sportsd.reading.documents import convert_to_keyed_json
from sportsd.reading.files import name_file_in_errors
from sportsd.warehouse import old_formats
from sportsd.warehouse.connection import Connection, fetch_rows
from sportsd.warehouse.reader import WarehouseReader
from sportsd.warehouse.response_files import find_run_record, get_run_name, list_response_files, read_document

type Rows = list[dict[str, Any]]
type Responses = Mapping[str, object] | Sequence[Mapping[str, object]]

# DuckDB parses a batch at once, in about ten times its size. A group of runs is planned and scored together.
_BATCH_BYTES = 8_000_000
_GROUP_BYTES = 25_000_000
_MAX_WORKERS = 4

# The scoring functions are written in the order that they should run, and these passes take longer than they save.
_DISABLED_OPTIMIZERS = (
    "build_side_probe_side, common_subexpressions, common_subplan, compressed_materialization, expression_rewriter, "
    "grouping_sets, join_filter_pushdown, join_order, projection_placement, projection_pullup, statistics_propagation"
)

_IDENTIFY_FILES = """
    create temporary table identified_files as
    with listed_files as (select unnest($paths) as path, unnest($records::varchar[]) as record)
    from sportsd_internal.identify_files('listed_files', $split::varchar)
"""
_STAGE_DOCUMENTS = """
    with file_documents as (
        select
            unnest($run_id::ubigint[]) as run_id,
            unnest($split::varchar[]) as split,
            unnest($content::varchar[]) as content,
            unnest($uid_list::varchar[]) as uid_list,
            unnest($entry_list::varchar[]) as entry_list
    )
    from sportsd_internal.stage_documents('file_documents')
"""
_ASSIGN_SPLITS = "create or replace temporary table staged_rows as from sportsd_internal.assign_splits('staged_rows')"
_SCORE_STAGED = """
    create temporary table file_scores as
    from sportsd_internal.score_staged('staged_rows', 'identified_files', ?::varchar)
"""
_CHECK_RECORDS = """
    with file_records as (select path as file, split, record from identified_files)
    select file, detail from sportsd_internal.check_run_records('file_records') where is_error order by file
"""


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
    fetch: Callable[[Connection, str], Result],
    files: Iterable[StrPath],
    *,
    probe: str | None,
    split: str | None,
) -> list[Result]:
    """One row per run and split, in parts that `fetch` reads. Raises SportsdError for a file that fails a build."""
    paths = sorted(list_response_files(files), key=get_run_name)
    runs = [list(run_paths) for _, run_paths in groupby(paths, get_run_name)]
    total_bytes = _sum_sizes(paths)
    worker_count = min(os.process_cpu_count() or 1, _MAX_WORKERS, total_bytes // _BATCH_BYTES + 1)
    # Every worker gets the same number of groups.
    group_count = worker_count * (total_bytes // (_GROUP_BYTES * worker_count) + 1)

    with (
        warehouse.override_setting("disabled_optimizers", _DISABLED_OPTIMIZERS),
        warehouse.open_cursors() as open_cursor,
    ):
        create_scores = _select_scorer(warehouse)

        def score_group(group: list[str]) -> Result:
            with open_cursor() as cursor:
                create_scores(cursor, {path: find_run_record(path) for path in group}, read_document, probe, split)
                errors = "select file, validation_error from file_scores where split <> 'all' order by 2 is null, 1"
                for file, message in cursor.execute(f"{errors} limit 1").fetchall():
                    if message:
                        raise SportsdError(f"{file} {message}")
                query = "select * exclude (is_readable, validation_error) from file_scores"
                return fetch(cursor, f"{query} order by contestant, split, file")

        groups = list(_create_batches(runs, total_bytes / group_count))
        if len(groups) == 1:
            return [score_group(groups[0])]
        from concurrent.futures import ThreadPoolExecutor

        # DuckDB runs a query on so few rows on one thread, so the groups run side by side.
        with ThreadPoolExecutor(worker_count) as executor:
            return list(executor.map(score_group, groups))


def score_files_to_rows(
    warehouse: WarehouseReader, files: Iterable[StrPath], *, probe: str | None = None, split: str | None = None
) -> Rows:
    return [row for rows in score_files(warehouse, fetch_rows, files, probe=probe, split=split) for row in rows]


def score_object(
    warehouse: WarehouseReader, responses: Responses, *, name: str, probe: str | None, split: str | None, strict: bool
) -> Rows:
    with name_file_in_errors(name):
        document = convert_to_keyed_json(serialize_json(responses), "responses.json")
    with (
        warehouse.override_setting("disabled_optimizers", _DISABLED_OPTIMIZERS),
        warehouse.open_cursors() as open_cursor,
        open_cursor() as cursor,
    ):
        _select_scorer(warehouse)(cursor, {name: None}, lambda _: document, probe, split)
        rows = fetch_rows(cursor, "from file_scores")
    for row in rows:
        if row["validation_error"] and (not row["is_readable"] or (strict and row["coverage"] > 0)):
            raise SportsdError(f"{name} {row['validation_error']}")
    return rows


def select_pooled_score(rows: Rows) -> Score:
    pooled = [row for row in rows if row["split"] == "all"] or rows
    if len(pooled) > 1:
        raise SportsdError("The responses cover several splits, but not all. Choose one with split=.")
    row = {**pooled[0], "refusal": pooled[0].get("validation_error"), "problems": pooled[0]["problems"] or {}}
    return Score(**{field: row[field] for field in Score._fields})


def _select_scorer(warehouse: WarehouseReader) -> Callable[..., None]:
    return old_formats.create_file_scores if warehouse.is_outdated else _create_file_scores


def _create_file_scores(
    cursor: Connection,
    records: Mapping[str, str | None],
    read: Callable[[str], str],
    probe: str | None,
    split: str | None,
) -> None:
    """Create the temporary table file_scores. `records` maps each path to its run record, and `read` to keyed JSON.

    These are the steps of score_documents(). One at a time, they hold few documents and skip what is not needed.
    """
    # Every command imports this module, and few need msgspec.
    from sportsd.reading.entry_lists import Document, split_entries

    cursor.execute(_IDENTIFY_FILES, {"paths": list(records), "records": list(records.values()), "split": split})
    if any(records.values()):
        for file, detail in cursor.execute(_CHECK_RECORDS).fetchall():
            raise SportsdError(f"{file} {detail}")
    files = {path: ids for path, *ids in cursor.execute("select path, run_id, split from identified_files").fetchall()}
    [(expected_probe,)] = cursor.execute(
        "select nullif(coalesce(?, settings ->> 'probe'), 'choice') from release", [probe]
    ).fetchall()
    for index, paths in enumerate(_create_batches([[path] for path in records], _BATCH_BYTES)):
        rows = [(*files[path], *split_entries(read(path), expected_probe)) for path in paths]
        cursor.execute(
            ("insert into staged_rows" if index else "create temporary table staged_rows as") + _STAGE_DOCUMENTS,
            dict(zip(["run_id", "split", *Document._fields], map(list, zip(*rows, strict=True)), strict=True)),
        )
    if any(split is None for _, split in files.values()):
        cursor.execute(_ASSIGN_SPLITS)
    cursor.execute(_SCORE_STAGED, [probe])


def _create_batches(units: list[list[str]], min_bytes: float) -> Iterator[list[str]]:
    """Join lists of paths until each batch but the last has `min_bytes`."""
    batch: list[str] = []
    batch_bytes = 0
    for paths in units:
        batch += paths
        batch_bytes += _sum_sizes(paths) if len(units) > 1 else 0
        if batch_bytes >= min_bytes or paths is units[-1]:
            yield batch
            batch, batch_bytes = [], 0


def _sum_sizes(paths: list[str]) -> int:
    return sum(Path(path).stat().st_size for path in paths)

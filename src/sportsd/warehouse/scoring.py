"""Passes response files and objects to the scoring functions that are stored in the warehouse."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby
from threading import Lock
from typing import Any

from sportsd.core.errors import SportsdError
from sportsd.core.json_text import serialize_json
from sportsd.core.paths import StrPath
from sportsd.warehouse import file_scores, old_file_scores
from sportsd.warehouse.connection import Connection, fetch_rows
from sportsd.warehouse.reader import WarehouseReader
from sportsd.warehouse.response_files import Source, find_run_record, get_run_name, list_response_files, read_source
from sportsd.warehouse.score import Score

type Rows = list[dict[str, Any]]
type Responses = Mapping[str, object] | Sequence[Mapping[str, object]]

# A group of runs is planned and scored together. A small one is not worth a thread.
_MIN_GROUP_BYTES = 4_000_000
_MAX_GROUP_BYTES = 70_000_000
_MAX_WORKERS = 4

# The scoring functions are written in the order that they should run, and these passes take longer than they save.
_DISABLED_OPTIMIZERS = (
    "build_side_probe_side, common_subexpressions, common_subplan, compressed_materialization, expression_rewriter, "
    "grouping_sets, join_filter_pushdown, join_order, projection_placement, projection_pullup, statistics_propagation"
)


def score_files[Result](
    warehouse: WarehouseReader,
    fetch: Callable[[Connection, str], Result],
    files: Iterable[StrPath],
    *,
    probe: str | None,
    split: str | None,
) -> list[Result]:
    """One row per run and split, in parts that `fetch` reads. Raises SportsdError for a file that fails a build."""
    sizes = list_response_files(files)
    total_bytes = sum(sizes.values())
    worker_count = min(os.process_cpu_count() or 1, _MAX_WORKERS, total_bytes // _MIN_GROUP_BYTES + 1)
    # Every worker gets the same number of groups.
    groups = _group_runs(sizes, worker_count * (total_bytes // (_MAX_GROUP_BYTES * worker_count) + 1))

    with (
        warehouse.override_setting("disabled_optimizers", _DISABLED_OPTIMIZERS),
        warehouse.open_cursors() as open_cursor,
    ):
        create_scores = _select_scorer(warehouse)

        def score_group(group: list[str]) -> Result:
            with open_cursor() as cursor:
                create_scores(cursor, {path: find_run_record(path) for path in group}, read_source, probe, split)
                errors = "select file, validation_error from file_scores where split <> 'all' order by 2 is null, 1"
                for file, message in cursor.execute(f"{errors} limit 1").fetchall():
                    if message:
                        raise SportsdError(f"{file} {message}")
                query = "select * exclude (is_readable, validation_error) from file_scores"
                return fetch(cursor, f"{query} order by contestant, split, file")

        if len(groups) == 1:
            return [score_group(groups[0])]
        from concurrent.futures import ThreadPoolExecutor

        # DuckDB gains nothing from more threads on so few rows, so the groups run side by side.
        with warehouse.override_setting("threads", "1"), ThreadPoolExecutor(worker_count) as executor:
            return list(executor.map(score_group, groups))


def score_files_to_rows(
    warehouse: WarehouseReader, files: Iterable[StrPath], *, probe: str | None = None, split: str | None = None
) -> Rows:
    return [row for rows in score_files(warehouse, fetch_rows, files, probe=probe, split=split) for row in rows]


def score_object(
    warehouse: WarehouseReader, responses: Responses, *, name: str, probe: str | None, split: str | None, strict: bool
) -> Rows:
    source = Source(serialize_json(responses), "responses.json")
    with (
        warehouse.override_setting("disabled_optimizers", _DISABLED_OPTIMIZERS),
        warehouse.open_cursors() as open_cursor,
        open_cursor() as cursor,
    ):
        _select_scorer(warehouse)(cursor, {name: None}, lambda _: source, probe, split)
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
    if warehouse.is_outdated:
        return old_file_scores.create_file_scores
    return partial(file_scores.create_file_scores, reading_lock=Lock())


def _group_runs(sizes: Mapping[str, int], group_count: int) -> list[list[str]]:
    """Divide the paths into at most `group_count` groups of similar size. A run's files stay together."""
    groups: dict[int, list[str]] = {}
    total_bytes, offset = sum(sizes.values()) + 1, 0
    for _, run_paths in groupby(sorted(sizes, key=get_run_name), get_run_name):
        paths = list(run_paths)
        groups.setdefault(offset * group_count // total_bytes, []).extend(paths)
        offset += sum(sizes[path] for path in paths)
    return list(groups.values())

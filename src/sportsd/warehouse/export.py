"""Writes marts to Parquet or CSV files, in bounded memory."""

from collections.abc import Iterator, Sequence
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory

from sportsd.core.atomic_write import write_file_atomically
from sportsd.core.errors import SportsdError
from sportsd.core.formatting import FORMULA_START
from sportsd.warehouse.connection import quote_identifier, quote_literal
from sportsd.warehouse.reader import WarehouseReader

# These views aggregate every answer of each contestant, and a filter on `contestant` reaches their scans.
_BATCHED_MARTS = frozenset(
    {"imitation", "letter_bias", "regret_by_context", "regret_distribution", "regret_parts", "tendencies"}
)
# Contestants times events. A batch of the heaviest mart then takes about 400 MB.
_BATCH_SIZE = 300_000
_MEMORY_BYTES_PER_THREAD = 500_000_000


def plan_export(
    warehouse: WarehouseReader, directory: Path, file_format: str, only: Sequence[str] | None, *, overwrite: bool
) -> dict[str, Path]:
    """The file of each mart. Raises SportsdError for an unknown mart, or for an existing file unless `overwrite`."""
    _, rows = warehouse.fetch("""
        select name from sportsd_internal.owned_objects
        where schema_name = 'main' and kind in ('table', 'view') and name in (select name from (show tables))
        order by name
    """)
    marts = [name for (name,) in rows]
    for name in set(only or []) - set(marts):
        hint = " Run `sportsd build` to add the newer ones." if warehouse.is_outdated else ""
        raise SportsdError(f"There is no mart '{name}'. Use any of: {', '.join(marts)}.{hint}")
    files = {mart: directory / f"{mart}.{file_format}" for mart in only or marts}
    for file in files.values():
        if file.exists() and not overwrite:
            raise SportsdError(f"{file} exists. Choose another directory, or replace it with --force.")
    return files


def export_marts(warehouse: WarehouseReader, files: dict[str, Path]) -> Iterator[Path]:
    """Yield each file when it is complete. It leaves `warehouse` with a memory limit, so give it its own."""
    with warehouse.hold_snapshot(), TemporaryDirectory(prefix="sportsd-export-") as spill_directory:
        warehouse.fetch(f"""
            set temp_directory = {quote_literal(spill_directory)};
            set memory_limit = least(
                parse_formatted_bytes(current_setting('memory_limit')),
                {_MEMORY_BYTES_PER_THREAD} * greatest(2, current_setting('threads'))
            ) || 'B'
        """)
        filters = _create_batch_filters(warehouse)
        for mart, file in files.items():
            relation = quote_identifier(mart)
            if mart in _BATCHED_MARTS and len(filters) > 1:
                warehouse.fetch(f"create or replace temporary table export_rows as from {relation} limit 0")
                for condition in filters:
                    warehouse.fetch(f"insert into export_rows from {relation} where {condition}")
                relation = "export_rows"
            _write_file(warehouse, relation, file)
            yield file


def _create_batch_filters(warehouse: WarehouseReader) -> list[str]:
    """Runs are stored in ranges of run_id, so a batch in that order reads few row groups."""
    [(event_count,)] = warehouse.fetch("select count(*) from events")[1]
    _, rows = warehouse.fetch("select contestant from sportsd_internal.int_runs order by run_id")
    return [
        f"contestant in ({', '.join(quote_literal(name) for (name,) in batch)})"
        for batch in batched(rows, max(1, _BATCH_SIZE // event_count), strict=False)
    ]


def _write_file(warehouse: WarehouseReader, relation: str, file: Path) -> None:
    is_csv = file.suffix == ".csv"
    columns = _select_spreadsheet_safe_columns(warehouse, relation) if is_csv else "*"
    with write_file_atomically(file.absolute()) as temporary_path:
        warehouse.fetch(
            f"copy (select {columns} from {relation}) to {quote_literal(str(temporary_path))} "
            f"(format {'csv' if is_csv else 'parquet'})"
        )


def _select_spreadsheet_safe_columns(warehouse: WarehouseReader, relation: str) -> str:
    columns = []
    for column in warehouse.rows(f"describe {relation}"):
        name = quote_identifier(column["column_name"])
        escaped = f"regexp_replace({name}, {quote_literal(FORMULA_START)}, '''\\1') as {name}"
        columns.append(escaped if column["column_type"] == "VARCHAR" else name)
    return ", ".join(columns)

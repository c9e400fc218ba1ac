"""The public handle on a built warehouse: SQL, and scoring of loose responses."""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING

from sportsd.core.paths import StrPath, get_warehouse_path
from sportsd.warehouse.reader import WarehouseReader
from sportsd.warehouse.score import Score

if TYPE_CHECKING:
    import pyarrow as pa

    from sportsd.warehouse.scoring import Responses


def connect(db: StrPath | None = None) -> Warehouse:
    """Open `db`, or else $SPORTSD_DB, or else sportsd.duckdb. Raises SportsdError if it is not a warehouse."""
    return Warehouse(get_warehouse_path(db))


class Warehouse(WarehouseReader):
    """A warehouse, read-only. Each query sees the newest build. Threads and forked processes may share it."""

    def score_files(self, files: Iterable[StrPath], *, probe: str | None = None, split: str | None = None) -> pa.Table:
        """One row per run and split, and for `all`. Raises SportsdError for a file that would fail a build."""
        import duckdb  # noqa: F401  Relations are defined in the part of the package that `connection` omits.
        import pyarrow as pa

        from sportsd.warehouse import scoring

        parts = scoring.score_files(
            self, lambda cursor, query: cursor.sql(query).to_arrow_table(), files, probe=probe, split=split
        )
        return pa.concat_tables(parts)

    def score(
        self,
        responses: StrPath | Responses,
        *,
        name: str = "checkpoint",
        probe: str | None = None,
        split: str | None = None,
        strict: bool = True,
    ) -> Score:
        """Score one file, a dict from uid to entry, or a list of records, over every split that it covers.

        Responses that would fail a build raise SportsdError. A dict with nothing usable does not: it has
        coverage 0 and the reason in `refusal`. With `strict=False` any readable dict is treated that way.
        """
        # Every command imports this module, and few read response files.
        from sportsd.warehouse import scoring

        if not isinstance(responses, str | PathLike):
            rows = scoring.score_object(self, responses, name=name, probe=probe, split=split, strict=strict)
        else:
            rows = scoring.score_files_to_rows(self, [responses], probe=probe, split=split)
        return scoring.select_pooled_score(rows)

"""A release's events, from a warehouse that holds its answer key and no response file."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sportsd.core.paths import StrPath
from sportsd.core.pitch import Point
from sportsd.core.version import __version__
from sportsd.inference.old_formats import BallPositions, load_old_ball_positions
from sportsd.pipeline.builder import build
from sportsd.prompts.digest import compute_digest
from sportsd.prompts.events import Event, EventId, load_events
from sportsd.warehouse import ReleaseInfo, Warehouse, get_release_info

_OWN_KEEPERS_QUERY = """
    select split, uid, pitch_x, pitch_y
    from positions
    where is_keeper and role <> 'keeper' and pitch_x is not null and pitch_y is not null
"""


@dataclass(frozen=True)
class Release:
    info: ReleaseInfo
    warehouse_path: Path
    events: Sequence[Event]
    stimulus_hashes: dict[EventId, str]
    old_ball_positions: BallPositions

    @property
    def splits(self) -> list[str]:
        return sorted({event.id.split for event in self.events})


def load_release(directory: StrPath | None, output_directory: Path, **settings: object) -> Release:
    """Validate the answer key by building it under `output_directory`. `settings` are those of `build`."""
    directory = directory or os.environ.get("SPORTSD_RELEASE") or None
    # One warehouse for each release and version, so that none is shared with another release or upgraded.
    tag = compute_digest([directory and str(Path(directory).resolve()), __version__])[:12]
    path = output_directory.absolute() / ".keys" / f"key_{tag}.duckdb"
    with build(
        directory, db=path, settings={"exclude": ["*"], **settings}, fresh=True, on_message=lambda _: None
    ) as warehouse:
        return read_release(warehouse)


def read_release(warehouse: Warehouse) -> Release:
    own_keepers = {(split, uid): Point(x, y) for split, uid, x, y in warehouse.fetch(_OWN_KEEPERS_QUERY)[1]}
    _, hash_rows = warehouse.fetch("select split, uid, stimulus_hash from events")
    return Release(
        info=get_release_info(warehouse),
        warehouse_path=warehouse.path,
        events=[replace(event, own_keeper=own_keepers.get(event.id)) for event in load_events(warehouse)],
        stimulus_hashes={EventId(split, uid): stimulus_hash for split, uid, stimulus_hash in hash_rows},
        old_ball_positions=load_old_ball_positions(warehouse),
    )

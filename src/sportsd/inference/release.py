"""A release's events, from a warehouse that holds its answer key and no response file."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sportsd.core.paths import StrPath
from sportsd.core.version import __version__
from sportsd.pipeline.builder import build
from sportsd.prompts.digest import compute_digest
from sportsd.prompts.events import Event, EventId, load_events
from sportsd.warehouse import ReleaseInfo, get_release_info

# The ball's position as 0.1.0 put it in prompts: scaled to metres, but not turned towards the direction of attack.
_FORMAT_1_POSITIONS_QUERY = """
    select split, uid, actor_x * if(is_grid, 105 / 120, 1), actor_y * if(is_grid, 68 / 80, 1)
    from (select *, bool_or(actor_x > 108 or actor_y > 71) over () as is_grid from events)
"""


@dataclass(frozen=True)
class Release:
    info: ReleaseInfo
    warehouse_path: Path
    events: Sequence[Event]
    format_1_positions: dict[EventId, dict[str, float | None]]

    @property
    def splits(self) -> list[str]:
        return sorted({event.id.split for event in self.events})

    def convert_to_format_1(self, event: Event) -> Event:
        """Return the event whose request hash is the key of a reply that 0.1.0 saved."""
        return replace(event, template_variables=event.template_variables | self.format_1_positions[event.id])


def load_release(directory: StrPath | None, output_directory: Path, **settings: object) -> Release:
    """Validate the answer key by building it under `output_directory`. `settings` are those of `build`."""
    directory = directory or os.environ.get("SPORTSD_RELEASE") or None
    # One warehouse for each release and version, so that none is shared with another release or upgraded.
    tag = compute_digest([directory and str(Path(directory).resolve()), __version__])[:12]
    path = output_directory.absolute() / ".keys" / f"key_{tag}.duckdb"
    with build(
        directory, db=path, settings={"exclude": ["*"], **settings}, fresh=True, on_message=lambda _: None
    ) as warehouse:
        _, rows = warehouse.fetch(_FORMAT_1_POSITIONS_QUERY)
        positions = {EventId(split, uid): {"pitch_x": x, "pitch_y": y} for split, uid, x, y in rows}
        return Release(get_release_info(warehouse), path, load_events(warehouse), positions)

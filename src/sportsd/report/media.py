"""Links from the page to a release's maps, frames and clips."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sportsd.warehouse import Warehouse

_MEDIA_QUERY = """
    select if(has_map, map_path, null), if(has_clip, clip_path, null), coalesce(frame_paths, [])
    from events order by split, uid
"""


def get_media_links(warehouse: Warehouse, release_directory: Path, page_path: Path, *, enabled: bool) -> dict[str, Any]:
    """The `status` of the media and, if it is "linked", each event's URLs relative to `page_path`.

    These URLs are the only local paths in the page.
    """
    _, events = warehouse.fetch(_MEDIA_QUERY)
    if not any(map(any, events)):
        return {"status": "absent"}
    if not enabled:
        return {"status": "omitted"}
    if not release_directory.is_dir():
        return {"status": "moved"}
    root_url = _encode_url(os.path.relpath(release_directory, page_path.parent))

    def get_url(path: str | None) -> str | None:
        return path and f"{root_url}/{_encode_url(path)}"

    links = [
        {"map": get_url(action_map), "clip": get_url(clip), "frames": list(map(get_url, frames))}
        for action_map, clip, frames in events
    ]
    return {"status": "linked", "links": links}


def _encode_url(path: str) -> str:
    return quote(os.fsencode(path.replace(os.sep, "/")))

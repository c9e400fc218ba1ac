"""Selects and validates the media files of a request."""

from collections.abc import Sequence
from pathlib import Path

from sportsd.core.errors import SportsdError
from sportsd.prompts.digest import compute_digest
from sportsd.prompts.events import Event

_IMAGE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff")
_MP4_SIGNATURE_OFFSET = 4


class MissingMediaError(SportsdError):
    """An event lacks a media file that its condition shows."""


def get_map_path(event: Event) -> Path:
    if event.map_path is None:
        raise MissingMediaError(f"{event.id} has no action map")
    return event.map_path


def get_clip_path(event: Event) -> Path:
    if event.clip_path is None:
        raise MissingMediaError(f"{event.id} has no clip")
    return event.clip_path


def get_frame_paths(event: Event) -> tuple[Path, ...]:
    frame_count = len(event.frame_paths)
    if not frame_count:
        raise MissingMediaError(f"{event.id} has no frames")
    if frame_count < event.listed_frame_count:
        raise MissingMediaError(f"{event.id} has {frame_count} of the {event.listed_frame_count} listed frames")
    return event.frame_paths


def subsample_frames[Frame](frames: Sequence[Frame], max_frames: int | None) -> Sequence[Frame]:
    """Return at most `max_frames` evenly spaced frames: always the last, and from two upwards also the first."""
    if max_frames is None or len(frames) <= max_frames:
        return frames
    if max_frames == 1:
        return frames[-1:]
    return [frames[round(index * (len(frames) - 1) / (max_frames - 1))] for index in range(max_frames)]


def compute_media_digest(path: Path, *, is_video: bool = False) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise MissingMediaError(f"{path} cannot be read ({error.strerror})") from error
    # A clone without Git LFS has a text pointer instead of each media file.
    if is_video and not content.startswith(b"ftyp", _MP4_SIGNATURE_OFFSET):
        raise MissingMediaError(f"{path} is not an MP4 video")
    if not is_video and not content.startswith(_IMAGE_SIGNATURES):
        raise MissingMediaError(f"{path} is not a PNG or JPEG image")
    return compute_digest(content)

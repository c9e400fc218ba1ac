"""Writes that leave either the old content or the new, whenever the process is killed."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sportsd.core.errors import SportsdError

_CONTENT_NAME = "sportsd-content"


def replace_file(source: Path, destination: Path) -> None:
    """Flush `source` to disk and rename it over `destination`."""
    with source.open("rb+") as file:
        os.fsync(file.fileno())
    source.replace(destination)


@contextmanager
def write_file_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = _get_temporary_path(path)
    try:
        yield temporary_path
        replace_file(temporary_path, path)
    finally:
        temporary_path.unlink(missing_ok=True)


@contextmanager
def write_directory_atomically(directory: Path) -> Iterator[Path]:
    """Yield a temporary directory, which becomes `directory` if the block succeeds.

    It first deletes the temporary directories that killed processes left beside `directory`.
    Raises SportsdError unless `directory` is new or empty.
    """
    from filelock import FileLock, Timeout

    if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise SportsdError(f"{directory} exists and is not an empty directory. Choose a new or empty one.")
    destination = directory.resolve()
    # The content directory is created under the lock, so one whose lock is free has no running writer.
    for content in destination.parent.glob(f".*.tmp/{_CONTENT_NAME}"):
        with suppress(Timeout, OSError):
            with FileLock(content.with_suffix(".lock"), timeout=0):
                pass
            shutil.rmtree(content.parent)
    content = _get_temporary_path(destination) / _CONTENT_NAME
    content.parent.mkdir(parents=True)
    try:
        with FileLock(content.with_suffix(".lock")):
            content.mkdir()
            yield content
            content.replace(destination)
    finally:
        shutil.rmtree(content.parent, ignore_errors=True)


def _get_temporary_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")

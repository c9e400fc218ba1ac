"""Response files outside a build: the ones that the arguments name, and their keyed JSON."""

import glob
import os
import re
import stat
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sportsd.core.errors import SportsdError
from sportsd.core.paths import StrPath
from sportsd.reading.documents import convert_to_keyed_json
from sportsd.reading.files import FileFormatError, decode_text, name_file_in_errors, read_bytes
from sportsd.reading.listing import RESPONSE_SUFFIX_PATTERN
from sportsd.reading.run_records import read_run_record

_AFFIXES = re.compile(rf"^responses_|{RESPONSE_SUFFIX_PATTERN}$", re.IGNORECASE)


class Source(NamedTuple):
    """The suffix of `file_name` decides how `text` is parsed."""

    text: str
    file_name: str


def list_response_files(patterns: Iterable[StrPath]) -> dict[str, int]:
    """The size of each file that `patterns` name, in which * is a wildcard. Raises SportsdError for a missing one."""
    sizes = {}
    for path in (path for pattern in patterns for path in _expand_pattern(pattern)):
        try:
            status = Path(path).stat()
        except (OSError, ValueError) as error:
            raise SportsdError(f"No response file at {path}") from error
        if stat.S_ISDIR(status.st_mode):
            raise SportsdError(f"{path} is a directory. Name the files in it, as in {path}/*/responses_*.json.")
        sizes[path] = status.st_size
    if not sizes:
        raise SportsdError("There are no files to score.")
    return sizes


def get_run_name(path: str) -> str:
    return _AFFIXES.sub("", path.rpartition(os.sep)[2])


def read_source(path: str) -> Source:
    """Raises FileFormatError."""
    return Source(decode_text(read_bytes(Path(path))), path)


def read_keyed_json(path: str, read: Callable[[str], Source] = read_source) -> str:
    """Raises SportsdError."""
    with name_file_in_errors(path):
        return convert_to_keyed_json(*read(path))


def find_run_record(path: str) -> str | None:
    """The text of the run record beside a response file, if it has a readable one."""
    with suppress(OSError, FileFormatError):
        return read_run_record(Path(path).with_name(f"run_{get_run_name(path)}.json"))
    return None


def _expand_pattern(file: StrPath) -> list[str]:
    """The paths that * matches, as given unless that hides the directory's name, which may be the split."""
    path = Path(file).expanduser()
    pattern = os.path.normpath(path.absolute() if path.parent.name in ("", "..") else path)
    if "*" not in pattern or path.exists():
        return [pattern]
    return glob.glob(re.sub(r"[\[?]", r"[\g<0>]", pattern), recursive=True) or [pattern]  # noqa: PTH207

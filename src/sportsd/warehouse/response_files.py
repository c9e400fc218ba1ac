"""Response files outside a build: the ones that the arguments name, and their keyed JSON."""

import glob
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sportsd.core.errors import SportsdError
from sportsd.core.paths import StrPath
from sportsd.reading.documents import convert_to_keyed_json
from sportsd.reading.files import FileFormatError, decode_text, name_file_in_errors, read_bytes
from sportsd.reading.listing import RESPONSE_SUFFIX_PATTERN
from sportsd.reading.run_records import read_run_record

_AFFIXES = re.compile(rf"^responses_|{RESPONSE_SUFFIX_PATTERN}$", re.IGNORECASE)


def list_response_files(patterns: Iterable[StrPath]) -> list[str]:
    """The distinct paths that `patterns` name, in which * is a wildcard. Raises SportsdError for a missing one."""
    paths = list(dict.fromkeys(path for pattern in patterns for path in _expand_pattern(pattern)))
    if not paths:
        raise SportsdError("There are no files to score.")
    for path in paths:
        if Path(path).is_dir():
            raise SportsdError(f"{path} is a directory. Name the files in it, as in {path}/*/responses_*.json.")
        if not Path(path).exists():
            raise SportsdError(f"No response file at {path}")
    return paths


def get_run_name(path: str) -> str:
    return _AFFIXES.sub("", path.rpartition(os.sep)[2])


def read_document(path: str) -> str:
    """The file as keyed JSON. Raises SportsdError."""
    with name_file_in_errors(path):
        return convert_to_keyed_json(decode_text(read_bytes(Path(path))), path)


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

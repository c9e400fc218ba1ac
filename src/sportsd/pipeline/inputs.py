"""Content hashes of everything that a build reads. They cover a superset of the files that staging selects."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sportsd.core.version import __version__
from sportsd.pipeline.request import Request
from sportsd.warehouse.connection import DUCKDB_VERSION

_RESPONSE_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv")
_KEY_FILES = ("manifest.csv", "synthetic.txt", "generated.txt")
_MAX_LINK_DEPTH = 3
_SHA1_LENGTH = 40
# A build rejects a larger file by its size, unread.
_MAX_FILE_BYTES = 128 * 2**20


class InputHashes(NamedTuple):
    """One hash per dbt source, and one of the files' change times, which shows a write during the build.

    `response_files` has the SHA-1 of each readable response file, by path.
    """

    answer_key: str
    responses: str
    change_times: str
    response_files: dict[str, str]


def hash_project(project: Path) -> str:
    """Hash the dbt project and the code that runs it."""
    files = [project / "dbt_project.yml", project / "profiles.yml", *Path(__file__).parent.glob("*.py")]
    directories = [project / name for name in ("macros", "models", "seeds", "snapshots")]
    directories += [path for path in project.glob("tests/*/") if path.name not in ("python", "integration")]
    files += project.glob("tests/*.sql")
    paths = [*map(str, files), *(path for directory in directories for path in _list_files(str(directory)))]
    return _hash_lines([__version__, DUCKDB_VERSION, *(f"{path} {_hash_file(path)}" for path in sorted(paths))])


def hash_inputs(request: Request, warehouse: Path, *, read_content: bool = True) -> InputHashes:
    """Without `read_content`, only `change_times` is meaningful."""
    release = request["release"]
    root_files = list(_list_files(release, is_recursive=False))
    key_files = [path for path in root_files if Path(path).name.lower() in _KEY_FILES]
    key_files += _list_files(f"{release}/answer_key")
    response_paths = [path for path in root_files if Path(path).name.lower() == "runs.csv"]
    for directory in [f"{release}/responses", *(request.get("responses") or [])]:
        response_paths += (path for path in _list_files(directory) if not _is_output(path, warehouse))
    response_files = [path for path in response_paths if path.lower().endswith(_RESPONSE_SUFFIXES)]
    media_paths = list(_list_files(f"{release}/data"))

    change_times = _hash_lines([*map(describe_file, key_files + response_files), *media_paths, *response_paths])
    if not read_content:
        return InputHashes("", "", change_times, {})
    file_hashes = {path: _hash_file(path) for path in response_files}
    return InputHashes(
        _hash_lines([*key_files, *map(_hash_file, key_files), *media_paths]),
        _hash_lines([*response_paths, *file_hashes.values()]),
        change_times,
        {path: text for path, text in file_hashes.items() if len(text) == _SHA1_LENGTH and path.isprintable()},
    )


def list_unlistable_files(request: Request) -> list[str]:
    """What DuckDB's glob omits under the response directories: dangling links, and names with a backslash."""
    directories = [f"{request.get('release')}/responses", *(request.get("responses") or [])]
    paths = [path for directory in directories for path in _list_files(directory)]
    return [path for path in paths if "\\" in path or not Path(path).exists()]


def describe_file(path: str | Path) -> str:
    """Text that changes with every write to the file. Unlike the modification time, ctime cannot be set."""
    try:
        status = Path(path).stat()
    except OSError:
        return "missing"
    return f"{path} {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _is_output(path: str, warehouse: Path) -> bool:
    return path == str(warehouse) or path.startswith(f"{warehouse}.work/")


def _list_files(directory: str, *, is_recursive: bool = True, depth: int = 1) -> Iterator[str]:
    """The files that are not hidden, sorted. Like staging, it follows symbolic links only near the top."""
    try:
        with os.scandir(directory) as iterator:
            entries = sorted(
                (
                    entry.path,
                    Path(entry).is_dir() and depth <= _MAX_LINK_DEPTH if entry.is_symlink() else entry.is_dir(),
                )
                for entry in iterator
                if not entry.name.startswith(".")
            )
    except OSError:
        return
    for path, is_directory in entries:
        if not is_directory:
            yield path
        elif is_recursive:
            yield from _list_files(path, depth=depth + 1)


def _hash_file(path: str) -> str:
    """The SHA-1 of the content, or shorter text for a file that is not read."""
    try:
        status = Path(path).stat()
        if not 0 < status.st_size <= _MAX_FILE_BYTES:
            return str(status.st_size)
        with Path(path).open("rb", buffering=0) as file:
            return hashlib.file_digest(file, "sha1").hexdigest()
    except OSError as error:
        return f"errno {error.errno}"


def _hash_lines(lines: Iterable[str]) -> str:
    return hashlib.sha256(os.fsencode("\0".join(lines))).hexdigest()

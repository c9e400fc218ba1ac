"""Lists the files of a release and of response directories. Staging and the no-change shortcut share it."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from sportsd.reading.files import LFS_POINTER_PREFIX, RESPONSE_SUFFIXES, FileFormatError, summarize_file

RESPONSE_SUFFIX_PATTERN = f"(?:{'|'.join(map(re.escape, RESPONSE_SUFFIXES))})"

_KEY_FILE = re.compile(r"(?:(?P<split>.*)_)??(?P<role>options|ground_truth|option_features|positions|stability)\.csv")
_RELEASE_FILE_ROLES = {
    "manifest.csv": "manifest",
    "SYNTHETIC.txt": "synthetic",
    "GENERATED.txt": "generated",
    "generation.json": "generation",
}
_RUN_FILE_ROLES = {
    "response": re.compile(rf"responses_(.+){RESPONSE_SUFFIX_PATTERN}", re.IGNORECASE | re.DOTALL),
    "run_record": re.compile(r"run_(.+)\.json", re.IGNORECASE | re.DOTALL),
    "replies": re.compile(r"replies_(.+)\.jsonl", re.IGNORECASE | re.DOTALL),
}
_RUN_FILE_DIRECTORY = re.compile(r"(?!responses_[^/]*/)((responses/)?[^/]+/)?[^/]+", re.IGNORECASE)
# An archive's metadata, a warehouse, and the state that `sportsd run` keeps beside its response files.
_IGNORED_PATH = re.compile(
    r"(^|/)__MACOSX/|\.duckdb(\.wal$|\.work/|$)|^replies/.*\.(sqlite.*|lock)$|^logs/.*\.(eval|json)$"
)
_MAX_LINK_DEPTH = 3
_MAX_LFS_POINTER_BYTES = 1024


class KeyFile(NamedTuple):
    """`file` is the path as messages show it."""

    path: str
    file: str
    role: str
    split: str | None


class MediaFile(NamedTuple):
    """`path` is from the release directory, and `normal_path` is the same with composed accents."""

    path: str
    normal_path: str
    split: str
    uid: str
    is_frame: bool
    is_lfs_pointer: bool


class ResponsePath(NamedTuple):
    """A file under a responses directory. `content_hash` is set only for a readable file that a build uses."""

    path: str
    file: str
    directory: str
    role: str
    split: str
    name: str
    exclusions: list[str]
    n_bytes: int = 0
    content_hash: str | None = None
    mentions_reasoning: bool = False
    error_message: str | None = None


def list_key_files(release: Path, subset: str | None = None) -> list[KeyFile]:
    files = [
        KeyFile(path, f"answer_key/{name}", match["role"], match["split"] or None)
        for path, name in walk_files(release / "answer_key", max_depth=1)
        if (match := _KEY_FILE.fullmatch(_compose(name)))
    ]
    files += (KeyFile(str(release / name), name, role, None) for name, role in _RELEASE_FILE_ROLES.items())
    files = [file for file in files if Path(file.path).is_file()]
    return files + ([KeyFile(subset, subset, "subset", None)] if subset else [])


def list_media_files(release: Path) -> Iterator[MediaFile]:
    for path, relative_path in walk_files(release / "data", max_depth=4):
        match _compose(relative_path).split("/"):
            case [split, uid, *directories, name] if directories in ([], ["frames"]) and "." in name:
                try:
                    is_small = os.stat(path).st_size < _MAX_LFS_POINTER_BYTES  # noqa: PTH116  Path would double the cost.
                    is_pointer = is_small and Path(path).read_bytes().startswith(LFS_POINTER_PREFIX)
                except OSError:
                    continue
                is_frame = bool(directories) and name.lower().endswith((".jpg", ".jpeg", ".png"))
                yield MediaFile(
                    f"data/{relative_path}", f"data/{_compose(relative_path)}", split, uid, is_frame, is_pointer
                )


def list_response_paths(release: Path, directories: Iterable[str], exclusions: Sequence[str]) -> list[ResponsePath]:
    """Every file under the release's `responses` and under `directories`, with its role."""
    roots = {"responses": release / "responses"} | {name.rstrip("/"): Path(name).expanduser() for name in directories}
    return [
        _describe_response_path(path, relative_path, directory, exclusions)
        for directory, root in roots.items()
        for path, relative_path in walk_files(root)
        if not _IGNORED_PATH.search(relative_path)
    ]


def walk_files(directory: Path | str, *, max_depth: int = 100, prefix: str = "") -> Iterator[tuple[str, str]]:
    """The path and relative path of each file that is not hidden, sorted. Only links near the top are followed."""
    try:
        with os.scandir(directory) as iterator:
            entries = sorted((entry for entry in iterator if not entry.name.startswith(".")), key=os.fspath)
    except OSError:
        return
    for entry in entries:
        if not (Path(entry).is_dir() if entry.is_symlink() else entry.is_dir()):
            yield entry.path, prefix + entry.name
        elif max_depth > 1 and (prefix.count("/") < _MAX_LINK_DEPTH or not entry.is_symlink()):
            yield from walk_files(entry.path, max_depth=max_depth - 1, prefix=f"{prefix}{entry.name}/")


def _describe_response_path(path: str, relative_path: str, directory: str, patterns: Sequence[str]) -> ResponsePath:
    *_, split, file_name = _compose(os.path.abspath(path)).split(os.sep)  # noqa: PTH100, PTH206  Links stay unresolved.
    role, name = "unrecognised", file_name
    for candidate, pattern in _RUN_FILE_ROLES.items():
        if match := pattern.fullmatch(file_name):
            role, name = candidate if _RUN_FILE_DIRECTORY.fullmatch(relative_path) else role, match[1]
    if relative_path.lower() == "runs.csv":
        role = "run_attributes"
    file = f"{directory}/{relative_path}"
    known_names = [name, file_name, f"{split}/{file_name}", file, relative_path, path]
    known_names.append(f"{directory.rpartition('/')[2]}/{relative_path}")
    exclusions = [pattern for pattern in patterns if _matches_any(known_names, pattern)]
    described = ResponsePath(path, file, directory, "excluded" if exclusions else role, split, name, exclusions)
    if described.role in ("excluded", "unrecognised"):
        return described
    try:
        return described._replace(**summarize_file(Path(path))._asdict())
    except FileNotFoundError:
        return described._replace(role="dangling_link")
    except (FileFormatError, OSError) as error:
        return described._replace(error_message=describe_read_error(error))


def describe_read_error(error: FileFormatError | OSError) -> str:
    return f"cannot be read: {error.strerror}." if isinstance(error, OSError) else str(error)


def _matches_any(names: Iterable[str], pattern: str) -> bool:
    """Only * and ? are wildcards."""
    return any(fnmatchcase(_compose(name), _compose(pattern).replace("[", "[[]")) for name in names)


def _compose(text: str) -> str:
    return unicodedata.normalize("NFC", text)

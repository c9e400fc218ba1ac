"""A file's bytes, hash and text, within the size limit."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from sportsd.core.errors import SportsdError

MAX_FILE_BYTES = 128 * 2**20
TABLE_SUFFIXES = (".csv", ".tsv")
RESPONSE_SUFFIXES = (".json", ".jsonl", ".ndjson", *TABLE_SUFFIXES)
LFS_POINTER_PREFIX = b"version https://git-lfs"
COMPRESSION_MODULES = {".gz": "gzip", ".zst": "compression.zstd"}

_SIZE_ERROR = f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB"
# `sportsd build` passes these to its child process, which would otherwise read every file again.
summaries_by_signature: dict[str, FileSummary] = {}


class FileSummary(NamedTuple):
    """Without `mentions_reasoning`, a response file holds no replies and need not be read for them."""

    n_bytes: int
    content_hash: str
    mentions_reasoning: bool


class FileFormatError(SportsdError):
    """Content that cannot be read. The message follows a file's name, as in "is empty"."""


@contextmanager
def name_file_in_errors(name: object) -> Iterator[None]:
    try:
        yield
    except FileFormatError as error:
        raise SportsdError(f"{name} {error}") from error


def check_file_size(path: Path) -> None:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise FileFormatError(f"{_SIZE_ERROR}. Remove the fields that are not answers.")


def read_bytes(path: Path) -> bytes:
    """Raises FileFormatError for an oversized file, which is not read, and OSError."""
    check_file_size(path)
    return path.read_bytes()


def read_decompressed_bytes(path: Path) -> bytes:
    """As read_bytes, but a suffix in COMPRESSION_MODULES is decompressed, up to the same limit."""
    if path.suffix.lower() not in COMPRESSION_MODULES:
        return read_bytes(path)
    import zlib
    from compression.zstd import ZstdError

    check_file_size(path)
    try:
        with import_module(COMPRESSION_MODULES[path.suffix.lower()]).open(path) as file:
            content: bytes = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error, ZstdError) as error:
        raise FileFormatError(f"is not a valid {path.suffix} file: {error}") from error
    if len(content) > MAX_FILE_BYTES:
        raise FileFormatError(f"{_SIZE_ERROR} when decompressed.")
    return content


def decode_text(content: bytes) -> str:
    """Raises FileFormatError unless `content` is UTF-8 text that is not blank."""
    if content.startswith(LFS_POINTER_PREFIX):
        raise FileFormatError("is a Git LFS pointer, not the file itself. Run `git lfs pull`, or download it again.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text[:200]:
        raise FileFormatError(
            'is not UTF-8 text. Save it again as UTF-8 (in Excel, "CSV UTF-8"). Extract a zip archive, and convert '
            "a gzip file, a Parquet file or a workbook with `sportsd import`."
        )
    if not text or text.isspace():
        raise FileFormatError("is empty. Write or download it again.")
    return text


def hash_bytes(content: bytes) -> str:
    return hashlib.sha1(content).hexdigest()


def summarize_file(path: Path) -> FileSummary:
    """Of read_bytes(path). A process reads the file again only if it has been written since."""
    signature = get_stat_signature(path)
    if signature not in summaries_by_signature:
        content = read_bytes(path)
        # A table's header may have any case.
        mentions_reasoning = b"reasoning" in content or b"reasoning" in content[:10_000].lower()
        summaries_by_signature[signature] = FileSummary(len(content), hash_bytes(content), mentions_reasoning)
    return summaries_by_signature[signature]


def get_stat_signature(path: str | Path) -> str:
    """Text that changes with every write to the file. Unlike the modification time, ctime cannot be set."""
    try:
        status = Path(path).stat()
    except OSError:
        return "missing"
    return f"{path} {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

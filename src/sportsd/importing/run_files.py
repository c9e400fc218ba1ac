"""Writes a run's files into a responses directory, so that they are never pooled with those of another model."""

import glob
from collections.abc import Mapping
from pathlib import Path

from sportsd.core.atomic_write import write_file_atomically
from sportsd.core.errors import SportsdError
from sportsd.reading.files import RESPONSE_SUFFIXES


def validate_run_name(name: str) -> None:
    if not 0 < len(name.encode(errors="replace")) <= 200 or any(char in "/\\" or char < " " for char in name):
        raise SportsdError(f"{name!r} cannot be part of a file name. Give a name of 1 to 200 bytes without slashes.")


def write_run_files(directory: Path, name: str, contents: Mapping[Path, bytes], *, force: bool) -> list[Path]:
    """Write `contents`, and return the earlier files of the run that were set aside as `.<file>.replaced`.

    A split can be added to a run. Replacing one needs `force`, and replaces the whole run.
    """
    file_names = {f"responses_{name}{suffix}" for suffix in RESPONSE_SUFFIXES}
    file_names |= {f"replies_{name}.jsonl", f"run_{name}.json"}
    earlier_paths = sorted(
        path
        for path in directory.glob(f"*/*_{glob.escape(name)}.*")
        if path.with_suffix(path.suffix.lower()).name in file_names
    )
    split_directories = {path.parent for path in contents}
    replaced_paths = [path for path in earlier_paths if path.parent in split_directories]
    if replaced_paths and not force:
        raise SportsdError(f"{replaced_paths[-1]} exists. Choose another name or --out, or replace it with --force.")
    has_changed = any(path.read_bytes() != contents.get(path) for path in replaced_paths)
    stale_paths = [path for path in earlier_paths if path not in contents] if has_changed else []
    # These go first, so that an interruption leaves a partial run and never a mixed one.
    for path in stale_paths:
        path.replace(path.with_name(f".{path.name}.replaced"))
    for path, content in contents.items():
        with write_file_atomically(path) as temporary_path:
            temporary_path.write_bytes(content)
    return stale_paths


def describe_stale_file(path: Path) -> str:
    return f"Renamed {path}, which is from the replaced run, to .{path.name}.replaced"

"""Content hashes of everything that a build reads."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sportsd.core.version import __version__
from sportsd.pipeline.request import Request
from sportsd.reading.files import FileFormatError, get_stat_signature, hash_bytes, summarize_file
from sportsd.reading.listing import list_key_files, list_media_files, list_response_paths, walk_files
from sportsd.warehouse.connection import DUCKDB_VERSION


class InputHashes(NamedTuple):
    """`stat_signatures` changes with any write, even one that was undone."""

    answer_key: str
    responses: str
    stat_signatures: str


def hash_project(project: Path) -> str:
    """Hash the dbt project and the code that runs it."""
    package = Path(__file__).parents[1]
    files = [project / "dbt_project.yml", project / "profiles.yml", *project.glob("tests/*.sql")]
    files += [*package.glob("pipeline/*.py"), *package.glob("reading/*.py")]
    directories = [project / name for name in ("macros", "models", "seeds", "snapshots")]
    directories += [path for path in project.glob("tests/*/") if path.name not in ("python", "integration")]
    paths = [*map(str, files), *(path for directory in directories for path, _ in walk_files(directory))]
    return _hash_values([__version__, DUCKDB_VERSION, *((path, _try_hash_file(path)) for path in sorted(paths))])


def hash_inputs(request: Request) -> InputHashes:
    release = Path(request["release"])
    key_paths = [file.path for file in list_key_files(release, request.get("subset"))]
    media = list(list_media_files(release))
    responses = list_response_paths(release, request.get("responses") or [], request.get("exclude") or [])
    read_paths = [*key_paths, *(file.path for file in responses if file.content_hash)]
    return InputHashes(
        answer_key=_hash_values([*key_paths, *map(_try_hash_file, key_paths), *media]),
        responses=_hash_values(responses),
        stat_signatures=_hash_values([*map(get_stat_signature, read_paths), *media, *responses]),
    )


def _try_hash_file(path: str) -> str:
    try:
        return summarize_file(Path(path)).content_hash
    except (FileFormatError, OSError) as error:
        return str(error)


def _hash_values(values: Iterable[object]) -> str:
    return hash_bytes(ascii(list(values)).encode())

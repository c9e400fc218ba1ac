"""The state after the last `sportsd build`, which tells the next one how much work it can skip."""

import json
from pathlib import Path
from typing import NamedTuple, Self

from sportsd.core.atomic_write import write_file_atomically
from sportsd.core.errors import SportsdError
from sportsd.core.paths import get_cache_directory, get_project_directory
from sportsd.pipeline.inputs import InputHashes, hash_inputs, hash_project
from sportsd.pipeline.request import Request, collect_explicit_settings, merge_request
from sportsd.reading.files import get_stat_signature


class LastBuild(NamedTuple):
    project_hash: str
    project_vars: Request
    # The request as it was merged, and as the warehouse remembers it, with defaults.
    request: Request
    remembered_request: Request
    answer_key_hash: str
    responses_hash: str
    warehouse_status: str
    working_database_status: str
    # The names of the tables and tests that depend on response files.
    response_nodes: list[str]
    warnings: dict[str, str]
    summary: str

    @classmethod
    def load(cls, warehouse: Path) -> Self | None:
        try:
            return cls(**json.loads(_get_path(warehouse).read_bytes()))
        except OSError, ValueError, TypeError:
            return None

    def save(self, warehouse: Path) -> None:
        with write_file_atomically(_get_path(warehouse)) as path:
            path.write_text(json.dumps(self._asdict()))

    def is_up_to_date(self, warehouse: Path, arguments: Request) -> bool:
        """Whether a build with `arguments` would publish what the warehouse already holds.

        It never opens the warehouse: closing the file would release a lock that the caller's process holds on it.
        """
        if self.warehouse_status != describe_database(warehouse):
            return False
        try:
            request = merge_request(self.remembered_request, collect_explicit_settings(arguments, self.project_vars))
        except SportsdError:
            return False
        if not self._matches(request, hash_project(get_project_directory())):
            return False
        hashes = hash_inputs(self.remembered_request)
        return (hashes.answer_key, hashes.responses) == (self.answer_key_hash, self.responses_hash)

    def can_reuse_answer_key(
        self, working_database: Path, request: Request, project_hash: str, hashes: InputHashes
    ) -> bool:
        """Whether everything in the working database but `response_nodes` is still current."""
        return (
            self.working_database_status == describe_database(working_database)
            and self.answer_key_hash == hashes.answer_key
            and self._matches(request, project_hash)
        )

    def _matches(self, request: Request, project_hash: str) -> bool:
        return project_hash == self.project_hash and request in (self.request, self.remembered_request)


def describe_database(path: Path) -> str:
    return f"{get_stat_signature(path)}, log: {get_stat_signature(f'{path}.wal')}"


def _get_path(warehouse: Path) -> Path:
    return get_cache_directory(warehouse) / "last_build.json"

"""One dbt invocation on a warehouse: its lock, its working database, its request, and publishing."""

import fcntl
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import IO, Any, NamedTuple

import yaml

from sportsd.core.errors import SportsdError
from sportsd.core.paths import get_cache_directory
from sportsd.core.version import FORMAT_VERSION, __version__
from sportsd.pipeline.ownership import RelationName, drop_obsolete_objects, record_publication
from sportsd.pipeline.publish import attach_old_warehouse, publish, remove_databases
from sportsd.pipeline.request import Request, collect_explicit_settings, merge_request, select_sportsd_vars
from sportsd.pipeline.stored_settings import BuildRecord, complete_request, read_build_record
from sportsd.pipeline.summary import describe_changes, describe_settings, describe_warehouse
from sportsd.warehouse.connection import DUCKDB_VERSION, Connection, attach, create_connection

# An entry of dbt's `graph.nodes`.
type Node = dict[str, Any]


class Diagnostic(NamedTuple):
    """The explanation of a data test that failed or warned."""

    test_name: str
    is_error: bool
    message: str


class Publication(NamedTuple):
    remembered_request: Request
    stale_model_warnings: list[str]
    changes: str
    summary: str


class BuildSession:
    """Plain dbt and `sportsd build` share it. It holds the warehouse's build lock until the process exits."""

    def __init__(self, warehouse: Path, project: Path, arguments: Request, log: Callable[[str], None]) -> None:
        self.warehouse, self.project, self.log = warehouse, project, log
        self.working_path = get_cache_directory(warehouse) / "sportsd_work.duckdb"
        project_vars = yaml.safe_load((project / "dbt_project.yml").read_bytes()).get("vars") or {}
        self.project_vars = {
            name: value for name, value in select_sportsd_vars(project_vars).items() if value is not None
        }
        self.explicit_settings = collect_explicit_settings(arguments, self.project_vars)
        self.request = merge_request({}, self.explicit_settings | {"forget": None})
        self.previous: BuildRecord | None = None
        self.defaults: Request = {}
        self.nodes: dict[str, Node] = {}
        # True if every node that dbt does not select is known to be current in the working database.
        self.reuses_unselected_nodes = False
        self.diagnostics: list[Diagnostic] = []
        self.publication: Publication | None = None
        self._lock()
        self._discard_unusable_working_database()

    def resolve_request(self) -> None:
        """Merge in what the warehouse remembers. Raises SportsdError if it cannot be read or replaced."""
        with attach_old_warehouse(self.warehouse) as connection:
            self.previous = read_build_record(connection, "old", self.warehouse) if connection else None
        request = merge_request(self.previous.request if self.previous else {}, self.explicit_settings)
        self.request = complete_request(request, self.explicit_settings, self.previous, self.project / "sample")

    def start(self, working: Connection, nodes: dict[str, Node], defaults: Request) -> None:
        # dbt's mapping would serialise a node again at every access.
        self.nodes, self.defaults = dict(nodes), defaults
        if not self.reuses_unselected_nodes:
            drop_obsolete_objects(working, self._get_relation_names())

    def get_reason_not_to_publish(self, command: str, passed_ids: set[str], *, reads_all_rows: bool) -> str | None:
        if command != "build":
            return "only `dbt build` publishes."
        if not reads_all_rows:
            return "--empty and --sample read only some rows."
        for node in self.get_data_nodes():
            if node["unique_id"] not in passed_ids and not self.reuses_unselected_nodes:
                return f"a build publishes only when every model and test runs, and {node['name']} did not."
        return None

    def publish(self, working: Connection) -> Publication:
        custom_names = self.get_custom_model_names()
        record_publication(working, self.warehouse, custom_names)
        current = read_build_record(working, self.working_path.stem, self.warehouse)
        summary = describe_warehouse(working, self.warehouse, current.request, self.defaults)
        stale_models = publish(working, self.working_path, self.warehouse, custom_names)
        stale_warnings = [
            f"WARNING The custom model '{item.name}' is not in this project, so it was not rebuilt and may be stale. "
            f"Build from the project that has it in models/custom, or drop the {item.kind} from the warehouse."
            for item in stale_models
        ]
        self.publication = Publication(
            current.request, stale_warnings, describe_changes(self.previous, current), summary
        )
        return self.publication

    def get_data_nodes(self) -> list[Node]:
        """The nodes that must pass before publishing. Grain tests check the package's SQL, not the user's data."""
        return [
            node
            for node in self.nodes.values()
            if node["resource_type"] in ("model", "seed", "test")
            and node["config"]["materialized"] != "ephemeral"
            and "grain" not in node["tags"]
        ]

    def get_custom_model_names(self) -> set[RelationName]:
        return self._get_relation_names("models/custom/")

    def describe_failure(self) -> str:
        """The last lines of a failed build. A remembered value may be the cause, so they are listed."""
        lines = [f"Nothing was published. The warehouse at {self.warehouse} is unchanged."]
        remembered = {name: value for name, value in self.request.items() if value != self.explicit_settings.get(name)}
        if settings := describe_settings(remembered, self.defaults):
            lines.append(f"Remembered from earlier builds (see --forget and --fresh): {'; '.join(settings)}")
        return "\n".join(lines)

    def _get_relation_names(self, path_prefix: str = "") -> set[RelationName]:
        return {
            (node["schema"].lower(), node["alias"].lower())
            for node in self.nodes.values()
            if node["resource_type"] in ("model", "seed", "snapshot")
            and node["config"]["materialized"] != "ephemeral"
            and node["original_file_path"].startswith(path_prefix)
        }

    def _lock(self) -> None:
        lock_file = _open_lock_file(self.working_path.parent)
        try:
            fcntl.flock(lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.log(f"Another build of {self.warehouse} is running. This one must wait for it.")
            fcntl.flock(lock_file, fcntl.LOCK_EX)

    def _discard_unusable_working_database(self) -> None:
        """The working database is only a cache, so one that is corrupt or from another version is deleted."""
        version_file = self.working_path.with_suffix(".version")
        versions = f"sportsd {__version__}, format {FORMAT_VERSION}, duckdb {DUCKDB_VERSION}"
        if not (version_file.exists() and version_file.read_text() == versions and _can_open(self.working_path)):
            remove_databases(self.working_path)
            version_file.write_text(versions)


@cache
def _open_lock_file(cache_directory: Path) -> IO[bytes]:
    """One descriptor per process, never closed: the kernel releases the lock however the process ends."""
    try:
        cache_directory.mkdir(parents=True, exist_ok=True)
        (cache_directory / ".gitignore").write_text("*\n")
        return (cache_directory / "lock").open("ab")
    except OSError as error:
        raise SportsdError(f"Cannot write to {cache_directory.parent}: {error.strerror}.") from error


def _can_open(database: Path) -> bool:
    try:
        with create_connection() as connection:
            attach(connection, database, "working")
    except SportsdError, OSError:
        return False
    return True

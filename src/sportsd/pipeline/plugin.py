"""The dbt-duckdb plugin that profiles.yml loads. It connects the hooks to a BuildSession."""

import atexit
import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import parsedatetime
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.duckdb.utils import TargetConfig
from dbt.flags import get_flags
from dbt_common.events.functions import fire_event
from dbt_common.events.types import Note
from dbt_common.exceptions import DbtRuntimeError

from sportsd.core.errors import SportsdError
from sportsd.core.paths import get_warehouse_path
from sportsd.pipeline.request import select_sportsd_vars
from sportsd.pipeline.session import BuildSession, Diagnostic
from sportsd.pipeline.summary import describe_next_steps
from sportsd.warehouse.connection import Connection, DatabaseError, quote_literal


class Plugin(BasePlugin):
    # `sportsd build` sets it before it invokes dbt. Plain dbt leaves it to initialize().
    runner_session: ClassVar[BuildSession | None] = None

    def initialize(self, plugin_config: dict[str, Any]) -> None:
        assert self.creds is not None
        # dbt allocates thousands of objects per node, and the collector would keep rescanning its whole manifest.
        gc.freeze()
        gc.set_threshold(200_000)
        # For every query, dbt's result tables would compile these date patterns again: a tenth of a small build.
        parsedatetime.Constants = cache(parsedatetime.Constants)
        with _convert_errors():
            self.session = self.runner_session or _create_session(plugin_config["warehouse"])
        # Not set in the profile, where dbt-duckdb would parse a # in it as part of a URL.
        self.creds.path = str(self.session.working_path)

    def configure_connection(self, conn: Connection) -> None:
        self.connection = conn

    def configure_cursor(self, cursor: Connection) -> None:
        """A variable carries the request, which Jinja cannot read for itself."""
        request = json.dumps(self.session.request, default=str)
        cursor.execute(f"set variable sportsd_request = {quote_literal(request)}")

    def store(self, target_config: TargetConfig) -> None:
        """Receives call_plugin(): the step as the format, and its arguments as the config."""
        assert target_config.location is not None
        with _convert_errors():
            if target_config.location.format == "start":
                self.session.start(self.connection, **target_config.config)
            else:
                self._finish(**target_config.config)

    def _finish(self, results: list[Any], diagnostics: list[dict[str, Any]]) -> None:
        session = self.session
        session.diagnostics = [Diagnostic(**diagnostic) for diagnostic in diagnostics]
        for diagnostic in session.diagnostics:
            _log(diagnostic.message)
        flags = get_flags()  # type: ignore[no-untyped-call]
        if flags.WHICH == "test":
            return
        passed_ids = {result.node.unique_id for result in results if result.status in ("success", "pass", "warn")}
        reads_all_rows = not (getattr(flags, "EMPTY", None) or getattr(flags, "SAMPLE", None))
        if any(result.status in ("error", "fail") for result in results):
            _log(session.describe_failure())
        elif reason := session.get_reason_not_to_publish(flags.WHICH, passed_ids, reads_all_rows=reads_all_rows):
            _log(f"Nothing was published: {reason} The warehouse at {session.warehouse} is unchanged.")
        else:
            _, warnings, changes, summary = session.publish(self.connection)
            _log("\n".join(filter(None, [*warnings, changes, summary])))
            if session is not self.runner_session:
                # dbt prints its own totals after the last hook.
                atexit.register(_log, describe_next_steps(session.warehouse))


def _create_session(warehouse_var: str) -> BuildSession:
    flags = get_flags()  # type: ignore[no-untyped-call]
    arguments = select_sportsd_vars(getattr(flags, "VARS", None) or {})
    project = Path(getattr(flags, "PROJECT_DIR", None) or ".").absolute()
    session = BuildSession(get_warehouse_path(warehouse_var).resolve(), project, arguments, _log)
    try:
        session.resolve_request()
    except SportsdError:
        # The other commands only read the working database, whatever state the warehouse is in.
        if getattr(flags, "WHICH", None) in ("build", "run"):
            raise
    return session


def _log(message: str) -> None:
    fire_event(Note(msg=message))


@contextmanager
def _convert_errors() -> Iterator[None]:
    try:
        yield
    except (SportsdError, OSError, DatabaseError) as error:
        raise DbtRuntimeError(str(error)) from error

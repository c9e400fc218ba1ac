"""The child process of `sportsd build`. It reads one job from stdin, runs dbt, and writes JSON events to stdout."""

import gc
import json
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from dbt.cli.main import dbtRunner, dbtRunnerResult
from dbt_common.events.base_types import EventMsg

from sportsd.core.errors import BuildError, SportsdError
from sportsd.core.paths import get_project_directory
from sportsd.core.version import __version__
from sportsd.pipeline.inputs import hash_inputs, hash_project
from sportsd.pipeline.last_build import LastBuild, describe_database
from sportsd.pipeline.plugin import Plugin
from sportsd.pipeline.request import Request
from sportsd.pipeline.session import BuildSession
from sportsd.reading.files import FileSummary, summaries_by_signature
from sportsd.warehouse.connection import DatabaseError

# dbt wraps a message in the node and macros that raised it, which mean nothing to a user of the command.
_DBT_WRAPPING = re.compile(
    r"^\s*((\w+ Error|Unhandled error)( in \w+ \S+ \(.*\)| while executing.*)?|> (in macro|called by) .*)?\s*$"
    r"|Invalid Input Error: "
)
_RESPONSES_MODEL = "model.sportsd.stg_sportsd__response_paths"


def main() -> None:
    gc.freeze()
    gc.set_threshold(200_000)
    gc.enable()
    job = json.loads(sys.stdin.buffer.readline())
    summaries_by_signature.update({key: FileSummary(*values) for key, values in job["file_summaries"].items()})
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        send_event("result", **run_job(Path(job["warehouse"]), job["arguments"]))
    except BuildError as error:
        send_event("error", message=str(error), causes=error.causes)
    except (SportsdError, OSError, DatabaseError) as error:
        send_event("error", message=f"{error}\nNothing was published.", causes=[str(error)])
    # Interpreter shutdown would spend a tenth of a rebuild freeing dbt's objects.
    os._exit(0)


def run_job(warehouse: Path, arguments: Request) -> dict[str, Any]:
    project = get_project_directory()
    session = Plugin.runner_session = BuildSession(warehouse, project, arguments, _send_message)
    session.resolve_request()
    send_event("progress", completed=0, total=0)
    project_hash, hashes = hash_project(project), hash_inputs(session.request)

    # Unit tests, grain tests and the marts' contracts check the package's SQL, not the user's data.
    selection = ["--exclude-resource-type", "unit_test", "--exclude", "tag:grain"]
    warnings: dict[str, str] = {}
    last = LastBuild.load(warehouse)
    if (
        last
        and last.response_nodes
        and last.can_reuse_answer_key(session.working_path, session.request, project_hash, hashes)
    ):
        session.reuses_unselected_nodes = True
        selection = ["--indirect-selection", "empty", "--select", *last.response_nodes]
        warnings = {name: message for name, message in last.warnings.items() if name not in last.response_nodes}

    result = _invoke_dbt(session, selection)
    if session.publication is None:
        causes = [diagnostic.message for diagnostic in session.diagnostics if diagnostic.is_error]
        causes = list(dict.fromkeys([*causes, *_get_error_messages(result)]))
        for diagnostic in session.diagnostics:
            if not diagnostic.is_error:
                _send_message(diagnostic.message)
        raise BuildError("\n".join([*causes, session.describe_failure()]), causes)

    remembered_request, stale_model_warnings, changes, summary = session.publication
    warnings |= {diagnostic.test_name: diagnostic.message for diagnostic in session.diagnostics}
    warnings = dict(sorted(warnings.items()))
    # A file that was written during the build may have been staged in either state. A custom model may read any file.
    has_stable_inputs = hash_inputs(session.request).stat_signatures == hashes.stat_signatures
    if has_stable_inputs and not (session.get_custom_model_names() or stale_model_warnings):
        with suppress(OSError):
            LastBuild(
                project_hash=project_hash,
                project_vars=session.project_vars,
                request=session.request,
                remembered_request=remembered_request,
                answer_key_hash=hashes.answer_key,
                responses_hash=hashes.responses,
                warehouse_status=describe_database(warehouse),
                working_database_status=describe_database(session.working_path),
                response_nodes=_get_response_nodes(session),
                warnings=warnings,
                summary=summary,
            ).save(warehouse)
    return {"warnings": [*warnings.values(), *stale_model_warnings], "changes": changes, "summary": summary}


def send_event(kind: str, **fields: object) -> None:
    sys.stdout.buffer.write((json.dumps({"kind": kind, **fields}) + "\n").encode())
    sys.stdout.buffer.flush()


def _send_message(message: str) -> None:
    send_event("message", message=message)


def _exit_with_parent() -> None:
    """The parent keeps stdin open, so it reaches end of file when the parent dies, even by SIGKILL."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _invoke_dbt(session: BuildSession, selection: list[str]) -> dbtRunnerResult:
    def forward_event(event: EventMsg) -> None:
        data: Any = event.data
        if event.info.name == "LogStartLine":
            send_event("progress", completed=data.index, total=data.total)
        elif event.info.name == "JinjaLogInfo":
            _send_message(data.msg)

    cache_directory = session.working_path.parent
    return dbtRunner(callbacks=[forward_event]).invoke(
        [
            *("build", "--project-dir", str(session.project), "--profiles-dir", str(session.project)),
            *("--target-path", str(cache_directory / f"target-{__version__}"), "--log-path", str(cache_directory)),
            *("--log-level", "none", "--log-level-file", "none", "--no-write-json", *selection),
        ]
    )


def _get_error_messages(result: dbtRunnerResult) -> Iterator[str]:
    node_results = getattr(result.result, "results", [])
    messages = [item.message for item in node_results if item.status == "error"]
    for message in [*messages, *([str(result.exception)] if result.exception else [])]:
        yield "\n".join(filter(None, (_DBT_WRAPPING.sub("", line).strip() for line in message.splitlines())))


def _get_response_nodes(session: BuildSession) -> list[str]:
    """The tables and tests that depend on response files. Views and functions store no rows."""
    parents = {unique_id: node["depends_on"].get("nodes", []) for unique_id, node in session.nodes.items()}
    downstream: set[str] = set()
    for unique_id in TopologicalSorter(parents).static_order():
        if unique_id == _RESPONSES_MODEL or downstream.intersection(parents.get(unique_id, [])):
            downstream.add(unique_id)
    return [
        node["name"]
        for node in session.get_data_nodes()
        if node["unique_id"] in downstream and node["config"]["materialized"] not in ("view", "stored_function")
    ]

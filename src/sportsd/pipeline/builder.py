"""Builds the warehouse from any directory, in a child process unless nothing has changed."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sportsd.core.errors import BuildError, SportsdError
from sportsd.core.formatting import print_diagnostic
from sportsd.core.paths import StrPath, get_warehouse_path
from sportsd.warehouse import Warehouse

# Importing dbt allocates millions of objects and frees none, so garbage collection only slows it.
_RUNNER_SCRIPT = "import gc; gc.disable(); from sportsd.pipeline.runner import main; main()"


class BuildResult(NamedTuple):
    """`changes` lists the runs that were added, updated and removed, and the settings that changed."""

    warnings: list[str]
    changes: str
    summary: str


def build(
    release: StrPath | None = None,
    *,
    db: StrPath | None = None,
    responses: Sequence[StrPath] = (),
    settings: Mapping[str, object] | None = None,
    fresh: bool = False,
    forget: Sequence[str] = (),
    on_message: Callable[[str], None] = print_diagnostic,
    on_progress: Callable[[int, int], None] = lambda completed, total: None,
) -> Warehouse:
    """Build the warehouse and open it. Raises BuildError, a SportsdError, if nothing was published.

    `settings` are the dbt vars without their `sportsd_` prefix. Whatever is not given is reused from the warehouse,
    except the `forget` items (NAME or NAME=VALUE), or anything if `fresh`. `on_message` receives the warnings, and
    the changes to runs and settings.
    """
    arguments = {name.removeprefix("sportsd_"): value for name, value in (settings or {}).items()}
    named = {
        "release": release is not None and (release or "."),
        "responses": responses,
        "fresh": fresh,
        "forget": forget,
    }
    arguments |= {name: value for name, value in named.items() if value}
    warehouse = get_warehouse_path(db)
    result = run_build(warehouse, arguments, on_message, on_progress)
    for message in filter(None, [*result.warnings, result.changes]):
        on_message(message)
    return Warehouse(warehouse)


def run_build(
    warehouse: Path,
    arguments: Mapping[str, object],
    on_message: Callable[[str], None],
    on_progress: Callable[[int, int], None],
) -> BuildResult:
    """`arguments` are dbt vars without their prefix. Neither callback is called if nothing has changed."""
    from sportsd.pipeline.last_build import LastBuild
    from sportsd.reading.files import summaries_by_signature

    if os.name != "posix":
        raise SportsdError("Building needs Linux or macOS. On Windows, use WSL.")
    if "db" in arguments:
        raise SportsdError("Name the warehouse with --db, or db= in Python.")
    warehouse = warehouse.resolve()
    job = json.loads(json.dumps({"warehouse": warehouse, "arguments": arguments}, default=_convert_to_json))
    last = LastBuild.load(warehouse)
    if last and last.is_up_to_date(warehouse, job["arguments"]):
        return BuildResult(list(last.warnings.values()), "", last.summary)
    return _run_child_process(json.dumps(job | {"file_summaries": summaries_by_signature}), on_message, on_progress)


def _run_child_process(
    job: str, on_message: Callable[[str], None], on_progress: Callable[[int, int], None]
) -> BuildResult:
    import subprocess

    environment = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _RUNNER_SCRIPT],
        # dbt would read DBT_ variables from a .env file in the current directory or any parent.
        env=environment | {"PYTHONUTF8": "1", "PYTHON_DOTENV_DISABLED": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        # Ctrl-C reaches only this process. Leaving the block closes the child's stdin, which stops it.
        process_group=0,
    ) as process:
        assert process.stdin is not None and process.stdout is not None
        print(job, file=process.stdin, flush=True)
        result = _process_events(process.stdout, on_message, on_progress)
    if result is None:
        raise BuildError(f"The build process ended unexpectedly, with status {process.returncode}.")
    return result


def _process_events(
    lines: Iterable[str], on_message: Callable[[str], None], on_progress: Callable[[int, int], None]
) -> BuildResult | None:
    for line in lines:
        try:
            event = json.loads(line)
        except ValueError:
            event = None
        match event:
            case {"kind": "progress", "completed": completed, "total": total}:
                on_progress(completed, total)
            case {"kind": "message", "message": message}:
                on_message(message)
            case {"kind": "error", "message": message, "causes": causes}:
                raise BuildError(message, causes)
            case {"kind": "result", "warnings": warnings, "changes": changes, "summary": summary}:
                return BuildResult(warnings, changes, summary)
            case _:
                on_message(line.rstrip("\n"))
    return None


def _convert_to_json(value: object) -> object:
    return dict(value) if isinstance(value, Mapping) else os.fspath(value)  # type: ignore[call-overload]

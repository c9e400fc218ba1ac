"""Forks the tests' dbt processes from one that has imported dbt and parsed the project, which halves a small build.

startup/sitecustomize.py is the client. It sends its standard streams, arguments, environment and working directory,
and exits with the status of the fork. A fork dies with its client. Resource limits and other signals are not
forwarded, so a test of those sets TEST_DBT_SOCKET to the empty string.
"""

import gc
import hashlib
import importlib
import json
import marshal
import os
import runpy
import select
import shutil
import signal
import socket
import sys
import threading
import traceback
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE_DIRECTORY = ROOT / "target" / "test_cache"
PARSE_RESULT = "partial_parse.msgpack"


def cache_compiled_templates():
    """dbt compiles each Jinja template again in every process."""
    import jinja2
    from dbt.version import __version__ as dbt_version

    compile_template = jinja2.Environment.compile
    directory = CACHE_DIRECTORY / f"{sys.implementation.cache_tag}-dbt-{dbt_version}-jinja-{jinja2.__version__}"
    directory.mkdir(parents=True, exist_ok=True)

    def compile_with_cache(environment, source, *args, **kwargs):
        if args or kwargs or not isinstance(source, str):
            return compile_template(environment, source, *args, **kwargs)
        path = directory / hashlib.sha1(ascii((type(environment), source)).encode()).hexdigest()
        if not path.exists():
            temporary_path = path.with_suffix(f".{threading.get_native_id()}")
            temporary_path.write_bytes(marshal.dumps(compile_template(environment, source)))
            temporary_path.replace(path)
        return marshal.loads(path.read_bytes())

    jinja2.Environment.compile = compile_with_cache


def drop_debug_events():
    """dbt serialises several events for each query before it finds that no logger takes their level."""
    from dbt_common.events.base_types import DebugLevel
    from dbt_common.events.event_manager import EventManager

    fire_event = EventManager.fire_event
    DebugLevel.__init__ = lambda *_, **__: None
    EventManager.fire_event = lambda manager, event, *args, **kwargs: (
        None if isinstance(event, DebugLevel) else fire_event(manager, event, *args, **kwargs)
    )


def share_parse_result():
    """Parse the checkout, and give the result to each fork that has none. dbt itself checks that it is current."""
    from dbt.cli.main import dbtRunner
    from dbt.parser.manifest import ManifestLoader

    paths = ["--project-dir", ROOT, "--profiles-dir", ROOT, "--target-path", CACHE_DIRECTORY]
    options = ["--log-path", CACHE_DIRECTORY, "--log-level", "none", "--log-level-file", "none", "--no-write-json"]
    if not dbtRunner().invoke(["parse", *map(str, paths + options)]).success:
        return
    read_saved_manifest = ManifestLoader.read_manifest_for_partial_parse

    def read_shared_manifest(loader):
        path = Path(loader.root_project.project_target_path, PARSE_RESULT)
        if Path(loader.root_project.project_root) == ROOT and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(CACHE_DIRECTORY / PARSE_RESULT, path)
        return read_saved_manifest(loader)

    ManifestLoader.read_manifest_for_partial_parse = read_shared_manifest


def prepare():
    gc.disable()
    cache_compiled_templates()
    drop_debug_events()
    share_parse_result()
    for name in ("duckdb", "msgspec", "pandas", "pyarrow"):
        importlib.import_module(name)
    gc.freeze()


def run_job(job):
    """Do what `python -c SCRIPT` or `python bin/dbt ARGUMENTS` would. Returns the exit status."""
    os.environ.clear()
    os.environ.update(job["environment"])
    sys.path[:1] = os.environ["PYTHONPATH"].split(os.pathsep)
    os.chdir(job["directory"])
    if "NETWORK_LOG" in os.environ:
        importlib.import_module("network_guard")
    try:
        if "-c" in job["argv"]:
            sys.argv = ["-c"]
            exec(job["argv"][job["argv"].index("-c") + 1], {"__name__": "__main__"})
        else:
            sys.argv = job["argv"][1:]
            runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as error:
        return int(error.code or 0)
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


def supervise_job(connection):
    """Run the client's job in a child, and send its exit status. Kill it if the client disconnects."""
    _, streams, _, _ = socket.recv_fds(connection, 1, 3)
    job = json.loads(connection.makefile().readline())
    exit_reader, exit_writer = os.pipe()
    if not (pid := os.fork()):
        connection.close()
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        status = run_job(job)
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    for descriptor in (*streams, exit_writer):
        os.close(descriptor)
    if connection in select.select([connection, exit_reader], [], [])[0]:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
    else:
        connection.sendall(str(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) % 256).encode())


def serve(listener):
    """Serve until stdin closes. dbt is imported at the first connection, which many test runs never make."""
    child_pids = []
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        if not child_pids:
            prepare()
        connection, _ = listener.accept()
        if not (pid := os.fork()):
            try:
                supervise_job(connection)
            finally:
                os._exit(0)
        connection.close()
        child_pids.append(pid)
    # Reaping the children adds their CPU time to what `time pytest` reports.
    for pid in child_pids:
        os.waitpid(pid, 0)
    os._exit(0)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))

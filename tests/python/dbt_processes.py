"""A pytest plugin that starts dbt_fork_server.py, and counts the dbt processes of the test run."""

import os
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from support import get_environment

DIRECTORY = Path(__file__).parent
LOG_PATH = pytest.StashKey[Path]()


def pytest_addoption(parser):
    parser.addoption("--max-dbt-processes", type=int, metavar="N", help="fail if the tests start more dbt processes")


def pytest_configure(config):
    """Workers inherit the environment variables of the main process."""
    if hasattr(config, "workerinput"):
        return
    # Hundreds of processes import the package and its libraries, which takes four times as long without bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    directory = tempfile.TemporaryDirectory(prefix="dbt")
    config.add_cleanup(directory.cleanup)
    config.stash[LOG_PATH] = Path(directory.name, "processes.log")
    config.stash[LOG_PATH].touch()
    with socket.create_server(f"{directory.name}/socket", family=socket.AF_UNIX) as listener:
        server = subprocess.Popen(
            [sys.executable, "-W", "ignore", DIRECTORY / "dbt_fork_server.py", str(listener.fileno())],
            env=get_environment(PYTHONUTF8=1, PYTHON_DOTENV_DISABLED=1, PYTHONUNBUFFERED=1),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            process_group=0,
        )
        config.add_cleanup(server.communicate)
        os.environ.update(
            PYTHONPATH=os.pathsep.join(filter(None, [str(DIRECTORY / "startup"), os.environ.get("PYTHONPATH")])),
            TEST_DBT_LOG=str(config.stash[LOG_PATH]),
            TEST_DBT_PREFIX=sys.prefix,
            TEST_DBT_SOCKET=listener.getsockname(),
        )


def count_processes_by_file(config):
    return Counter(Path(line).name for line in config.stash[LOG_PATH].read_text().splitlines())


def is_over_limit(config):
    limit = config.getoption("max_dbt_processes")
    return limit is not None and count_processes_by_file(config).total() > limit


def pytest_sessionfinish(session):
    if LOG_PATH in session.config.stash and is_over_limit(session.config):
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter, config):
    if LOG_PATH not in config.stash:
        return
    counts = count_processes_by_file(config)
    details = ", ".join(f"{name} {count}" for name, count in counts.most_common())
    terminalreporter.line(f"dbt processes: {counts.total()}" + (f" ({details})" if details else ""))
    if is_over_limit(config):
        terminalreporter.line(f"ERROR: that exceeds --max-dbt-processes {config.option.max_dbt_processes}.", red=True)

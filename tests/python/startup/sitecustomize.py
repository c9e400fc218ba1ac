"""Runs at the start of every Python process of a test, since conftest.py puts this directory on PYTHONPATH.

A process that is about to run dbt is logged, and delegates its work to dbt_fork_server.py.
"""

import os
import sys


def is_dbt_process():
    return any(
        argument.endswith("/bin/dbt") or "from sportsd.pipeline.runner import" in argument for argument in sys.orig_argv
    )


def delegate_to_fork_server(address):
    import json
    import socket

    job = {"argv": sys.orig_argv, "environment": dict(os.environ), "directory": os.getcwd()}  # noqa: PTH109
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        socket.send_fds(connection, [b"\0"], [0, 1, 2])
        connection.sendall(json.dumps(job).encode() + b"\n")
        os._exit(int(connection.recv(16) or 1))


if "NETWORK_LOG" in os.environ:
    import network_guard  # noqa: F401

if "TEST_DBT_LOG" in os.environ and is_dbt_process():
    with open(os.environ["TEST_DBT_LOG"], "a") as log:  # noqa: PTH123
        print(os.environ.get("PYTEST_CURRENT_TEST", "").partition("::")[0], file=log)
    # A copy that a test installed has its own version of dbt.
    if os.environ.get("TEST_DBT_SOCKET") and sys.prefix == os.environ["TEST_DBT_PREFIX"]:
        delegate_to_fork_server(os.environ["TEST_DBT_SOCKET"])

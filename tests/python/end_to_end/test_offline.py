"""The guard under which test_docs.py, test_notebooks.py and test_install.py show that nothing uses the network.

It cannot see native code, so DuckDB's setting that downloads extensions is checked by itself.
"""

import socket
import subprocess
import sys

import pytest
import yaml
from offline import NetworkGuard
from support import ROOT


def test_the_hook_sees_and_blocks_a_childs_attempts_even_when_errors_are_swallowed(tmp_path):
    guard = NetworkGuard(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        child = (
            "import contextlib, socket\n"
            f"with contextlib.suppress(OSError): socket.create_connection({address})\n"
            "with contextlib.suppress(OSError): socket.getaddrinfo('localhost', None)"
        )
        parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
        subprocess.run([sys.executable, "-c", parent], env=guard.variables, check=True)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert guard.read_records()[-2:] == [["socket.connect", repr(address)], ["socket.getaddrinfo", "'localhost'"]]


def test_duckdb_downloads_no_extension(sample):
    assert sample.fetch("select current_setting('autoinstall_known_extensions')")[1] == [(False,)]
    profile = yaml.safe_load((ROOT / "profiles.yml").read_text())["sportsd"]["outputs"]["local"]
    assert profile["config_options"]["autoinstall_known_extensions"] is False

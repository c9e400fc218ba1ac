"""Nothing uses the network. An audit hook watches the sockets of every Python process, including children.

It cannot see native code, so DuckDB's setting that downloads extensions is checked by itself.
"""

import json
import socket
import subprocess
import sys

import pytest
import yaml
from support import BIN, ROOT, SAMPLE, get_environment


class NetworkGuard:
    def __init__(self, directory):
        self.directory, self.log = directory, directory / "network.log"
        variables = get_environment(NETWORK_LOG=self.log, HOME=directory, TEST_DBT_SOCKET="")
        # The product must turn telemetry off itself, not inherit that from this machine.
        switches = ("DO_NOT_TRACK", "GX_", "JUPYTER", "XDG_")
        self.variables = {name: value for name, value in variables.items() if not name.startswith(switches)}

    def run(self, *arguments):
        result = subprocess.run(arguments, cwd=self.directory, env=self.variables, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr

    def read_records(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    def assert_no_network_use(self, *processes):
        """Each of `processes` names a program that must have run under the hook."""
        assert [record for record in self.read_records() if record[0] != "started"] == []
        for name in processes:
            assert any(name in command for _, command in self.read_records()), name


@pytest.fixture
def guard(tmp_path):
    return NetworkGuard(tmp_path)


def test_the_hook_sees_and_blocks_a_childs_attempts_even_when_errors_are_swallowed(guard):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        child = (
            "import contextlib, socket\n"
            f"with contextlib.suppress(OSError): socket.create_connection({address})\n"
            "with contextlib.suppress(OSError): socket.getaddrinfo('localhost', None)"
        )
        guard.run(sys.executable, "-c", f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert guard.read_records()[-2:] == [["socket.connect", repr(address)], ["socket.getaddrinfo", "'localhost'"]]


@pytest.mark.slow
def test_build_score_check_and_report(guard):
    guard.run(BIN / "sportsd", "build")
    guard.run(BIN / "sportsd", "score", SAMPLE / "responses" / "men" / "responses_toy_sharp.json")
    guard.run(BIN / "sportsd", "check")
    guard.run(BIN / "sportsd", "report")
    guard.assert_no_network_use("pipeline.runner", "sportsd score", "sportsd check", "sportsd report")


@pytest.mark.slow
def test_notebooks(guard, sample_db):
    # Between them these use SQL cells, Altair and mplsoccer.
    first, last = sorted((ROOT / "notebooks").glob("[14]_*.ipynb"))
    guard.variables["SPORTSD_DB"] = str(sample_db)
    guard.run(BIN / "jupyter", "execute", first, last)
    guard.assert_no_network_use("ipykernel")


def test_duckdb_downloads_no_extension(sample):
    assert sample.fetch("select current_setting('autoinstall_known_extensions')")[1] == [(False,)]
    profile = yaml.safe_load((ROOT / "profiles.yml").read_text())["sportsd"]["outputs"]["local"]
    assert profile["config_options"]["autoinstall_known_extensions"] is False

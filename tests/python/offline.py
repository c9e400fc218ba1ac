"""Runs processes under startup/network_guard.py, an audit hook that every Python child process also installs."""

import json

from support import get_environment


class NetworkGuard:
    """`variables` is the environment for the processes to watch."""

    def __init__(self, directory, **variables):
        self.log = directory / "network.log"
        self.log.touch()
        variables = get_environment(NETWORK_LOG=self.log, HOME=directory, **variables)
        # The product must turn telemetry off itself, not inherit that from this machine.
        switches = ("DO_NOT_TRACK", "GX_", "JUPYTER", "XDG_")
        self.variables = {name: value for name, value in variables.items() if not name.startswith(switches)}

    def read_records(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    def assert_no_network_use(self, *processes):
        """Each of `processes` names a program that must have run under the hook."""
        assert [record for record in self.read_records() if record[0] != "started"] == []
        for name in processes:
            assert any(name in command for _, command in self.read_records()), name

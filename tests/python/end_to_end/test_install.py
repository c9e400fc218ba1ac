"""Installed outside the checkout, by pip and by uv, from a wheel and from a git URL. Use `-m install`."""

import json
import re
import subprocess
import sys
import zipfile

import pytest
from model_server import ModelServer
from offline import NetworkGuard
from snapshot import create_git_repository
from support import get_environment

pytestmark = pytest.mark.install


def run_command(*arguments, cwd, expected_status=0, **variables):
    variables = {name: value for name, value in get_environment(**variables).items() if name != "VIRTUAL_ENV"}
    result = subprocess.run(list(map(str, arguments)), cwd=cwd, env=variables, capture_output=True, text=True)
    assert result.returncode == expected_status, result.stdout + result.stderr
    return result


def list_files(directory):
    """Size and modification time by path, without Python's bytecode cache."""
    return {
        path: (path.stat().st_size, path.stat().st_mtime_ns)
        for path in directory.rglob("*")
        if "__pycache__" not in path.parts and path.is_file()
    }


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("sources")


@pytest.fixture(scope="module")
def sources(directory):
    url = create_git_repository(directory / "repository")
    # The wheel is built from the source distribution, so a file missing from either is detected.
    run_command("uv", "build", "--out-dir", directory, cwd=directory / "repository")
    [wheel] = directory.glob("*.whl")
    return {"wheel": wheel.as_uri(), "git": f"git+{url}"}


class Installation:
    """A new virtual environment, and a working directory beside it."""

    def __init__(self, directory, installer, python):
        self.directory, self.venv = directory, directory / "venv"
        if installer == "pip":
            run_command("uv", "venv", "--seed", "--python", python, self.venv, cwd=directory)
            self.install_command = [self.venv / "bin" / "pip", "install", "--no-compile"]
        else:
            run_command("uv", "venv", "--python", python, self.venv, cwd=directory)
            self.install_command = ["uv", "pip", "install", "--python", self.venv]

    def install(self, *arguments):
        run_command(*self.install_command, *arguments, cwd=self.directory)

    def run_sportsd(self, *arguments, **options):
        return run_command(self.venv / "bin" / "sportsd", *arguments, cwd=self.directory, **options)

    def query(self, sql):
        return json.loads(self.run_sportsd("sql", sql, "--format", "json").stdout)

    def get_missing_requirement(self, command):
        message = self.run_sportsd(command, expected_status=1).stderr
        assert "Traceback" not in message
        return re.search(r'install "(.+)"', message)[1]


def test_the_wheel_holds_the_whole_package_and_dbt_project(directory, sources):
    expected = set()
    for name in run_command("git", "ls-files", cwd=directory / "repository").stdout.splitlines():
        if name.startswith("src/"):
            expected.add(name.removeprefix("src/"))
        elif re.match(
            r"(\w+\.yml$|(analyses|macros|models|notebooks|sample|seeds)/|tests/(?!python|integration))", name
        ):
            expected.add(f"sportsd/project/{name}")
    with zipfile.ZipFile(next(directory.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("sportsd/")} == expected


@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_both_sources_install_and_name_their_missing_extras(installer, sources, tmp_path):
    installation = Installation(tmp_path, installer, sys.executable)
    for source, options in [("wheel", []), ("git", ["--force-reinstall", "--no-deps"])]:
        installation.install(sources[source], *options)
        assert all(name in installation.run_sportsd("--help").stdout for name in ("check", "report", "lab"))
        for command, extra in [("check", "check"), ("lab", "lab")]:
            pattern = rf"sportsd\[{extra}\] @ {re.escape(sources[source])}(@\w+)?"
            assert re.fullmatch(pattern, installation.get_missing_requirement(command))


def test_the_wheel_builds_reports_and_runs_a_model_on_python_3_15(sources, tmp_path):
    installation = Installation(tmp_path, "uv", "3.15")
    installation.install(sources["wheel"])
    (tmp_path / ".env").write_text("DBT_TARGET=production\n")
    files_before, guard = list_files(installation.venv), NetworkGuard(tmp_path)
    subprocess.run([installation.venv / "bin" / "sportsd", "build"], cwd=tmp_path, env=guard.variables, check=True)
    guard.assert_no_network_use("pipeline.runner")
    [release] = installation.query("from release")
    assert release["is_sample"] and release["folder"].startswith(str(installation.venv))
    assert "toy_sharp" in installation.run_sportsd("leaderboard").stdout
    assert list_files(installation.venv) == files_before

    requirement = installation.get_missing_requirement("report")
    assert requirement == f"sportsd[plot] @ {sources['wheel']}"
    installation.install(requirement, f"sportsd[run] @ {sources['wheel']}")
    installation.install("--dry-run", installation.get_missing_requirement("check"))
    installation.run_sportsd("report")
    assert "players" in (tmp_path / "report.html").read_text()
    with ModelServer() as server:
        options = ["--base-url", server.url, "--condition", "text", "--limit", "2", "--name", "mine", "--out", "runs"]
        installation.run_sportsd("run", "openai-api/local/m", *options, LOCAL_API_KEY="none")
    assert len(server.requests) == 2 and list(tmp_path.glob("runs/*/responses_mine__text.json"))

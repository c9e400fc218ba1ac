"""One small release, and a local server for Inspect's OpenAI client."""

import pytest
from inspect_ai.model import ModelAPI
from model_server import ModelServer
from support import read_csv, write_csv
from tenacity import wait_none

import sportsd
from sportsd.cli.commands import run_output
from sportsd.inference import log_conversion, runner, scorer, task
from sportsd.inference.release import read_release
from sportsd.sample import write_sample

from .helpers import EVENT_COUNT, KEY, MODEL, run_command_line


def write_release(directory):
    """A sample with images, whose options are stored best first so that keeping row order would leak."""
    directory /= "my release [1]"
    write_sample(directory, events=EVENT_COUNT // 2, games=3, runs=1, media=True)
    for path in directory.glob("answer_key/*_options.csv"):
        write_csv(path, sorted(read_csv(path), key=lambda row: -float(row["ev"])))
    for path in directory.glob("data/*/*/anon_map.png"):
        path.with_name("clip.mp4").write_bytes(b"\0\0\0\x18ftypmp42" + path.read_bytes()[-64:])
    return directory


@pytest.fixture(scope="session")
def release(build_once):
    with sportsd.connect(build_once("inference", write_release, exclude=["*"])) as warehouse:
        return read_release(warehouse)


@pytest.fixture(scope="session")
def option_values(release):
    """(split, uid) to action to EV, straight from the key's files."""
    entries = {}
    for split in ("men", "women"):
        for row in read_csv(release.info.directory / "answer_key" / f"{split}_options.csv"):
            entries.setdefault((split, row["uid"]), {})[row["action"]] = float(row["ev"])
    return entries


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOCAL_API_KEY", KEY)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "inspect_data"))
    monkeypatch.setattr(ModelAPI, "retry_wait", lambda _: wait_none())
    with ModelServer() as model_server:
        yield model_server


@pytest.fixture
def output_directory(tmp_path):
    return tmp_path / "output_directory"


@pytest.fixture
def arguments(release, server, output_directory):
    return [
        MODEL,
        "--release",
        str(release.info.directory),
        "--out",
        str(output_directory),
        "--base-url",
        server.url,
        "--name",
        "toy",
    ]


@pytest.fixture
def run(arguments, release, use_release, server, monkeypatch):
    """Run the command on the shared warehouse, unscored. `server.requests` then holds this run's alone."""
    use_release(release)
    monkeypatch.setattr(run_output, "print_scores", lambda *_: None)

    def run(*flags):
        server.requests.clear()
        return run_command_line(*arguments, "--max-retries", 0, *flags)

    return run


@pytest.fixture
def use_release(monkeypatch):
    """use_release(release) replaces each build of an answer key."""

    def use_release(release):
        for module in (runner, log_conversion):
            monkeypatch.setattr(module, "load_release", lambda *_, **__: release)
        for module in (scorer, task):
            monkeypatch.setattr(module, "load_temporary_release", lambda _: release)

    return use_release

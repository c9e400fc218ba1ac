"""`sportsd lab` copies the notebooks and starts a real JupyterLab that stays off the network."""

import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pytest
from support import BIN, ROOT, get_environment, run_sportsd

from sportsd.cli.commands.lab import OFFLINE_SETTINGS

NAMES = sorted(path.name for path in (ROOT / "notebooks").glob("*.ipynb"))


def test_an_edited_copy_is_kept_and_a_deleted_one_comes_back(sample_db, tmp_path):
    assert run_sportsd("lab", "--copy-only", "--db", sample_db, cwd=tmp_path).returncode == 0
    edited, deleted, *_ = (tmp_path / "sportsd-notebooks" / name for name in NAMES)
    edited.write_text("my work")
    deleted.unlink()
    assert run_sportsd("lab", "--copy-only", "--db", sample_db, cwd=tmp_path).returncode == 0
    assert edited.read_text() == "my work"
    assert deleted.read_bytes() == (ROOT / "notebooks" / deleted.name).read_bytes()


def test_without_a_warehouse_it_says_to_build_and_copies_nothing(tmp_path):
    result = run_sportsd("lab", cwd=tmp_path)
    assert result.returncode == 1
    assert "sportsd build" in result.stderr
    assert not list(tmp_path.iterdir())


@contextmanager
def start_jupyterlab(command, directory):
    """Start a server on loopback, with private settings, and give a function that reads from it."""
    private = {f"JUPYTER_{name}_DIR": directory for name in ("CONFIG", "DATA", "RUNTIME")}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--IdentityProvider.token=test"]
    with subprocess.Popen(
        [*command, *options],
        cwd=directory,
        env=get_environment(**private, JUPYTER_PREFER_ENV_PATH=0, NETWORK_LOG=directory / "network.log"),
        stderr=subprocess.PIPE,
        text=True,
    ) as server:

        def get(path, retries=100):
            try:
                with build_opener(ProxyHandler({})).open(f"{address}/{path}?token=test", timeout=30) as reply:
                    return reply.read().decode()
            except URLError as error:  # The server prints its address just before it listens.
                if not (retries and isinstance(error.reason, ConnectionRefusedError)):
                    raise
                time.sleep(0.1)
                return get(path, retries - 1)

        try:
            mentions = (re.search(r"http://127\.0\.0\.1:[1-9]\d*", line) for line in server.stderr)
            address = next(filter(None, mentions))[0]
            yield get
        finally:
            server.terminate()


def assert_offline(get):
    page = json.loads(re.search(r'id="jupyter-config-data"[^>]*>(.*?)</script>', get("lab"), re.S)[1])
    assert page["news"] == {"disabled": True}
    assert page["extensionManager"]["can_install"] is False
    assert json.loads(get("lab/api/update")) == {"notification": None}
    # By default these make the server fetch from the web.
    get("lab/api/news")
    get("lab/api/extensions")


@pytest.mark.slow
def test_the_command_serves_the_copies_offline_on_the_named_warehouse(sample_db, tmp_path):
    # Jupyter runs this file in the server, which shows what its kernels will inherit.
    (tmp_path / "jupyter_server_config.py").write_text(
        f"import os; open({str(tmp_path / 'db.txt')!r}, 'w').write(os.environ['SPORTSD_DB'])"
    )
    # The user's own settings beat the checkout's, so only the command's options can turn these off again.
    online = {"news_url": (tmp_path / "feed.xml").as_uri(), "extension_manager": "pypi"}
    (tmp_path / "jupyter_lab_config.json").write_text(json.dumps({"LabApp": online}))
    with start_jupyterlab([BIN / "sportsd", "lab", "--db", sample_db, "--"], tmp_path) as get:
        assert sorted(item["name"] for item in json.loads(get("api/contents"))["content"]) == NAMES
        assert_offline(get)
    assert (tmp_path / "db.txt").read_text() == str(sample_db)
    records = [json.loads(line) for line in (tmp_path / "network.log").read_text().splitlines()]
    assert {event for event, _ in records} == {"started"} and any("jupyterlab" in command for _, command in records)


def test_the_checkouts_environment_has_the_same_offline_settings():
    installed = Path(sys.prefix, "etc", "jupyter", "jupyter_lab_config.json")
    assert json.loads(installed.read_text()) == json.loads(OFFLINE_SETTINGS.read_text())

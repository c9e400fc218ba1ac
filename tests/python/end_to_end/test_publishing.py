"""A build replaces the warehouse whole or not at all. unit/test_publisher.py covers what needs no dbt process."""

import json
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import duckdb
import pytest
from filelock import FileLock
from support import (
    BIN,
    create_event,
    get_environment,
    run_dbt,
    run_sportsd,
    start_dbt,
    wait_until,
    write_key,
    write_responses,
)

import sportsd

pytestmark = pytest.mark.slow

EVENTS = [create_event(f"g{i}__e", game=f"g{i}") for i in range(4)]


class Project:
    """A warehouse and a release whose one model is renamed for each build, which shows what was published."""

    def __init__(self, directory):
        self.db = directory / 'it\'s "é" [1] #2; a=b {{ x }}' / "my results.db"
        self.db.parent.mkdir()
        self.cache_directory = Path(f"{self.db}.work")
        self.release = write_key(directory / "release", men=EVENTS)

    def write_model(self, model, answer="B"):
        shutil.rmtree(self.release / "responses", ignore_errors=True)
        write_responses(self.release, model, {item["uid"]: answer for item in EVENTS})

    def run_dbt(self, *arguments, **options):
        return run_dbt(*arguments, db=self.db, **options)

    def start_build(self, variables=None, **options):
        command = [BIN / "sportsd", "build", "--db", self.db]
        return subprocess.Popen(
            command,
            env=get_environment(**variables or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def publish_model(self, model):
        self.write_model(model)
        sportsd.build(self.release, db=self.db).close()
        assert self.get_published_model() == model

    def get_published_model(self):
        with sportsd.connect(self.db) as warehouse:
            [row] = warehouse.rows("select model, count(*) as score_count from scores where kind = 'model' group by 1")
        assert row["score_count"] == len(EVENTS)
        return row["model"]


@pytest.fixture(scope="module")
def first_build(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("publishing"))
    project.publish_model("old")
    with duckdb.connect(project.db) as connection:
        connection.execute("create table mine as select 42")
    return project, project.db.read_bytes()


@pytest.fixture
def project(first_build):
    """The same cache directory each time, with the model `old` published and `new` in the release."""
    project, content = first_build
    project.db.unlink(missing_ok=True)
    project.db.write_bytes(content)
    project.write_model("new")
    return project


def test_two_builds_at_once_both_finish(project):
    with FileLock(project.cache_directory / "lock"):
        builds = [project.start_build() for _ in range(2)]
        assert all("must wait" in build.stdout.readline() for build in builds)
    outputs = [build.communicate()[0] for build in builds]
    assert [build.returncode for build in builds] == [0, 0], outputs
    assert sum("Added 1 run: new\nRemoved 1 run: old" in output for output in outputs) == 1
    assert project.get_published_model() == "new"


def test_killing_the_command_alone_stops_dbt(project):
    build = project.start_build()
    assert "Building" in build.stdout.readline()
    build.kill()
    build.communicate()
    with FileLock(project.cache_directory / "lock", timeout=60):
        assert project.get_published_model() == "old"


def test_kill_at_seeded_moments(project):
    rng = random.Random(5)
    copy = project.cache_directory / "new.duckdb"
    for attempt, moment in enumerate(["copy", rng.randrange(5, 60)]):
        model_before = project.get_published_model()
        project.write_model(f"attempt{attempt}")
        process = start_dbt("build", "--exclude", "tag:grain", db=project.db)
        if moment == "copy":
            next(line for line in process.stdout if re.search(r" (\d\d+) of \1 ", line))
            wait_until(copy.exists, interval=0.001)
        else:
            next(line for line in process.stdout if f" {moment} of " in line)
        time.sleep(rng.uniform(0, 0.05))
        process.kill()
        process.communicate()
        assert process.returncode == -signal.SIGKILL
        assert project.get_published_model() in (model_before, f"attempt{attempt}")
    project.publish_model("last")
    with sportsd.connect(project.db) as warehouse:
        assert warehouse.fetch("from mine")[1] == [(42,)]


def test_a_full_disk_leaves_the_warehouse(project):
    """No file may grow past a share of the warehouse's size, which fails a write as a full disk does."""
    limit = project.db.stat().st_size // 2
    build = project.start_build(
        {"TEST_DBT_SOCKET": ""}, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    output = build.communicate()[0]
    assert (build.returncode, project.get_published_model()) == (1, "old"), output
    assert "Nothing was published" in output and "Traceback" not in output


def test_plain_dbt_reuses_the_release_and_an_open_reader_sees_the_result(project):
    def get_modification_times():
        return {path: path.stat().st_mtime_ns for path in [project.release, *project.release.rglob("*")]}

    (project.cache_directory / "sportsd_work.duckdb").write_bytes(os.urandom(5000))
    times_before = get_modification_times()
    with sportsd.connect(project.db) as notebook:
        query = "select model from leaderboard where kind = 'model' and split = 'all'"
        assert notebook.rows(query) == [{"model": "old"}]
        result = project.run_dbt("build", "--exclude", "tag:grain", "--exclude-resource-type", "unit_test")
        assert result.returncode == 0, result.stdout
        assert notebook.rows(query) == [{"model": "new"}]
    assert get_modification_times() == times_before
    for text in (f"Release:   {project.release}", f"Warehouse: {project.db}", "Added 1 run: new", "Removed 1 run: old"):
        assert text in result.stdout
    assert "SYNTHETIC" not in result.stdout and "[WARNING]" not in result.stdout

    output = project.run_dbt("test", "--select", "leaderboard").stdout
    assert "PASS leaderboard_grain" in output and "ERROR=0" in output
    assert "choice" in project.run_dbt("show", "--select", "scores", "--output", "json").stdout


def test_a_failed_test_leaves_the_warehouse(project):
    project.write_model("new", answer="unknown")
    result = project.run_dbt("build", "--select", "+assert_responses_are_understood")
    assert (result.returncode, project.get_published_model()) == (1, "old")
    assert "ERROR assert_responses_are_understood" in result.stdout and "Nothing was published" in result.stdout


def test_an_empty_build_publishes_nothing(project):
    result = project.run_dbt("build", "--empty", "--exclude", "tag:grain", "--exclude-resource-type", "unit_test")
    assert result.returncode == 0, result.stdout
    assert "Nothing was published: --empty" in result.stdout
    assert project.get_published_model() == "old"


def test_a_missing_release_is_named_and_never_the_sample(project):
    result = run_sportsd("build", "no such directory", "--db", project.db, cwd=project.release)
    assert (result.returncode, project.get_published_model()) == (1, "old")
    assert f"{project.release}/no such directory" in result.stderr
    assert not any(text in result.stderr for text in ("[ERROR]", "Runtime Error", "Compilation Error", "Traceback"))


def test_docs_and_a_partial_selection_work_before_any_build(tmp_path):
    db = tmp_path / "w.duckdb"
    result = run_dbt("docs", "generate", db=db)
    assert result.returncode == 0, result.stdout
    macros = json.loads((tmp_path / "target" / "manifest.json").read_text())["macros"].values()
    assert [macro["name"] for macro in macros if macro["package_name"] == "sportsd" and not macro["description"]] == []
    result = run_dbt("build", "--select", "+leaderboard", db=db)
    assert result.returncode == 0, result.stdout
    assert "Nothing was published: a build publishes only when" in result.stdout and not db.exists()
    assert run_dbt("docs", "generate", "--no-compile", db=db).returncode == 0
    assert "by regret" in (tmp_path / "target" / "catalog.json").read_text()

"""Opening and sharing a warehouse. The 0.1.0 fixture is the warehouse, so nothing here runs dbt."""

import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import duckdb
import numpy as np
import pytest
from stored_studies import extract_study

import sportsd
from sportsd.cli.main import main
from sportsd.core.errors import OutdatedWarehouseError


@pytest.fixture(scope="module")
def format_1_db(tmp_path_factory):
    study = extract_study(tmp_path_factory.mktemp("format_1"))
    shutil.rmtree(study / "release")
    shutil.rmtree(study / "my_runs")
    return study / "sportsd.duckdb"


@pytest.fixture
def warehouse(format_1_db):
    with sportsd.connect(format_1_db) as warehouse:
        yield warehouse


def test_commands_read_format_1_without_changing_it(format_1_db, tmp_path, capsys):
    def run_command(*arguments):
        assert main([*arguments, "--db", str(format_1_db)]) == 0
        return capsys.readouterr().out

    content = format_1_db.read_bytes()
    [annotated] = json.loads(run_command("sql", "select *, to_percent(0.5) from annotated", "--format", "json"))
    leaderboard = {row["contestant"]: row for row in json.loads(run_command("leaderboard", "--format", "json"))}
    assert (annotated["note"], annotated["regret"]) == ("first attempt", leaderboard["mine"]["regret"])
    assert "mine" in run_command("leaderboard")
    difference = json.loads(run_command("compare", "mine", "players", "--format", "json"))[0]["regret_diff"]
    assert difference == pytest.approx(leaderboard["mine"]["regret"] - leaderboard["players"]["regret"])
    assert "women" in run_command("compare", "mine", "players")
    run_command("export", str(tmp_path), "--only", "leaderboard", "scores")
    assert duckdb.sql(f"from '{tmp_path}/scores.parquet' where model = 'mine'").shape[0] == 24
    assert format_1_db.read_bytes() == content


def test_a_newer_mart_or_column_names_the_upgrade(warehouse):
    for sql in ("from option_features", "select newer_column from events"):
        with pytest.raises(OutdatedWarehouseError, match=f"run: sportsd build --db {warehouse.path}"):
            warehouse.rows(sql)


def test_a_newer_format_is_rejected(format_1_db, tmp_path):
    db = shutil.copy(format_1_db, tmp_path)
    with duckdb.connect(db) as connection:
        connection.execute("create table sportsd_internal.publication as select 99 as format_version")
    with pytest.raises(sportsd.SportsdError, match=r"stored format 99.*Upgrade sportsd"):
        sportsd.connect(db)


def test_a_corrupt_file_is_not_reported_as_locked(format_1_db, tmp_path):
    content = format_1_db.read_bytes()
    for corrupt_content in (content[:300_000], content[:4200] + b"x" * 7800 + content[12_000:]):
        (tmp_path / "w.duckdb").write_bytes(corrupt_content)
        with pytest.raises(sportsd.SportsdError, match="is corrupt"):
            sportsd.connect(tmp_path / "w.duckdb")


def test_each_thread_gets_its_own_rows_and_settings(warehouse):
    def run_queries(index):
        sql = "select ? as index, current_setting('disabled_optimizers') as disabled"
        if index % 3 == 0:
            with warehouse.override_setting("disabled_optimizers", "join_order"):
                return warehouse.rows(sql, [index])
        return warehouse.rows(sql, [index]) if index % 2 else warehouse.query(sql, [index]).to_pylist()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(run_queries, range(600))) == [
            [{"index": index, "disabled": "" if index % 3 else "join_order"}] for index in range(600)
        ]


def test_numpy_values_bind_as_python_values(warehouse):
    values = [np.int64(3), np.float32(0.5), np.True_, np.arange(2), [np.int32(1)]]
    expected = [{"value": value} for value in (3, 0.5, True, [0, 1], [1])]
    assert [warehouse.rows("select $step as value", {"step": value})[0] for value in values] == expected
    assert [warehouse.query("select ? as value", (value,)).to_pylist()[0] for value in values] == expected


def test_a_pickled_warehouse_reconnects(warehouse):
    with pickle.loads(pickle.dumps(warehouse)) as copy:
        assert copy.rows("from notes") == warehouse.rows("from notes")


FORK_SCRIPT = """
import os, signal, sys, threading, sportsd
warehouse = sportsd.connect(sys.argv[1])
count_scores = lambda: warehouse.rows("select count(*) from scores")
expected, stop = count_scores(), threading.Event()
def query_until_stopped():
    while not stop.is_set():
        count_scores()
thread = threading.Thread(target=query_until_stopped)
thread.start()
statuses = []
for action in ["query", "close", "delete", "exit"] * 2:
    if not os.fork():
        signal.alarm(20)
        if action == "query":
            assert count_scores() == expected
        elif action == "close":
            warehouse.close()
        elif action == "delete":
            del warehouse
        sys.exit()
    statuses.append(os.wait()[1])
stop.set()
assert statuses == [0] * 8 and count_scores() == expected, statuses
"""


def test_a_forked_child_reconnects_and_exits_cleanly(format_1_db):
    result = subprocess.run([sys.executable, "-c", FORK_SCRIPT, format_1_db], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr

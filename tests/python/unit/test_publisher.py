"""The publisher on small databases: it destroys nothing that a build does not own."""

import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from stored_studies import extract_study

from sportsd import SportsdError
from sportsd.pipeline.ownership import drop_obsolete_objects, record_publication
from sportsd.pipeline.publish import publish
from sportsd.pipeline.session import BuildSession


@pytest.fixture
def db(tmp_path):
    return tmp_path / "w.duckdb"


def publish_model(db, model, sql="", custom_models=()):
    """Publish a warehouse whose leaderboard names `model`. Returns the names of the stale custom models."""
    working_path = db.with_name("work.duckdb")
    working_path.unlink(missing_ok=True)
    custom_names = {("main", name) for name in custom_models}
    with duckdb.connect(working_path) as working:
        working.execute(f"""
            create schema sportsd_internal; create table sportsd_internal.runs as select '{model}' as model;
            create view leaderboard as from sportsd_internal.runs; comment on view leaderboard is 'A mart.';
            create view ablations as select 1; create macro compare() as table select 1; {sql}
        """)
        record_publication(working, db, custom_names)
        return [item.name for item in publish(working, working_path, db, custom_names)]


def run_sql(db, sql):
    with duckdb.connect(db) as connection:
        return connection.execute(sql).fetchall()


def start_writer(db, sql):
    """Run SQL on a writable connection in another process, which holds it until it is killed."""
    script = "import duckdb, sys; c = duckdb.connect(sys.argv[1]); c.execute(sys.argv[2]); print(flush=True); input()"
    process = subprocess.Popen([sys.executable, "-c", script, db, sql], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdout.readline() == b"\n"
    return process


def test_user_objects_survive_even_in_a_leftover_log(db):
    publish_model(db, "old")
    db.chmod(0o600)
    writer = start_writer(
        db,
        """
        create schema "my stuff"; create sequence ids; create type mood as enum ('up');
        create table "my stuff".notes (id integer primary key default nextval('ids'), feeling mood);
        insert into "my stuff".notes (feeling) values ('up'); comment on table "my stuff".notes is 'mine';
        create table child (id integer); create index by_id on child (id);
        create view models as select model from leaderboard;
        create macro twice(x) as x * 2; create macro names() as table from models;
        """,
    )
    with pytest.raises(SportsdError, match="open for writing"):
        publish_model(db, "blocked")
    writer.kill()
    writer.communicate()
    assert Path(f"{db}.wal").exists()
    for model in ("new", "newer"):
        publish_model(db, model)
        with duckdb.connect(db) as connection:
            assert connection.sql('select twice(id), feeling from "my stuff".notes').fetchall() == [(2, "up")]
            assert connection.sql("from names()").fetchall() == [(model,)]
            assert connection.sql("select index_name from duckdb_indexes()").fetchall() == [("by_id",)]
            assert connection.sql("select comment from duckdb_tables() where table_name = 'notes'").fetchall() == [
                ("mine",)
            ]
            assert connection.execute("select nextval('ids')").fetchone()[0] > 1
    assert db.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "sql"),
    [
        ("ablations", "drop view ablations; create table ablations as select 2"),
        ("ablations", "create or replace view ablations as select 2"),
        ("leaderboard", "create or replace view leaderboard as select 2; comment on view leaderboard is 'Mine.'"),
        ("compare", "create or replace macro compare() as table select 2"),
        ("NEW_MART", "create table NEW_MART as select 2"),
    ],
)
def test_a_user_object_with_the_name_of_a_mart_stops_publishing(db, name, sql):
    publish_model(db, "old")
    run_sql(db, sql)
    content = db.read_bytes()
    with pytest.raises(SportsdError, match=f"your own '{name}'"):
        publish_model(db, "new", "create view new_mart as select 1")
    assert db.read_bytes() == content


def test_a_replaced_mart_is_detected_in_format_1(db, tmp_path):
    shutil.move(extract_study(tmp_path) / "sportsd.duckdb", db)
    run_sql(db, "create or replace view ablations as select 2")
    with pytest.raises(SportsdError, match="your own 'ablations'"):
        publish_model(db, "new")


def test_a_retired_mart_is_dropped_and_a_missing_custom_model_is_kept_and_reported(db):
    custom_sql = "create table mine as from leaderboard"
    assert publish_model(db, "old", f"create view retired as select 1; {custom_sql}", ["mine"]) == []
    for model in ("new", "newer"):
        assert publish_model(db, model) == ["mine"]
    assert run_sql(db, "from mine") == [("old",)]
    assert run_sql(db, "from duckdb_views() where view_name = 'retired'") == []
    assert publish_model(db, "rebuilt", custom_sql, ["mine"]) == []
    assert run_sql(db, "from mine") == [("rebuilt",)]
    run_sql(db, "drop table mine")
    assert publish_model(db, "last") == []


def test_the_relation_of_a_deleted_model_leaves_the_working_database():
    with duckdb.connect() as working:
        working.execute("create view Kept as select 1; create table deleted as select 1")
        drop_obsolete_objects(working, {("main", "kept")})
        assert working.sql("show tables").fetchall() == [("Kept",)]


def test_other_files_are_rejected_but_an_empty_database_is_replaced(db, tmp_path):
    (tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    with sqlite3.connect(tmp_path / "other.db") as connection:
        connection.execute("create table t (x)")
    run_sql(tmp_path / "other.duckdb", "create table leaderboard as select 1")
    for name, message in [
        ("notes.csv", "not a sportsd warehouse"),
        ("other.db", "not a sportsd warehouse"),
        ("other.duckdb", "a database that sportsd did not make"),
    ]:
        content = (tmp_path / name).read_bytes()
        with pytest.raises(SportsdError, match=message):
            publish_model(tmp_path / name, "new")
        assert (tmp_path / name).read_bytes() == content
    duckdb.connect(db).close()
    publish_model(db, "new")
    assert run_sql(db, "from leaderboard") == [("new",)]


def test_a_log_without_its_database_is_renamed(db):
    Path(f"{db}.wal").write_bytes(b"leftover")
    publish_model(db, "new")
    assert run_sql(db, "from leaderboard") == [("new",)]
    assert [path.read_bytes() for path in db.parent.glob("*.wal.orphaned-*")] == [b"leftover"]


def test_only_a_complete_build_may_publish(db, tmp_path):
    (tmp_path / "dbt_project.yml").write_text("name: sportsd")
    session = BuildSession(db, tmp_path, {}, print)
    session.nodes = {
        name: {"unique_id": name, "name": name, "resource_type": kind, "config": {"materialized": kind}, "tags": tags}
        for name, kind, tags in [("mart", "model", []), ("invariant", "test", []), ("unique", "test", ["grain"])]
    }
    get_reason = session.get_reason_not_to_publish
    assert get_reason("build", {"mart", "invariant"}, reads_all_rows=True) is None
    assert "only `dbt build`" in get_reason("run", {"mart", "invariant"}, reads_all_rows=True)
    assert "--empty" in get_reason("build", {"mart", "invariant"}, reads_all_rows=False)
    assert "invariant did not" in get_reason("build", {"mart", "unique"}, reads_all_rows=True)
    assert "mart did not" in get_reason("build", {"invariant"}, reads_all_rows=True)

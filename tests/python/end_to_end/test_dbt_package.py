"""Another dbt project imports this one by git URL, with a plain profile."""

import json
import shutil
import subprocess
from types import SimpleNamespace

import duckdb
import pytest
from snapshot import create_git_repository
from support import BIN, ROOT, SAMPLE, assert_same_rows, get_environment

pytestmark = pytest.mark.slow

USERS_WAREHOUSE = "not to be replaced"
MARTS = {path.stem for path in (ROOT / "models" / "marts").rglob("*.sql")}


def run_consumer_dbt(project, *arguments, **variables):
    return subprocess.run(
        [BIN / "dbt", *arguments, "--no-use-colors"],
        cwd=project,
        env=get_environment(SPORTSD_GIT_URL=(project.parent / "repository").as_uri(), **variables),
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("package")
    create_git_repository(directory / "repository")
    project = shutil.copytree(ROOT / "tests" / "integration", directory / "consumer")
    shutil.copytree(SAMPLE, project / "release")
    (project / "sportsd.duckdb").write_text(USERS_WAREHOUSE)
    for arguments in (
        ["deps"],
        ["build", "--exclude", "tag:grain", "--vars", json.dumps({"sportsd_release": "release"})],
    ):
        result = run_consumer_dbt(project, *arguments)
        assert result.returncode == 0, result.stdout
        assert "published" not in result.stdout
    return project


@pytest.fixture
def query(project):
    with duckdb.connect(project / "consumer.duckdb", read_only=True) as connection:
        yield lambda sql, *parameters: connection.execute(sql, parameters).fetchall()


def test_marts_land_in_their_own_schema_and_the_consumer_keeps_its_naming(query):
    schemas = dict(query("select table_schema, list(table_name) from information_schema.tables group by all"))
    assert schemas.keys() == {"sportsd", "sportsd_internal", "lab", "lab_own_internal"}
    assert set(schemas["sportsd"]) == MARTS
    assert set(schemas["lab"]) == {"best_models", "events", "options"}
    assert schemas["lab_own_internal"] == ["sharp_against_players"]


def test_every_mart_has_the_values_of_the_warehouse(project, sample):
    with duckdb.connect(project / "consumer.duckdb", read_only=True) as connection:
        consumer = SimpleNamespace(query=lambda sql: connection.sql(sql).to_arrow_table())
        for mart in MARTS - {"release"}:
            assert_same_rows(consumer, sample, mart, f"sportsd.{mart}")
        assert connection.sql("select folder, is_sample from sportsd.release").fetchall() == [("release", True)]


def test_the_consumers_models_get_the_warehouses_values(query, sample):
    _, expected = sample.fetch("select contestant, regret from leaderboard where split = 'all' and kind = 'model'")
    assert dict(query("select contestant, regret from lab.best_models")) == pytest.approx(dict(expected))
    _, expected = sample.fetch("select split, regret_diff from compare('toy_sharp', 'players')")
    found = query("select split, regret_diff from lab_own_internal.sharp_against_players")
    assert dict(found) == pytest.approx(dict(expected))


def test_keyed_json_is_scored_in_the_consumers_database(query, tmp_path):
    json_file = SAMPLE / "responses" / "men" / "responses_toy_sharp.json"
    [(built,)] = query("select regret from sportsd.leaderboard where contestant = 'toy_sharp' and split = 'men'")
    assert query("select regret from sportsd.score_responses(?)", str(json_file)) == [(pytest.approx(built),)]

    best = query("select uid, arg_max(action, ev) from sportsd.options where split = 'men' group by uid")
    csv_file = tmp_path / "responses_best.csv"
    csv_file.write_text("uid,answer\n" + "".join(f"{uid},{action}\n" for uid, action in best))
    with pytest.raises(duckdb.Error, match="sportsd score"):
        query("from sportsd.score_responses(?)", str(csv_file))
    json_file = tmp_path / "responses_best.json"
    json_file.write_text(json.dumps(dict(best)))
    assert query("select regret, coverage from sportsd.score_responses(?)", str(json_file)) == [(0, 1)]


def test_nothing_is_published_or_replaced(project):
    assert (project / "sportsd.duckdb").read_text() == USERS_WAREHOUSE
    assert {path.name for path in project.rglob("*.duckdb*")} == {"consumer.duckdb", "sportsd.duckdb"}


def test_an_unset_release_is_an_error_and_not_the_sample(project, tmp_path):
    fresh = shutil.copytree(project, tmp_path / "consumer", ignore=shutil.ignore_patterns("*.duckdb"))
    result = run_consumer_dbt(fresh, "build")
    assert result.returncode == 1
    assert "Set the var sportsd_release" in result.stdout
    with duckdb.connect(fresh / "consumer.duckdb", read_only=True) as connection:
        assert not connection.sql("from information_schema.tables where table_schema = 'sportsd'").fetchall()

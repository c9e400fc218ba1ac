"""What users stored with earlier versions opens and rebuilds, and a build reuses what the warehouse remembers."""

import json
import shutil

import pytest
from pytest import approx
from stored_studies import extract_study
from support import run_dbt, run_sportsd

import sportsd
from sportsd.cli.main import main

LEADERBOARD = "select contestant, round(regret, 12) as regret from leaderboard where split = 'all'"
STORED_WAREHOUSES = [(1, "sportsd.duckdb", "mine"), (2, "sportsd.duckdb", "mine"), (2, "generated.duckdb", "half")]


def get_regrets(db):
    with sportsd.connect(db) as warehouse:
        return dict(warehouse.fetch(LEADERBOARD)[1])


@pytest.mark.parametrize(("format_version", "name", "contestant"), STORED_WAREHOUSES)
def test_a_stored_warehouse_opens_unchanged(format_version, name, contestant, tmp_path, capsys):
    study = extract_study(tmp_path, format_version)
    db = study / name
    content, regrets = db.read_bytes(), get_regrets(db)

    def run_command(*arguments):
        assert main([*map(str, arguments), "--db", str(db), "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    printed = {row["contestant"]: row["regret"] for row in run_command("leaderboard")}
    assert printed[contestant] == approx(regrets[contestant])
    # Format 1 has no function that scores a file.
    if format_version > 1:
        files = study.glob(f"*_runs/*/responses_{contestant}.json")
        assert run_command("score", *files)[0]["regret"] == approx(regrets[contestant])
    complete = "rule_shoot_or_forward" if contestant == "half" else contestant
    assert run_command("compare", complete, "players")[0]["regret_diff"] == approx(
        regrets[complete] - regrets["players"]
    )
    assert main(["export", str(tmp_path / "export"), "--db", str(db)]) == 0
    with sportsd.connect(db) as warehouse:
        assert warehouse.rows(f"from '{tmp_path}/export/leaderboard.parquet'") == warehouse.rows("from leaderboard")
    assert db.read_bytes() == content


def upgrade_study(parent_directory, format_version):
    """Rebuild a stored warehouse, and assert that its results, settings and user's objects remain."""
    study = extract_study(parent_directory, format_version)
    db, regrets = study / "sportsd.duckdb", get_regrets(study / "sportsd.duckdb")
    with sportsd.connect(db) as warehouse:
        annotated = warehouse.rows("select contestant, note from annotated")
        result = run_sportsd("build", "--db", db, cwd=parent_directory)
        assert result.returncode == 0, result.stderr
        assert not warehouse.is_outdated and bool(warehouse.rows("from option_features")) == (format_version > 1)
        assert warehouse.rows("select contestant, note from annotated") == annotated
        assert warehouse.fetch("select to_percent(2)")[1] == [(200,)]
    assert get_regrets(db) == regrets
    assert "No run or setting changed" in result.stdout and "ties = first" in result.stdout
    return study, regrets


@pytest.mark.slow
def test_a_format_2_warehouse_upgrades(tmp_path):
    upgrade_study(tmp_path, 2)


@pytest.mark.slow
def test_a_generated_release_from_0_2_0_rebuilds_with_its_run(tmp_path):
    db = extract_study(tmp_path, 2) / "generated.duckdb"
    queries = [
        "select split, uid, action, ev from options",
        "select split, uid, action, success_probability from option_features",
        "select split, uid, role, pitch_x, pitch_y from positions",
        "select contestant, probe, split, uid, answer, round(regret, 12) from scores",
    ]
    with sportsd.connect(db) as warehouse:
        expected = [warehouse.fetch(f"{query} order by all") for query in queries]
    messages = []
    with sportsd.build(db=db, on_message=messages.append) as warehouse:
        assert [warehouse.fetch(f"{query} order by all") for query in queries] == expected
        assert not warehouse.is_outdated and warehouse.rows("from release")[0]["is_generated"]
    assert messages == []


@pytest.mark.slow
def test_a_format_1_warehouse_upgrades_and_later_builds_add_to_it(tmp_path):
    study, regrets = upgrade_study(tmp_path, 1)

    # A moved study, plain dbt, and a relative directory that adds to the remembered one.
    study = study.rename(tmp_path / "moved")
    db = study / "sportsd.duckdb"
    for path in study.glob("my_runs/*/responses_mine.json"):
        (study / "more" / path.parent.name).mkdir(parents=True)
        shutil.copy(path, study / "more" / path.parent.name / "responses_copy.json")
    result = run_dbt("build", "--exclude", "tag:grain", db=db, settings={"responses": "more"})
    assert result.returncode == 0, result.stdout
    assert "Added 1 run: copy" in result.stdout and "Removed" not in result.stdout
    assert get_regrets(db) == regrets | {"copy": regrets["mine"]}

    shutil.rmtree(study / "my_runs")
    with pytest.raises(sportsd.SportsdError, match=f"--forget responses={study}/my_runs"):
        sportsd.build(db=db)
    messages = []
    sportsd.build(db=db, forget=[f"responses={study}/my_runs", "ties"], on_message=messages.append).close()
    assert "Removed 1 run: mine" in messages[-1] and "Changed ties: first -> mean" in messages[-1]
    assert get_regrets(db)["copy"] != regrets["mine"]

    result = run_sportsd("build", "release", "--fresh", cwd=study)
    assert "Removed 1 run: copy" in result.stdout and 'Changed aliases: {"S": "shoot"} -> {}' in result.stdout
    assert get_regrets(db).keys() == regrets.keys() - {"mine"}

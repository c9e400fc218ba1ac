"""A build reuses what the warehouse remembers, including a warehouse from 0.1.0."""

import shutil

import pytest
from format_1_study import extract_study
from support import dbt, sportsd_command

import sportsd

LEADERBOARD = "select contestant, round(regret, 12) as regret from leaderboard where split = 'all'"


def get_regrets(db):
    with sportsd.connect(db) as warehouse:
        return dict(warehouse.fetch(LEADERBOARD)[1])


def test_a_format_1_warehouse_upgrades_and_later_builds_add_to_it(tmp_path):
    study = extract_study(tmp_path)
    db, regrets = study / "sportsd.duckdb", get_regrets(study / "sportsd.duckdb")
    with sportsd.connect(db) as warehouse:
        annotated = warehouse.rows("select contestant, note from annotated")
        result = sportsd_command("build", "--db", db, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        assert not warehouse.is_outdated and warehouse.rows("from option_features") == []
        assert warehouse.rows("select contestant, note from annotated") == annotated
        assert warehouse.fetch("select to_percent(2)")[1] == [(200,)]
    assert get_regrets(db) == regrets
    assert "No run or setting changed" in result.stdout and "ties = first" in result.stdout

    # A moved study, plain dbt, and a relative directory that adds to the remembered one.
    study = study.rename(tmp_path / "moved")
    db = study / "sportsd.duckdb"
    for path in study.glob("my_runs/*/responses_mine.json"):
        (study / "more" / path.parent.name).mkdir(parents=True)
        shutil.copy(path, study / "more" / path.parent.name / "responses_copy.json")
    result = dbt("build", "--exclude", "tag:grain", db=db, settings={"responses": "more"})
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

    result = sportsd_command("build", "release", "--fresh", cwd=study)
    assert "Removed 1 run: copy" in result.stdout and 'Changed aliases: {"S": "shoot"} -> {}' in result.stdout
    assert get_regrets(db).keys() == regrets.keys() - {"mine"}

"""A run is scored only on a release whose letters name the teammates that the model was shown."""

import json
import shutil

import duckdb
import pytest
from compiled_data_tests import open_key_models
from pytest import approx
from stored_studies import extract_study
from support import SAMPLE, read_csv, write_csv

import sportsd
from sportsd.reading.run_records import read_run_record

LETTER_COLUMNS = {"action", "astar_letter", "human_letter"}


def compute_hashes(sample_db, release):
    with open_key_models(sample_db, release) as execute_sql:
        hashes = '"sportsd_work"."sportsd_internal"."int_stimulus_hashes"'
        return dict(execute_sql(f"select uid, stimulus_hash from {hashes} where split = 'men'"))


def edit_key_rows(release, edit_row):
    for path in release.glob("answer_key/men_*.csv"):
        write_csv(path, [edit_row(row) for row in read_csv(path)])


def swap_letters(row):
    return row | {name: {"A": "B", "B": "A"}.get(row[name], row[name]) for name in row.keys() & LETTER_COLUMNS}


def double_values(row):
    return row | {name: float(row[name]) * 2 for name in row.keys() & {"ev", "V_optimal", "V_human", "Delta"}}


@pytest.mark.parametrize("has_positions", [True, False])
@pytest.mark.parametrize("edit_row", [swap_letters, double_values])
def test_a_run_stays_valid_when_values_change_and_not_when_letters_do(
    sample, sample_db, tmp_path, edit_row, has_positions
):
    release = shutil.copytree(SAMPLE, tmp_path / "other")
    edit_key_rows(release, edit_row)
    if not has_positions:
        (release / "answer_key" / "men_positions.csv").unlink()
    path = release / "responses" / "men" / "responses_toy_mimic.json"
    expected_regret = sample.score(path).regret
    record = {"release_directory": str(release), "release_key_hash": "other"}
    record["stimulus_hashes"] = compute_hashes(sample_db, release)
    path.with_name("run_toy_mimic.json").write_text(json.dumps(record))
    if edit_row is double_values:
        assert sample.score(path).regret == approx(expected_regret)
    else:
        with pytest.raises(sportsd.SportsdError, match=f"run on {release}, and the letters .* differ in {SAMPLE}"):
            sample.score(path)


def test_a_format_2_record_gets_the_hashes_of_its_stored_key(sample_db, tmp_path):
    study = extract_study(tmp_path, 2)
    path = study / "generated_runs" / "men" / "run_half.json"
    expected = compute_hashes(sample_db, study / "generated")
    assert expected and json.loads(read_run_record(path))["stimulus_hashes"] == expected
    shutil.rmtree(study / "generated_runs" / ".keys")
    assert read_run_record(path) == path.read_text()


@pytest.mark.slow
def test_a_format_2_run_is_checked_by_build_and_by_score(tmp_path):
    study, db = extract_study(tmp_path, 2), tmp_path / "w.duckdb"
    release, runs = study / "generated", study / "generated_runs"
    path = runs / "men" / "responses_half.json"
    with sportsd.connect(study / "generated.duckdb") as stored:
        [(stored_regret,)] = stored.fetch("select regret from leaderboard where model = 'half' and split = 'men'")[1]

    edit_key_rows(release, double_values)
    with sportsd.build(release, db=db, responses=[runs]) as warehouse:
        assert warehouse.score(path).regret == approx(stored_regret * 2)

    edit_key_rows(release, swap_letters)
    with pytest.raises(sportsd.SportsdError, match=rf"run_half\.json: is from a run on .*differ in {release}"):
        sportsd.build(db=db)

    shutil.rmtree(runs / ".keys")
    with sportsd.connect(db) as warehouse, pytest.raises(sportsd.SportsdError, match="does not record whether"):
        warehouse.score(path)

    # Only a holdout's key states pitch positions, and it never has the key_hash of its runs.
    with duckdb.connect(db) as connection:
        connection.execute("update sportsd_internal.stg_sportsd__ground_truth set is_position_stated = true")
    with sportsd.connect(db) as warehouse:
        assert warehouse.score(path).regret == approx(stored_regret * 2)

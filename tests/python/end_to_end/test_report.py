"""Writing the report: what goes into the file, and what happens to the file when something is wrong."""

import base64
import gzip
import json
import math
import re
import shutil
from pathlib import Path

import pytest
from odd_releases import MANY_RUN_DIRECTORY_NAME, build_many_run_database
from stored_studies import extract_study
from support import run_sportsd

import sportsd
from sportsd import SportsdError
from sportsd.cli.main import main
from sportsd.report import selection, write_report, writer
from sportsd.report.pairs import read_pairs


def decode_data(page):
    return gzip.decompress(base64.b64decode(re.search(r'id="data">([^<]*)', page.read_text())[1])).decode()


def test_the_command_details_the_best_runs_and_those_named(sample_db, sample, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(selection, "DETAILED_RUN_COUNT", 1)
    monkeypatch.chdir(tmp_path)
    assert main(["report", "--db", str(sample_db), "--model", "toy_picks_a", "toy_steady"]) == 0
    output = capsys.readouterr()
    assert output.out == f"{tmp_path / 'report.html'}\n"
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]
    [(best_run,)] = sample.fetch("select arg_min(contestant, rank) from leaderboard where kind = 'model'")[1]
    detailed = json.loads(decode_data(tmp_path / "report.html"))["detailed"]
    assert set(detailed) == {best_run, "toy_picks_a", "toy_steady", "toy_steady__text"}
    assert "4 of 8 runs have event detail" in output.err


@pytest.mark.slow
def test_the_page_names_the_release_but_not_the_directories_above_it(build_once, tmp_path):
    with sportsd.connect(build_many_run_database(build_once)) as warehouse:
        [release] = warehouse.rows("from release")
        linked_page = write_report(warehouse, Path(release["folder"]).parent / "beside.html").path
        mailed_page = write_report(warehouse, tmp_path / "mailed.html", media=False).path
    for page in (linked_page, mailed_page):
        text = page.read_text() + decode_data(page)
        assert MANY_RUN_DIRECTORY_NAME in text
        assert release["content_hash"] in text
        assert "warehouses/" not in text
    assert json.loads(decode_data(linked_page))["media"]["links"][0]["map"].startswith(
        "my%20release%20%232%20%C3%A9/data/men/"
    )
    assert json.loads(decode_data(mailed_page))["media"] == {"status": "omitted"}


def test_an_unknown_model_gets_a_suggestion(sample, tmp_path):
    with pytest.raises(SportsdError, match=r"no model 'toy_shrap'.*toy_sharp"):
        write_report(sample, tmp_path / "report.html", models=["toy_shrap"])


def test_the_warehouse_cannot_be_taken_for_the_output(sample_db, tmp_path):
    db = shutil.copy(sample_db, tmp_path)
    result = run_sportsd("report", "--output", "sportsd.duckdb", cwd=tmp_path)
    assert (result.returncode, "ends in .html" in result.stderr) == (1, True)
    assert Path(db).read_bytes() == sample_db.read_bytes()


def test_a_failed_write_leaves_the_earlier_page_whole(sample, tmp_path, monkeypatch):
    page = tmp_path / "report.html"
    page.write_text("earlier")

    def raise_disk_full(path, text, **_):
        path.write_bytes(text[:100].encode())
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_text", raise_disk_full)
    with pytest.raises(OSError, match="No space"):
        write_report(sample, page)
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(page, "earlier")]


def test_a_page_never_mixes_two_builds(sample_db, key_only_db, tmp_path, monkeypatch):
    db, read = shutil.copy(sample_db, tmp_path / "live.duckdb"), writer.read_tables

    def rebuild_then_read(*arguments):
        shutil.copy(key_only_db, tmp_path / "next.duckdb").replace(db)
        return read(*arguments)

    monkeypatch.setattr(writer, "read_tables", rebuild_then_read)
    with sportsd.connect(db) as warehouse, pytest.raises(SportsdError, match="rebuilt"):
        write_report(warehouse, tmp_path / "report.html")


def test_a_format_1_warehouse_is_told_to_build(tmp_path):
    db = extract_study(tmp_path) / "sportsd.duckdb"
    with sportsd.connect(db) as warehouse, pytest.raises(SportsdError, match="run: sportsd build"):
        write_report(warehouse, tmp_path / "report.html")


def test_a_format_2_warehouse_has_a_page_without_experiments(tmp_path):
    with sportsd.connect(extract_study(tmp_path, 2) / "sportsd.duckdb") as warehouse:
        report = write_report(warehouse, tmp_path / "report.html")
        [(row_count,)] = warehouse.fetch("select count(*) from metrics where stratum = 'all'")[1]
    tables = json.loads(decode_data(report.path))["tables"]
    assert (report.needs_build, tables["experiment_metrics"]["rows"]) == (True, [])
    assert len(tables["metrics"]["rows"]) == row_count


def test_ratings_stop_at_their_budget_except_for_named_runs(sample, monkeypatch):
    [(option_count,)] = sample.fetch("select count(*) from options")[1]
    monkeypatch.setattr(selection, "MAX_RATING_COUNT", 2 * 3 * option_count)
    selected = selection.select_runs(sample, ["toy_picks_a"])
    assert selected.with_ratings == [*selected.runs[:2], "toy_picks_a"]


@pytest.mark.slow
def test_the_embedded_pairs_equal_compare(build_once):
    """Covers partial runs, a run of one split, baselines, other probes, and pairs beyond the detailed runs."""
    with sportsd.connect(build_many_run_database(build_once)) as warehouse:
        selected = selection.select_runs(warehouse, ["trial", "men_only", "lister"])
        pairs = read_pairs(warehouse, selected)
        names = pairs["names"]
        rows = [
            dict(zip(pairs["columns"], values, strict=False)) | {"a": names[index], "b": names[values[0]]}
            for index, packed in pairs["packed"].items()
            for values in json.loads(packed)
        ]
        assert len({(row["a"], row["b"]) for row in rows}) == math.comb(55 + 5, 2)

        for a, b, probe in [
            ("players", "trial", "q1_prob"),
            ("players", "random", None),
            ("toy_sharp", "trial", None),
            ("toy_sharp", "men_only", "q2_value"),
            ("lister", names[-1], None),
            (names[-2], names[-1], None),
        ]:
            actual = [row for row in rows if {row["a"], row["b"]} == {a, b} and row["requested_probe"] == probe]
            expected = warehouse.rows("from compare(?, ?, probe := ?)", [actual[0]["a"], actual[0]["b"], probe])
            for row, expected_row in zip(actual, expected, strict=True):
                keys = row.keys() & expected_row.keys()
                assert {"split", "n_events", "regret_diff_low", "p_value"} <= keys
                for key in keys:
                    tolerance = 1e-7 if "mde" in row else 5e-4 if key == "p_value" else 5e-5
                    assert row[key] == pytest.approx(expected_row[key], abs=tolerance), (a, b, key)

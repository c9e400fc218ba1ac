"""sportsd check: plausible releases pass, and every expectation has an input that it rejects."""

import io
import json
import shutil
from contextlib import chdir, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess

import duckdb
import pytest
from edge_case_release import MARKUP_NAME, build_edge_case_database
from playwright.sync_api import sync_playwright
from report_browser import find_browser
from support import ROOT, read_csv

import sportsd
from sportsd.cli.main import main
from sportsd.core.errors import BuildError
from sportsd.plausibility.checks import Check, read_checks
from sportsd.plausibility.suite import run_checks

CHECK_NAMES = [row["check_name"] for row in read_csv(ROOT / "seeds" / "plausibility_checks.csv")]
KEY_SPLITS = {"good", "other", "percent", "crowded", "one_game", "perfect", "flat", "seconds"}


def is_in_key_splits(subject):
    """The other splits of the release hold the worked cases."""
    return set(subject.rpartition("(")[2].rstrip(")").split(" and ")) <= KEY_SPLITS


@pytest.fixture(scope="module")
def implausible(build_once, tmp_path_factory):
    """The command on a release, beside a warehouse that must not be touched. test_docs.py runs it with a real build."""
    built_db, directory = build_edge_case_database(build_once), tmp_path_factory.mktemp("check")
    (directory / "sportsd.duckdb").write_text("the user's own")
    (directory / "tmp").mkdir()

    def copy_warehouse(release, *, db, responses, **_):
        assert (release, list(map(str, responses))) == ("release", ["runs"])
        return sportsd.connect(shutil.copy(built_db, db))

    stdout, stderr = io.StringIO(), io.StringIO()
    with pytest.MonkeyPatch.context() as patch, chdir(directory), redirect_stdout(stdout), redirect_stderr(stderr):
        patch.setattr("sportsd.cli.commands.check.build", copy_warehouse)
        patch.setattr("tempfile.tempdir", str(directory / "tmp"))
        status = main(["check", "release", "--responses", "runs", "--format", "json"])
    result = CompletedProcess([], status, stdout.getvalue(), stderr.getvalue())
    assert result.stdout, result.stderr
    failures = {row["check"]: set(filter(is_in_key_splits, row["failures"])) for row in json.loads(result.stdout)}
    return directory, result, failures


REJECTED = {
    "largest_ev": {"percent"},
    "most_options": {"crowded"},
    "flat_events": {"flat"},
    "minutes_out_of_range": {"seconds"},
    "largest_game": {"one_game"},
    "largest_stratum": {"perfect"},
    "player_accuracy": {"perfect"},
    "coverage": {"stopped (good)", "interrupted (good)", "limited_and_interrupted (good)"},
    "same_letter": {f"{MARKUP_NAME} (good)"},
    "undecided": {"constant (good)"},
    "probabilities_out_of_range": {"logits (good)"},
    "too_accurate": {"leak (good)"},
    "reversed": {"backwards (good)"},
    "copies": {"copy (good)", "original (good)"},
    "skill_drift": {"inconsistent (good and other)"},
}
DRIFTING = {"stakes_drift": "percent", "options_drift": "crowded"}


@pytest.mark.parametrize("name", CHECK_NAMES)
def test_each_check_rejects_its_input_and_nothing_else(implausible, name):
    *_, failures = implausible
    if name in DRIFTING:
        assert len(failures[name]) == 7
        assert all(DRIFTING[name] in pair.split(" and ") for pair in failures[name])
    else:
        assert failures[name] == REJECTED[name]


def test_the_mix_of_events_is_not_checked_in_a_subset(build_once, tmp_path):
    db = shutil.copy(build_edge_case_database(build_once), tmp_path)
    with duckdb.connect(db) as connection:
        connection.execute("update release set subset = 'where minute < 10'")
    with sportsd.connect(db) as warehouse:
        skipped = {check.name for check in read_checks(warehouse) if not check.values}
    assert skipped == {"flat_events", "largest_game", "largest_stratum", "player_accuracy", *DRIFTING}


def test_a_failure_sets_the_status_and_prints_the_likely_cause(implausible):
    _, result, _ = implausible
    assert result.returncode == 1
    assert "may have leaked" in result.stderr and "  leak (good): 1\n" in result.stderr


def test_checking_a_release_leaves_only_the_data_docs_behind(implausible):
    directory, *_ = implausible
    assert (directory / "sportsd.duckdb").read_text() == "the user's own"
    assert {path.name for path in directory.iterdir()} == {"sportsd.duckdb", "sportsd-checks", "tmp"}
    assert not list((directory / "tmp").iterdir())


@pytest.mark.slow
def test_data_docs_fetch_nothing_and_show_names_as_text(implausible):
    directory, *_ = implausible
    file = directory / "sportsd-checks" / "index.html"
    assert "http:" not in file.read_text() and "https:" not in file.read_text()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        # Without its content policy, so that the page is shown to be safe by itself.
        page = browser.new_page(offline=True, bypass_csp=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        assert requests == [file.as_uri()]
        assert f"{MARKUP_NAME} (good)" in page.inner_text("body")
        assert page.locator("img, script, link, a").count() == 0
        assert page.locator("section.failed").count() == len(CHECK_NAMES)


@pytest.mark.parametrize("db", ["sample_db", pytest.param("standin_db", marks=pytest.mark.slow), "key_only_db"])
def test_plausible_warehouses_pass(request, db, tmp_path, capsys):
    path = request.getfixturevalue(db)
    assert main(["check", "--db", str(path), "--docs", str(tmp_path), "--format", "json"]) == 0
    statuses = {row["check"]: row["status"] for row in json.loads(capsys.readouterr().out)}
    assert set(statuses.values()) == ({"passed", "skipped"} if db == "key_only_db" else {"passed"})
    assert statuses["coverage"] == ("skipped" if db == "key_only_db" else "passed")
    assert "Succeeded" in (tmp_path / "index.html").read_text()


def test_every_failure_is_reported_however_many():
    values = {str(number): number for number in range(1001)}
    [check], _ = run_checks([Check("count", None, 0, "A count", "None", values)])
    assert check.failures == {str(number): number for number in range(1, 1001)}


def test_a_second_run_replaces_its_own_page_and_nothing_else(sample_db, key_only_db, tmp_path):
    assert main(["check", "--db", str(sample_db), "--docs", str(tmp_path)]) == 0
    (tmp_path / "notes.txt").write_text("mine")
    assert main(["check", "--db", str(key_only_db), "--docs", str(tmp_path)]) == 0
    assert "(0 response files)" in (tmp_path / "index.html").read_text()
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(("docs", "file"), [("site", "site/index.html"), ("site", "site/a.txt"), ("a.txt", "a.txt")])
def test_a_directory_that_it_did_not_create_is_rejected(sample_db, tmp_path, capsys, docs, file):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("mine")
    assert main(["check", "--db", str(sample_db), "--docs", str(tmp_path / docs)]) == 1
    assert "did not create it" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--responses", "runs"], "need a release"),
        (["release", "--db", "x.duckdb"], "not both"),
        (["--db", "x.duckdb"], "There is no warehouse"),
    ],
)
def test_bad_requests_are_explained_and_write_nothing(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert main(["check", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_failed_build_does_not_mention_the_temporary_warehouse(tmp_path, monkeypatch, capsys):
    def fail(release, *, db, **_):
        raise BuildError(f"ERROR a cause\nThe warehouse at {db} is unchanged.", ["ERROR a cause"])

    monkeypatch.setattr("sportsd.cli.commands.check.build", fail)
    assert main(["check", "release", "--docs", str(tmp_path)]) == 1
    assert capsys.readouterr().err.endswith("ERROR a cause\nThe release does not build, so it was not checked.\n")


def test_the_mart_has_every_check_in_order(sample):
    assert [check.name for check in read_checks(sample)] == CHECK_NAMES


def test_a_check_has_one_row_for_each_subject(build_once):
    """A grain test would make every `dbt build` read every answer."""
    with sportsd.connect(build_edge_case_database(build_once)) as warehouse:
        _, keys = warehouse.fetch("select check_name, subject from plausibility")
    assert len(keys) == len(set(keys)) and {name for name, _ in keys} == set(CHECK_NAMES)

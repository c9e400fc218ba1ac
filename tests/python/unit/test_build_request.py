"""How a build merges its arguments over what the warehouse remembers, and how it detects changed inputs."""

import os
import shutil
from pathlib import Path

import pytest
from stored_studies import extract_study
from support import ROOT

from sportsd import SportsdError
from sportsd.pipeline.inputs import hash_inputs, hash_project
from sportsd.pipeline.request import collect_explicit_settings, merge_request
from sportsd.pipeline.session import BuildSession
from sportsd.pipeline.stored_settings import BuildRecord, complete_request
from sportsd.pipeline.summary import describe_changes
from sportsd.reading.files import MAX_FILE_BYTES
from sportsd.reading.listing import list_response_paths

# Where the format-1 study was written.
STORED_DIRECTORY = "/fixture/study"
REMEMBERED = {
    "release": "/release",
    "responses": ["/a", "/b"],
    "exclude": ["old*"],
    "aliases": {"S": "shoot", "pass": None},
    "ties": "first",
}


@pytest.fixture(autouse=True)
def clear_release_variable(monkeypatch):
    monkeypatch.delenv("SPORTSD_RELEASE", raising=False)


@pytest.mark.parametrize(
    ("arguments", "expected_changes"),
    [
        ({}, {}),
        ({"responses": [], "release": None, "fresh": False, "forget": None}, {}),
        ({"release": "/other/"}, {"release": "/other"}),
        ({"responses": ["/c", "/b/../a/"]}, {"responses": ["/a", "/b", "/c"]}),
        ({"exclude": "bad", "ties": "mean"}, {"exclude": ["old*", "bad"], "ties": "mean"}),
        ({"aliases": {"s": "A", "T": "B"}}, {"aliases": {"s": "A", "pass": None, "T": "B"}}),
        ({"exclude": [], "ties": None}, {"exclude": None, "ties": None}),
        (
            {"forget": ["ties", "alias=S", "responses=/a/"]},
            {"ties": None, "aliases": {"pass": None}, "responses": ["/b"]},
        ),
        ({"forget": "responses", "responses": "/c"}, {"responses": ["/c"]}),
    ],
)
def test_arguments_merge_over_remembered_values(arguments, expected_changes):
    assert merge_request(REMEMBERED, collect_explicit_settings(arguments, {})) == REMEMBERED | expected_changes


def test_fresh_ignores_remembered_values():
    assert merge_request(REMEMBERED, {"fresh": True, "probe": "choice"}) == {"probe": "choice"}


@pytest.mark.parametrize(
    ("item", "message"),
    [("tie", "remembers: aliases, exclude"), ("responses=/c", "are: /a, /b"), ("ties=first", "Omit the value")],
)
def test_forgetting_an_unknown_value_lists_the_known_ones(item, message):
    with pytest.raises(SportsdError, match=message):
        merge_request(REMEMBERED, {"forget": [item]})


def test_an_argument_overrides_a_project_var_which_overrides_the_environment(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPORTSD_RELEASE", "environment")
    for arguments, project_vars, expected in [
        ({"release": "argument"}, {"release": "project"}, "argument"),
        ({}, {"release": "project"}, "project"),
        ({}, {}, "environment"),
    ]:
        assert collect_explicit_settings(arguments, project_vars) == {"release": str(tmp_path / expected)}


def test_the_sample_replaces_real_results_only_when_named():
    previous = BuildRecord(REMEMBERED, False, {}, 2)
    with pytest.raises(SportsdError, match="replaced by the sample"):
        complete_request({}, {"fresh": True}, previous, ROOT / "sample")
    old_install = {"release": "/deleted/site-packages/sportsd/project/sample"}
    for request in ({}, old_install):
        completed = complete_request(request, {}, previous._replace(is_sample=True), ROOT / "sample")
        assert completed == {"release": str(ROOT / "sample")}


def resolve_request(db, **arguments):
    session = BuildSession(db, ROOT, arguments, print)
    session.resolve_request()
    return session.request


def test_format_1_directories_follow_the_warehouse_and_a_missing_one_is_an_error(tmp_path):
    study = extract_study(tmp_path)
    db = study / "sportsd.duckdb"
    request = resolve_request(db)
    assert (request["release"], request["responses"]) == (str(study / "release"), [str(study / "my_runs")])
    assert (request["ties"], request["aliases"]) == ("first", {"S": "shoot"})

    moved_runs = shutil.move(study / "my_runs", tmp_path / "moved_runs")
    with pytest.raises(SportsdError, match=f"--forget responses={STORED_DIRECTORY}/my_runs"):
        resolve_request(db)
    arguments = {"forget": [f"responses={STORED_DIRECTORY}/my_runs"], "responses": [moved_runs]}
    assert resolve_request(db, **arguments)["responses"] == [str(moved_runs)]
    shutil.rmtree(study / "release")
    with pytest.raises(SportsdError, match=f"remembered release {STORED_DIRECTORY}/release is missing"):
        resolve_request(db, **arguments)


def test_changes_name_each_run_and_setting():
    previous = BuildRecord({"ties": "mean", "probe": "choice"}, False, {"kept": 1, "edited": 2, "\x1bdeleted": 3}, 2)
    current = BuildRecord({"ties": "first", "probe": "choice"}, False, {"kept": 1, "edited": 4, "a": 5, "b": 6}, 2)
    assert describe_changes(previous, current).splitlines() == [
        "Added 2 runs: a, b",
        "Updated 1 run: edited",
        r"Removed 1 run: \x1bdeleted",
        "Changed ties: mean -> first",
    ]
    assert describe_changes(current, current) == ""


def write_keeping_time(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    os.utime(path, ns=(0, 0))


@pytest.mark.parametrize(
    ("name", "expected_source"),
    [
        ("release/answer_key/men_positions.csv", "answer_key"),
        ("release/manifest.csv", "answer_key"),
        ("release/GENERATED.txt", "answer_key"),
        ("release/responses/men/responses_a.JSONL", "responses"),
        ("release/responses/runs.csv", "responses"),
        ("runs/men/run_a.json", "responses"),
        ("runs/linked/responses_a.tsv", "responses"),
    ],
)
def test_an_edit_that_keeps_size_and_time_changes_the_hash_of_its_source(tmp_path, name, expected_source):
    (tmp_path / "runs").mkdir()
    (tmp_path / "target").mkdir()
    (tmp_path / "runs" / "linked").symlink_to(tmp_path / "target")
    (tmp_path / "runs" / "loop").symlink_to("loop")
    request = {"release": str(tmp_path / "release"), "responses": [str(tmp_path / "runs")]}
    hashes = []
    for text in ("A", "B", "A"):
        write_keeping_time(tmp_path / name, text)
        hashes.append(hash_inputs(request))
    for source in ("answer_key", "responses"):
        first, edited, restored = (getattr(item, source) for item in hashes)
        assert first == restored and (first != edited) == (source == expected_source)


def test_every_file_that_staging_would_read_is_hashed(tmp_path):
    """Otherwise a build with no other change would miss an edit to it."""
    suffixes = ["json", "JSONL", "ndjson", "csv", "tsv"]
    names = [*(f"responses_a.{suffix}" for suffix in suffixes), "replies_a.jsonl", "run_a.json"]
    subset = tmp_path / "subset.txt"
    paths = [subset, *(tmp_path / "responses" / "men" / name for name in names)]
    hashes = set()
    for text in ("A", "B"):
        for path in paths:
            write_keeping_time(path, text)
            found = hash_inputs({"release": str(tmp_path), "subset": str(subset)})
            hashes.add((found.answer_key, found.responses))
    assert len(hashes) == 2 * len(paths)


def test_a_file_is_hashed_up_to_the_size_limit(tmp_path):
    path = tmp_path / "responses" / "men" / "responses_a.json"
    write_keeping_time(path, "A")
    for size in (MAX_FILE_BYTES, MAX_FILE_BYTES + 1):
        os.truncate(path, size)
        [listed] = list_response_paths(tmp_path, [], [])
        assert (listed.content_hash is None) == (listed.error_message is not None) == (size > MAX_FILE_BYTES)


def test_listings_are_hashed_but_the_warehouse_is_not(tmp_path):
    request, db = {"release": str(tmp_path), "responses": [str(tmp_path / "runs")]}, tmp_path / "runs" / "w.duckdb"
    hashes = [hash_inputs(request)]
    for path in (db, Path(f"{db}.work/last_build.json"), "data/men/uid/frames/1.jpg", "runs/a/b/c/d/e/notes.txt"):
        write_keeping_time(tmp_path / path, "")
        hashes.append(hash_inputs(request))
    assert hashes[0] == hashes[2]
    assert hashes[2].answer_key != hashes[3].answer_key and hashes[3].responses != hashes[4].responses


def test_the_project_hash_covers_every_dbt_file(tmp_path):
    names = ["dbt_project.yml", "profiles.yml", "macros/a/b.sql", "models/a/b.yml", "seeds/a.csv", "tests/files/a.sql"]
    hashes = set()
    for text in ("A", "B"):
        for name in names:
            write_keeping_time(tmp_path / name, text)
            hashes.add(hash_project(tmp_path))
    assert len(hashes) == 2 * len(names)

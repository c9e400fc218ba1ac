"""After any sequence of changes, a rebuilt warehouse equals a fresh one, whichever shortcut the build took."""

import json
import os
import random
import re

import duckdb
import pytest
import yaml
from snapshot import copy_checkout
from support import (
    SAMPLE,
    assert_same_rows,
    create_event,
    read_csv,
    run_dbt,
    run_sportsd,
    write_csv,
    write_key,
    write_responses,
)

import sportsd
from sportsd.pipeline.builder import run_build
from sportsd.sample import write_sample

pytestmark = pytest.mark.slow

LIST_TABLES = "select schema_name || '.' || table_name from duckdb_tables() where database_name = 'warehouse'"
LIST_DEFINITIONS = """
    select view_name, sql from duckdb_views() where database_name = 'warehouse' and not internal
    union all select function_name, macro_definition from duckdb_functions() where database_name = 'warehouse'
"""


def get_definition_tokens(warehouse):
    """Sorted, because DuckDB prints an EXCLUDE list in any order."""
    return {name: sorted(re.findall(r"\w+|\S", sql)) for name, sql in warehouse.fetch(LIST_DEFINITIONS)[1]}


def assert_same_warehouse(actual_db, expected_db):
    """Equal tables and equal definitions imply equal views and functions."""
    with sportsd.connect(actual_db) as actual, sportsd.connect(expected_db) as expected:
        assert get_definition_tokens(actual) == get_definition_tokens(expected)
        assert sorted(actual.fetch(LIST_TABLES)[1]) == sorted(expected.fetch(LIST_TABLES)[1])
        for (table,) in expected.fetch(f"{LIST_TABLES} and table_name <> 'publication'")[1]:
            assert_same_rows(actual, expected, table)


def choose_response_file(release, rng):
    return rng.choice(sorted(release.glob("responses/*/responses_*.json")))


def write_keeping_size_and_time(path, text):
    status = path.stat()
    path.write_text(text)
    assert path.stat().st_size == status.st_size
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def add_run(release, rng):
    source = choose_response_file(release, rng)
    entries = json.loads(source.read_text())
    uids = rng.sample(sorted(entries), len(entries) - rng.choice([0, 1, 20]))
    source.with_name(f"responses_new{rng.randrange(999)}.json").write_text(
        json.dumps({uid: entries[uid] for uid in uids})
    )


def edit_run(release, rng):
    path = choose_response_file(release, rng)
    write_keeping_size_and_time(
        path, path.read_text().replace('"A"', '"@"').replace('"B"', '"A"').replace('"@"', '"B"')
    )


def rename_run(release, rng):
    path = choose_response_file(release, rng)
    path.rename(path.with_name(f"responses_renamed{rng.randrange(999)}__text.json"))


def delete_run(release, rng):
    choose_response_file(release, rng).unlink()


def edit_run_metadata(release, rng):
    path = choose_response_file(release, rng)
    name = path.stem.removeprefix("responses_")
    path.with_name(f"run_{name}.json").write_text(json.dumps({"cost": rng.random(), "experiment": "pilot"}))
    (release / "responses" / "runs.csv").write_text(f"contestant,size{rng.randrange(99)}\n{name},{rng.randrange(99)}\n")


def build_and_count_nodes(release, db, **settings):
    """Returns the warnings and summary, and the number of nodes that dbt ran."""
    totals = []
    result = run_build(db, {"release": release, **settings}, print, lambda _, total: totals.append(total))
    return (result.warnings, result.summary.replace(str(db), "")), max(totals, default=0)


def test_every_shortcut_equals_a_fresh_build(tmp_path):
    rng = random.Random(1)
    release, db = tmp_path / "release", tmp_path / "rebuilt.duckdb"
    write_sample(release, seed=1, games=5, events=40, runs=6)
    # A warning about the key, which a build that skips the key's tests must still print.
    truth = release / "answer_key" / "men_ground_truth.csv"
    write_csv(truth, [row | {"n_pass_options": 99} for row in read_csv(truth)])
    output, all_node_count = build_and_count_nodes(release, db)
    assert any("assert_n_pass_options" in warning for warning in output[0])
    assert build_and_count_nodes(release, db) == (output, 0)

    changes = [add_run, rename_run, delete_run, edit_run_metadata]
    for change in [*rng.sample(changes, 4), *rng.choices(changes, k=2), edit_run]:
        change(release, rng)
    output, node_count = build_and_count_nodes(release, db)
    assert 0 < node_count < all_node_count / 2
    assert build_and_count_nodes(release, db) == (output, 0)
    assert build_and_count_nodes(release, tmp_path / "fresh.duckdb")[0] == output
    assert_same_warehouse(db, tmp_path / "fresh.duckdb")

    with duckdb.connect(db) as connection:
        connection.execute("delete from sportsd_internal.int_events")
    assert build_and_count_nodes(release, db)[0] == output
    assert_same_warehouse(db, tmp_path / "fresh.duckdb")

    options = release / "answer_key" / "men_options.csv"
    write_keeping_size_and_time(options, options.read_text().replace(",0.0", ",0.1"))
    edit_run(release, rng)
    # A run that skips a model must not record rows made from its stale table as current.
    assert run_dbt("run", "--select", "+int_scores", "--exclude", "int_events", db=db).returncode == 0
    settings = {"warn_only": ["assert_a_star_has_the_top_ev"], "probe": "q1_prob"}
    for path in (db, tmp_path / "second.duckdb"):
        assert build_and_count_nodes(release, path, **settings)[1] == all_node_count
    assert_same_warehouse(db, tmp_path / "second.duckdb")


def test_a_write_during_a_build_and_a_change_of_each_scoring_setting_reload_the_run(tmp_path):
    release, db = write_key(tmp_path / "release", men=[create_event("g1__e")]), tmp_path / "w.duckdb"
    probe = {"a": {"X": 1, "B": 2, "Y": 3}, "b": {"X": 3, "B": 1, "Y": 2}}
    write_responses(release, "mine", {"g1__e": {"q3_ev": probe}})

    def build_and_get_answer(settings, **options):
        with sportsd.build(release, db=db, settings=settings, **options) as warehouse:
            return warehouse.rows("from scores where model = 'mine'")[0]["answer"]

    def edit_after_listing(completed, _):
        """Every edit differs, so whichever one is listed is gone when the file is loaded."""
        write_responses(release, "mine", {"g1__e": {"q3_ev": {"a": {"B": completed / 1000}}}})

    settings = {"probe_path": "$.a", "rank_order": "low", "aliases": {"X": "A", "Y": "shoot"}}
    with pytest.raises(sportsd.SportsdError, match=r"responses_mine\.json changed during the build"):
        build_and_get_answer(settings, on_progress=edit_after_listing)
    # The first content again: the rows of the edited file must not be stored under its hash.
    write_responses(release, "mine", {"g1__e": {"q3_ev": probe}})
    assert build_and_get_answer(settings) == "A"
    assert build_and_get_answer({"aliases": {"X": "shoot", "Y": "A"}}) == "SHOOT"
    assert build_and_get_answer({"probe_path": "$.b"}) == "B"
    assert build_and_get_answer({"rank_order": "high"}) == "SHOOT"


def test_batches_and_custom_models_are_published_and_edited_sql_reloads_the_runs(tmp_path, sample):
    project, db = copy_checkout(tmp_path / "project"), tmp_path / "w.duckdb"
    assert sum(path.stat().st_size for path in SAMPLE.glob("responses/*/*")) > 400_000
    configuration = yaml.safe_load((project / "dbt_project.yml").read_text())
    configuration["vars"]["max_batch_bytes"] = 200_000
    (project / "dbt_project.yml").write_text(yaml.safe_dump(configuration))
    (project / "models" / "custom" / "oracle_regret.sql").write_text(
        "{{ config(materialized='table') }} select max(regret) from {{ ref('scores') }} where model = 'oracle'"
    )
    [scores] = project.glob("models/**/int_scores.sql")
    scores.write_text(f"select * replace (regret + 1 as regret) from (\n{scores.read_text()})")
    result = run_sportsd("build", SAMPLE, "--db", db, PYTHONPATH=f"{project}/src:{os.environ['PYTHONPATH']}")
    assert result.returncode == 0, result.stderr
    with sportsd.connect(db) as warehouse:
        assert warehouse.fetch("from main.oracle_regret")[1] == [(1,)]
        for relation in ("ratings", "response_problems", "(select contestant, probe, split, uid, skill from scores)"):
            assert_same_rows(warehouse, sample, relation)

    messages = []
    with sportsd.build(db=db, on_message=messages.append) as warehouse:
        for mart in ("ratings", "scores", "metrics", "leaderboard", "response_problems", "probability_quality"):
            assert_same_rows(warehouse, sample, mart)
    assert any("custom model 'oracle_regret'" in message and "stale" in message for message in messages)

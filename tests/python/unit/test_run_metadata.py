"""The SQL that turns runs.csv lines and run records into `runs`, on tables in memory."""

import json
from functools import cache

import duckdb
import pytest
from sql_templates import render_model, render_sql
from support import ROOT

STAGING_TABLES = """
    create table int_runs as
    select row_number() over () as run_id, *
    from (values
        ('human', 'players', 'full', 'players'), ('model', 'players', 'full', 'model:players'),
        ('model', 'a', 'full', 'a'), ('model', 'a', 'text', 'a__text'), ('model', 'b', 'full', 'b')
    ) as runs (kind, model, condition, contestant);
    create table int_run_probes as select run_id, unnest(['men', 'women']) as split from int_runs;
    create table stg_sportsd__run_attributes (
        file varchar, line bigint, contestant varchar, attributes map(varchar, varchar), error_message varchar
    );
    create table stg_sportsd__run_records (file varchar, split varchar, contestant varchar, record json);
"""


@cache
def render_queries():
    tests = [
        ROOT / "tests" / "experiments" / f"assert_run_metadata_{name}.sql" for name in ("is_valid", "matches_the_runs")
    ]
    return render_model("int_run_attributes"), render_model("runs"), [render_sql(path.read_text()) for path in tests]


def build_runs(lines=(), records=()):
    """Runs, errors and warnings for `lines` of (contestant, attributes), `records` of (split, contestant, record)."""
    attributes_query, runs_query, test_queries = render_queries()
    with duckdb.connect() as connection:
        connection.execute(STAGING_TABLES)
        for line, (contestant, attributes) in enumerate(lines, start=2):
            insert = "insert into stg_sportsd__run_attributes values ('runs.csv', ?, ?, ?::json, null)"
            connection.execute(insert, [line, contestant, json.dumps(attributes)])
        for split, contestant, record in records:
            row = [f"{split}/run_{contestant}.json", split, contestant, json.dumps(record)]
            connection.execute("insert into stg_sportsd__run_records values (?, ?, ?, ?)", row)
        connection.execute(f"create table int_run_attributes as {attributes_query}; create table runs as {runs_query}")
        runs = {row["contestant"]: row for row in connection.sql("from runs").to_arrow_table().to_pylist()}
        return runs, *(
            "\n".join(f"{row[0]}: {row[2]}" for row in connection.sql(query).fetchall()) for query in test_queries
        )


def test_numbers_are_read_as_people_write_them():
    values = {"1500": 1500, "1.5e3": 1500, "1,500.0": 1500, "1.5k": 1500, "7B": 7e9, "350 M": 3.5e8, "$0.32": 0.32}
    values |= {"0,125": 0.125, "1,5": 1.5, "7,000,000": 7e6, "-2": -2, "1,500": None, "large": None, "1e999": None}
    attributes = {f"column_{index}": text for index, text in enumerate(values)}
    runs, errors, warnings = build_runs([("a", attributes | {"checkpoint_step": "1,500", "repeat_index": "2.0"})])
    numbers = dict(runs["a"]["numeric_attributes"])
    assert {text: numbers.get(name) for name, text in attributes.items()} == values
    assert (runs["a"]["checkpoint_step"], runs["a"]["repeat_index"], errors, warnings) == (1500, 2, "", "")


def test_an_invalid_or_ambiguous_number_is_an_error():
    line = {
        "checkpoint_step": "2.000",
        "repeat_index": "1.5",
        "input_tokens": "1e30",
        "output_tokens": "many",
        "cost": "1,500",
    }
    _, errors, _ = build_runs([("a", line)])
    assert len(errors.splitlines()) == len(line)
    assert 'runs.csv, line 2: checkpoint_step must be an integer such as 1500, not "2.000"' in errors


def test_contradictions_are_errors_unless_the_csv_overrides_them():
    records = [("men", "a", {"experiment": "x"}), ("women", "a", {"experiment": "y"})]
    assert '"x" in men/run_a.json; "y" in women/run_a.json' in build_runs([], records)[1]
    runs, errors, _ = build_runs([("a", {"experiment": "z"}), ("a", {"experiment": "z"})], records)
    assert (runs["a"]["experiment"], errors) == ("z", "")
    assert "a has several values of family" in build_runs([("a", {"family": "x"}), ("a", {"family": "y"})])[1]


def test_totals_need_every_split_and_count_a_record_once():
    men, women = ("men", "a", {"input_tokens": 5, "cost": 1.5}), ("women", "a", {"input_tokens": 5, "cost": None})
    runs, *_ = build_runs([], [men, men, women])
    assert (runs["a"]["input_tokens"], runs["a"]["cost"]) == (10, None)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([], {"players": "players", "model:players": "model:players", "a": "a", "a__text": "a"}),
        ([("b", {"experiment": "a"})], {"b": "a", "a": "model:a", "a__text": "a"}),
        ([("players", {"experiment": "x"})], {"players": "players", "model:players": "x"}),
    ],
)
def test_a_shared_name_never_makes_a_repeat(lines, expected):
    runs, *_ = build_runs(lines)
    assert {contestant: runs[contestant]["experiment"] for contestant in expected} == expected


def test_an_unknown_contestant_and_a_repeated_index_are_warnings():
    line = {"experiment": "x", "repeat_index": "0"}
    _, errors, warnings = build_runs([("a", line), ("b", line), ("c", line)])
    assert errors == ""
    assert 'runs.csv, line 4: no response file belongs to the contestant "c"' in warnings
    assert "a, b share the experiment x" in warnings


def test_a_step_under_another_header_is_read_or_is_a_warning():
    runs, _, warnings = build_runs(
        [
            ("a", {"experiment": "x", "global_step": "100"}),
            ("b", {"experiment": "x", "global_step": "200"}),
            ("a__text", {"experiment": "x", "checkpoint step": "300", "repeat-index": "1"}),
        ]
    )
    assert (runs["a__text"]["checkpoint_step"], runs["a__text"]["repeat_index"]) == (300, 1)
    assert "x differ in global_step" in warnings


def test_a_missing_value_marker_is_a_blank_cell():
    line = {"experiment": "NA", "checkpoint_step": "NA", "cost": "nan", "repeat_index": "#N/A"}
    runs, errors, warnings = build_runs([("a", line), ("b", line)])
    assert (runs["a"]["experiment"], runs["b"]["experiment"], runs["a"]["cost"]) == ("a", "b", None)
    assert errors == warnings == ""


def test_the_attributes_object_of_a_record_wins_and_long_fields_stay_out():
    record = {
        "model": "provider/id",
        "experiment": None,
        "prompt_text": "Pick one.",
        "release_directory": "/data",
        "stimulus_hashes": {"u1": "abc"},
        "settings": {"temperature": 1},
        "attributes": {"model": "short", "Size": "7B", "experiment": "x", "checkpoint_step": "5", "condition": "full"},
    }
    runs, errors, _ = build_runs([], [("men", "a", record)])
    assert dict(runs["a"]["attributes"]) == {"model": "short", "size": "7B", "temperature": "1", "condition": "full"}
    assert (runs["a"]["experiment"], runs["a"]["checkpoint_step"], errors) == ("x", 5, "")


def test_a_run_without_a_step_is_kept_apart_from_those_with_one():
    runs, errors, warnings = build_runs(
        [("a", {"experiment": "x", "checkpoint_step": "100"}), ("b", {"experiment": "x"})]
    )
    assert (runs["a"]["experiment"], runs["b"]["experiment"], errors) == ("x", "x (no step)", "")
    assert "runs.csv, line 3: b has no checkpoint_step, unlike other runs of x. Give its step" in warnings


def test_records_of_different_models_are_repeats_only_if_the_user_groups_them():
    records = [("men", name, {"experiment": "x", "model": f"lab/{name}"}) for name in "ab"]
    runs, _, warnings = build_runs([], records)
    assert (runs["a"]["experiment"], runs["b"]["experiment"]) == ("x (lab/a)", "x (lab/b)")
    assert "a has another model than other repeats of x" in warnings
    runs, _, warnings = build_runs([(name, {"experiment": "x"}) for name in "ab"], records)
    assert (runs["a"]["experiment"], runs["b"]["experiment"], warnings) == ("x", "x", "")


def test_a_run_whose_splits_have_different_models_is_an_error():
    _, errors, _ = build_runs([], [("men", "a", {"model": "old"}), ("women", "a", {"attributes": {"model": "new"}})])
    assert 'a has several values of model: "old" in men/run_a.json; "new" in women/run_a.json' in errors

"""Runs the answer key's data tests, as dbt compiled them for a warehouse, over the rows of another release."""

import csv
import json
import re
from functools import cache

import duckdb
from support import ROOT

RELATION = re.compile(r'"sportsd_work"\."(\w+)"\."(\w+)"')
STAGED_ROWS = ("sportsd_internal", "stg_sportsd__key_records")
# The rows of these relations are not copied from the warehouse.
EMPTY_TABLES = {"stg_sportsd__key_records", "stg_sportsd__media"}


def read_key_records(release):
    """The rows of stg_sportsd__key_records for well-formed CSV files."""
    for path in sorted(release.glob("answer_key/*.csv")):
        split, role = path.stem.split("_", 1)
        header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
        header = [name.lower() for name in header]
        file = {"file": f"answer_key/{path.name}", "role": role, "split": split, "header": header}
        yield file | {"line": 0, "fields": None}
        for line, row in enumerate(rows, 1):
            yield file | {
                "line": line,
                "fields": {name: cell.strip() or None for name, cell in zip(header, row, strict=True)},
            }


def run_key_tests(db, release):
    """Return {"ERROR name" or "WARNING name": [offending lines]}. As in dbt, an error skips the tests downstream."""
    [compiled_directory] = db.parent.glob(f"{db.name}.work/target*/compiled/sportsd")
    models = {path.stem: path.read_text() for path in compiled_directory.glob("models/**/*.sql")}
    test_paths = [
        *compiled_directory.glob("tests/answer_key/*.sql"),
        *compiled_directory.glob("tests/files/*_key_files_*.sql"),
    ]
    tests = {path.stem.removeprefix("assert_"): path.read_text() for path in test_paths}
    connection = duckdb.connect()
    connection.execute(f"attach '{db}' as built (read_only); attach ':memory:' as sportsd_work; use sportsd_work")
    connection.execute("create schema sportsd_internal")

    def is_derived(name):
        return name in models and name not in EMPTY_TABLES

    @cache
    def get_ancestors(sql):
        parents = set(RELATION.findall(sql))
        return parents.union(*(get_ancestors(models[name]) for _, name in parents if is_derived(name)))

    @cache
    def create_relation(schema, name):
        if is_derived(name) and STAGED_ROWS in get_ancestors(models[name]):
            execute_sql(f"create table {schema}.{name} as {models[name]}")
        else:
            connection.execute(
                f"create table {schema}.{name} as from built.{schema}.{name} where {name not in EMPTY_TABLES}"
            )

    def execute_sql(sql):
        for relation in RELATION.findall(sql):
            create_relation(*relation)
        return connection.execute(sql)

    create_relation(*STAGED_ROWS)
    types = {
        "file": "text",
        "role": "text",
        "split": "text",
        "header": "text[]",
        "line": "int",
        "fields": "map(text, text)",
    }
    connection.execute(
        f"insert into {'.'.join(STAGED_ROWS)} by name select unnest(from_json(?, ?), max_depth := 2)",
        [json.dumps([*read_key_records(release)]), json.dumps([types])],
    )
    reports, failed_inputs = {}, []
    for name, sql in sorted(tests.items(), key=lambda test: len(get_ancestors(test[1]))):
        inputs = set(RELATION.findall(sql))
        upstream = [get_ancestors(models[model]) for _, model in inputs if is_derived(model)]
        if any(failed <= ancestors for failed in failed_inputs for ancestors in upstream):
            continue
        if rows := execute_sql(f"select concat_ws(': ', file, uid, detail) from ({sql}\n) order by 1").fetchall():
            [source] = ROOT.glob(f"tests/*/assert_{name}.sql")
            is_warning = "severity='warn'" in source.read_text()
            reports[f"{'WARNING' if is_warning else 'ERROR'} {name}"] = [line for (line,) in rows]
            failed_inputs += [] if is_warning else [inputs]
    connection.close()
    return reports

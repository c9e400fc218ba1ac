"""Runs the answer key's models and data tests, as dbt compiled them for a warehouse, on another release."""

import json
import re
from contextlib import contextmanager
from functools import cache

import duckdb
from support import ROOT

from sportsd.pipeline import staging

RELATION = re.compile(r'"sportsd_work"\."(\w+)"\."(\w+)"')
PYTHON_MODELS = {"stg_sportsd__key_files": staging.stage_key_files, "stg_sportsd__media": staging.stage_media}


@cache
def read_compiled_sql(db, pattern):
    [directory] = db.parent.glob(f"{db.name}.work/target*/compiled/sportsd")
    return {path.stem: path.read_text() for path in directory.glob(pattern)}


def get_inputs(sql):
    return {name for _, name in RELATION.findall(sql)}


@cache
def get_ancestors(db, sql):
    models, parents = read_compiled_sql(db, "models/**/*.sql"), get_inputs(sql)
    return parents.union(*(get_ancestors(db, models[name]) for name in parents if name in models))


@contextmanager
def open_key_models(db, release):
    """Yield a function that runs SQL. Models of the key are computed from `release`, and others copied from `db`."""
    models = read_compiled_sql(db, "models/**/*.sql")

    @cache
    def create_relation(schema, name):
        if name in PYTHON_MODELS:
            settings = connection.sql("select ?, ?", params=[str(release), json.dumps({"subset": None})])
            query = PYTHON_MODELS[name](connection, settings).sql_query()
        elif name in models and PYTHON_MODELS.keys() & get_ancestors(db, models[name]):
            query = models[name]
        else:
            query = f"from built.{schema}.{name}"
        execute_sql(f"create table {schema}.{name} as {query}")

    def execute_sql(sql):
        for relation in RELATION.findall(sql):
            create_relation(*relation)
        return connection.execute(sql).fetchall()

    with duckdb.connect() as connection:
        connection.execute(f"attach '{db}' as built (read_only); attach ':memory:' as sportsd_work; use sportsd_work")
        connection.execute("create schema sportsd_internal")
        yield execute_sql


def run_key_tests(db, release):
    """Return {"ERROR name" or "WARNING name": [offending lines]}. As in dbt, an error skips the tests downstream."""
    models = read_compiled_sql(db, "models/**/*.sql")
    tests = read_compiled_sql(db, "tests/answer_key/*.sql") | read_compiled_sql(db, "tests/files/*_key_files_*.sql")
    reports, failed_inputs = {}, []
    with open_key_models(db, release) as execute_sql:
        for name, sql in sorted(tests.items(), key=lambda test: len(get_ancestors(db, test[1]))):
            upstream = [get_ancestors(db, models[model]) for model in get_inputs(sql) if model in models]
            if any(failed <= ancestors for failed in failed_inputs for ancestors in upstream):
                continue
            if rows := execute_sql(f"select concat_ws(': ', file, uid, detail) from ({sql}\n) order by 1"):
                [source] = ROOT.glob(f"tests/*/{name}.sql")
                severity = "WARNING" if "severity='warn'" in source.read_text() else "ERROR"
                reports[f"{severity} {name.removeprefix('assert_')}"] = [line for (line,) in rows]
                failed_inputs += [get_inputs(sql)] if severity == "ERROR" else []
    return reports

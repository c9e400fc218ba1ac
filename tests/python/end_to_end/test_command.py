"""The command, as a real process."""

import csv
import io
import json
import re
import resource
import shlex
import shutil
import signal
import subprocess
import time
from functools import partial

import duckdb
import pytest
from support import (
    BIN,
    SAMPLE,
    assert_same_rows,
    create_event,
    get_environment,
    run_sportsd,
    write_key,
    write_responses,
)

import sportsd
from sportsd.cli.main import COMMANDS, create_parser, main

SHARP = sorted(SAMPLE.glob("responses/*/responses_toy_sharp.json"))
SPECIAL_CHARACTER_NAMES = [
    "=1+1",
    "@cmd",
    "a|b *c* [red]x",
    "50%_&$#{x}~^",
    "it's; --",
    "{{ 7 * 7 }}",
    "<b>é",
    "\x1b[2Jesc",
]


def get_output(*arguments, db):
    result = run_sportsd(*arguments, SPORTSD_DB=db)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_the_examples_in_the_help_parse(command, capsys):
    parser = create_parser([command])
    with pytest.raises(SystemExit):
        parser.parse_args([command, "--help"])
    examples = re.findall(
        rf"^ +sportsd ({command}\b.*?)(?:  | < |$)", capsys.readouterr().out.replace("\\\n", ""), re.M
    )
    assert examples
    for example in examples:
        assert parser.parse_args(shlex.split(example)).run


@pytest.mark.slow
def test_build_from_any_directory_with_own_runs(tmp_path):
    (tmp_path / "my runs" / "men").mkdir(parents=True)
    for name in ("mine", "draft"):
        shutil.copy(SHARP[0], tmp_path / "my runs" / "men" / f"responses_{name}.json")
    (tmp_path / ".env").write_text("DBT_TARGET=production\n")
    flags = ["--responses", "my runs", "--probe", "q1_prob", "--alias", "S=shoot"]
    flags += ["--exclude", "toy_s*", "--exclude", "my runs/men/responses_draft.json"]
    # An exclusion that matches nothing is a warning, which a build with no change must repeat.
    flags += ["--exclude", "no_such_run"]
    result = run_sportsd("build", SAMPLE, *flags, "--responses", "my run", cwd=tmp_path)
    assert result.returncode == 1 and re.search(rf"{tmp_path}/my run\b", result.stderr)

    result = run_sportsd("build", SAMPLE, *flags, cwd=tmp_path, SPORTSD_RELEASE="overridden")
    assert result.returncode == 0, result.stderr
    assert "SYNTHETIC SAMPLE" in result.stdout and "toy_mimic" in result.stdout
    assert "START" not in result.stdout + result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        ".env",
        "my runs",
        "sportsd.duckdb",
        "sportsd.duckdb.work",
    ]

    rebuild = run_sportsd("build", "--db", tmp_path / "sportsd.duckdb", cwd=SAMPLE, PYTHONPROFILEIMPORTTIME=1)
    assert rebuild.stdout.partition("\n") == ("No run or setting changed.", "\n", result.stdout.partition("\n")[2])
    assert "WARNING" in rebuild.stderr and "last_build" in rebuild.stderr and " subprocess\n" not in rebuild.stderr

    shutil.rmtree(tmp_path / "my runs")
    moved = (tmp_path / "sportsd.duckdb").rename(tmp_path / "moved here.db")
    with duckdb.connect(moved, read_only=True) as plain:
        assert plain.sql(
            "select distinct model, probe from leaderboard where kind = 'model' order by 1"
        ).fetchall() == [(model, "q1_prob") for model in ("mine", "toy_mimic", "toy_picks_a")]
        assert plain.execute("select probe from score_responses(?)", [str(SHARP[0])]).fetchall() == [("q1_prob",)]
        for (mart,) in plain.sql("show tables").fetchall():
            plain.sql(f"from {mart}").fetchall()
    assert "only with --split: mine" in run_sportsd("leaderboard", "--db", moved).stderr


@pytest.mark.parametrize("style", ["csv", "json"])
def test_csv_and_json_keep_names_and_precision(sample, sample_db, style):
    tests = sample.rows("from versus_players where split = 'women' and is_headline")
    tests = {row["contestant"]: row for row in tests}
    expected = [
        row | {name: tests.get(row["contestant"], {}).get(name) for name in ("verdict", "p_holm", "family_size")}
        for row in sample.rows("from leaderboard where split = 'women'")
    ]
    printed = get_output("leaderboard", "--split", "women", "--format", style, db=sample_db)
    if style == "json":
        assert json.loads(printed) == expected
    else:
        as_text = [{name: "" if value is None else str(value) for name, value in row.items()} for row in expected]
        assert list(csv.DictReader(io.StringIO(printed))) == as_text


def test_a_formula_in_csv_gets_an_apostrophe(sample_db):
    printed = get_output("sql", "select '=1+1' as name, -1 as number", "--format", "csv", db=sample_db)
    assert printed.splitlines() == ["name,number", "'=1+1,-1"]


def test_a_build_with_nothing_to_do_prints_the_summary(sample_db):
    output = get_output("build", db=sample_db)
    assert "No run or setting changed" in output and "SYNTHETIC SAMPLE" in output and "toy_sharp" in output


def test_score_matches_the_build_changes_nothing_and_needs_no_dbt(sample, sample_db):
    before = sample_db.stat().st_mtime_ns
    result = run_sportsd("score", *SHARP, "--format", "json", SPORTSD_DB=sample_db, PYTHONPROFILEIMPORTTIME=1)
    columns = ("split", "rank", "regret", "regret_low", "skill_high", "accuracy_se", "coverage")
    _, built = sample.fetch(f"select {', '.join(columns)} from leaderboard where contestant = 'toy_sharp'")
    assert [[row[name] for name in columns] for row in json.loads(result.stdout)] == [
        pytest.approx(list(row), abs=1e-14) for row in built
    ]
    assert "sportsd.warehouse.scoring" in result.stderr
    assert not any(f" {library}\n" in result.stderr for library in ("dbt", "pandas", "pyarrow", "rich"))
    assert sample_db.stat().st_mtime_ns == before


def test_score_on_another_probe_from_inside_the_split_directory(sample, sample_db):
    result = run_sportsd("score", SHARP[1].name, "--probe", "q2_value", cwd=SHARP[1].parent, SPORTSD_DB=sample_db)
    [row] = sample.rows(
        "from metrics where contestant = 'toy_sharp' and probe = 'q2_value' and split = 'women' and stratum = 'all'"
    )
    assert f"{row['regret']:.4f} [{row['regret_low']:.4f}, {row['regret_high']:.4f}]" in result.stdout
    assert "SYNTHETIC SAMPLE" in result.stderr


def test_compare(sample, sample_db):
    [built] = sample.rows("from versus_players where contestant = 'toy_mimic' and is_headline and split = 'all'")
    printed = json.loads(get_output("compare", "players", "toy_mimic", "--format", "json", db=sample_db))[0]
    assert [printed["regret_diff"], printed["p_value"]] == pytest.approx([-built["regret_diff"], built["p_value"]])


def test_export_writes_every_mart_and_replaces_files_only_with_force(sample, sample_db, tmp_path, monkeypatch, capsys):
    # Two batches of contestants.
    monkeypatch.setattr(
        "sportsd.warehouse.export._BATCH_SIZE", 7 * sample.fetch("select count(*) from events")[1][0][0]
    )
    assert main(["export", str(tmp_path), "--db", str(sample_db)]) == 0
    marts = [row["name"] for row in sample.rows("show tables")]
    assert sorted(path.stem for path in tmp_path.iterdir()) == marts
    assert capsys.readouterr().out.split() == [f"{tmp_path}/{mart}.parquet" for mart in marts]
    for mart in marts:
        assert_same_rows(sample, sample, mart, f"'{tmp_path}/{mart}.parquet'")
    assert sample.rows(f"from '{tmp_path}/leaderboard.parquet'") == sample.rows("from leaderboard")
    assert "--force" in run_sportsd("export", tmp_path, SPORTSD_DB=sample_db).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", "absent.json"], "No response file at"),
        (["score", SAMPLE], "is a directory"),
        (["score", SHARP[0], "--probe", "q4"], "The probes are q3_ev"),
        (["score", SHARP[0], "--split", "mixed"], "The splits are [men, women]"),
        (["compare", "players", "nobody"], "No contestant is named nobody"),
        (["leaderboard", "--split", "mixed"], "all, men, women"),
        (["leaderboard", "--db", "absent.duckdb"], "sportsd build"),
        (["leaderboard", "--db", SHARP[0]], "not a sportsd warehouse"),
        (["sql", "select nothing"], "nothing"),
        (["sql", "drop view leaderboard"], "read-only"),
        (["export", SHARP[0]], "exists"),
        pytest.param(
            ["build", "--ties", "last", "--db", "w.duckdb"], "Use one of: mean, first", marks=pytest.mark.slow
        ),
    ],
)
def test_bad_input_gets_a_message(sample_db, tmp_path, arguments, message):
    result = run_sportsd(*arguments, cwd=tmp_path, SPORTSD_DB=sample_db)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr and "Traceback" not in result.stderr


def test_ctrl_c_during_a_query_exits_with_130(sample_db):
    command = [BIN / "sportsd", "sql", "select sum(hash(range)) from range(500000000)", "--db", sample_db]
    restore_handler = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, preexec_fn=restore_handler, stderr=subprocess.PIPE, text=True) as process:
        try:
            # The sample's notice precedes the query.
            process.stderr.readline()
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            assert (process.wait(120), process.stderr.read()) == (130, "sportsd: interrupted\n")
        finally:
            process.kill()


def test_ctrl_c_during_a_query_from_python_raises_keyboard_interrupt(sample_db):
    script = """
import os, signal, sys, threading, sportsd
signal.signal(signal.SIGINT, signal.default_int_handler)
with sportsd.connect(sys.argv[1]) as warehouse:
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        warehouse.fetch("select sum(hash(range)) from range(500000000)")
    except KeyboardInterrupt:
        print("interrupted")
"""
    result = subprocess.run([BIN / "python", "-c", script, sample_db], capture_output=True, text=True, timeout=120)
    assert (result.stdout, result.stderr) == ("interrupted\n", "")


def test_limits_hold_under_a_cap_on_memory_and_time(sample_db, tmp_path):
    def set_limits():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(3 * 2**30)
    (tmp_path / "deep.json").write_text('{"a":' + "[" * 5_000_000)
    (tmp_path / "wide.json").write_text(json.dumps({"a": {"q3_ev": ["A"] * 1_000_000}}))
    for name, message in [
        ("huge", "limit of 128 MiB"),
        ("deep", "cannot be parsed as JSON"),
        ("wide", "limit of 1000"),
    ]:
        command = [BIN / "sportsd", "score", tmp_path / f"{name}.json", "--db", sample_db]
        result = subprocess.run(command, preexec_fn=set_limits, env=get_environment(), capture_output=True, text=True)
        assert result.returncode == 1 and f"{name}.json" in result.stderr and message in result.stderr, result.stderr


@pytest.fixture(scope="module")
def special_names_db(build_once):
    def write_release(directory):
        for name in SPECIAL_CHARACTER_NAMES:
            write_responses(directory, name, {"=g__'; drop": "A"})
        return write_key(directory, men=[create_event("=g__'; drop", game="=g")])

    return build_once("special_names", write_release)


@pytest.mark.slow
def test_names_stay_text_in_every_format(special_names_db, tmp_path):
    def print_leaderboard(style):
        return get_output("leaderboard", "--format", style, db=special_names_db)

    assert {row["model"] for row in json.loads(print_leaderboard("json"))} > set(SPECIAL_CHARACTER_NAMES)
    assert "\x1b" not in print_leaderboard("table") and "a|b *c* [red]x" in print_leaderboard("table")
    assert r"a\|b \*c\* \[red\]x" in print_leaderboard("markdown") and r"\<b\>é" in print_leaderboard("markdown")
    assert r"50\%\_\&\$\#\{x\}\textasciitilde{}\textasciicircum{}" in print_leaderboard("latex")
    get_output("export", tmp_path, "--format", "csv", "--only", "scores", db=special_names_db)
    for text in (print_leaderboard("csv"), (tmp_path / "scores.csv").read_text(encoding="utf-8")):
        cells = {cell for row in csv.reader(io.StringIO(text)) for cell in row}
        assert {"'=1+1", "'@cmd", "{{ 7 * 7 }}"} < cells and not any(cell.startswith(("=", "@")) for cell in cells)
    compared = json.loads(get_output("compare", "it's; --", "{{ 7 * 7 }}", "--format", "json", db=special_names_db))
    assert {(row["contestant_a"], row["contestant_b"], row["regret_diff"]) for row in compared} == {
        ("it's; --", "{{ 7 * 7 }}", 0)
    }
    with sportsd.connect(special_names_db) as warehouse:
        files = list((special_names_db.parent / "release" / "responses" / "men").iterdir())
        assert sorted(warehouse.score_files(files)["model"].to_pylist()) == sorted(SPECIAL_CHARACTER_NAMES)

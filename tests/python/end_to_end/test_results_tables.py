"""`sportsd leaderboard` and `sportsd compare` print the marts' values, and state what a reader must know."""

import csv
import io
import json
import re
import shlex
import shutil
import subprocess

import pytest
from experiment_release import MARKUP_EXPERIMENT, build_experiment_database
from stored_studies import extract_study

import sportsd
from sportsd.cli.main import main


@pytest.fixture(scope="module")
def warehouse(build_once):
    with sportsd.connect(build_experiment_database(build_once)) as opened:
        yield opened


@pytest.fixture
def run_command(warehouse, capsys):
    def run(command, *, db=warehouse.path, expected_status=0):
        assert main([*shlex.split(command), "--db", str(db)]) == expected_status
        return capsys.readouterr()

    return run


def test_each_experiment_is_listed_once_at_its_last_checkpoint(warehouse, run_command):
    rows = json.loads(run_command("leaderboard --by experiment --format json").out)
    names = [(row["experiment"], row["condition"]) for row in rows]
    expected = warehouse.fetch("select distinct experiment, condition from runs where contestant <> 'men_only'")[1]
    assert sorted(names) == sorted(expected)
    order = [(row["n_partial_repeats"] == row["n_repeats"], round(row["regret"], 12)) for row in rows]
    assert order == sorted(order)
    assert {row["checkpoint_step"] for row in rows if row["experiment"] in ("toy_rl", "toy_sft")} == {800}


@pytest.mark.parametrize(
    ("options", "predicate"),
    [
        ("--model 'toy_rl_*100' --model players", "is_headline and (model like 'toy_rl_%100' or kind = 'human')"),
        ("--model toy_sharp", "is_headline and model = 'toy_sharp'"),
        ("--condition text", "is_headline and (condition = 'text' or kind <> 'model')"),
        ("--probe q2_value", "probe = 'q2_value' or kind <> 'model'"),
    ],
)
@pytest.mark.parametrize(("split", "stratum"), [("all", "all"), ("women", "high_vaep")])
def test_options_select_rows_of_metrics(warehouse, run_command, options, predicate, split, stratum):
    rows = json.loads(run_command(f"leaderboard {options} --split {split} --stratum {stratum} --format json").out)
    query = f"select contestant, regret_high from metrics where split = ? and stratum = ? and ({predicate})"
    assert {row["contestant"]: row["regret_high"] for row in rows} == dict(warehouse.fetch(query, [split, stratum])[1])


def test_the_first_metric_orders_the_rows_and_only_regret_has_ranks(warehouse, run_command):
    header, _, *lines = run_command("leaderboard --model 'toy_*' --metric accuracy").out.splitlines()
    query = """
        select contestant from leaderboard where split = 'all' and starts_with(model, 'toy_') and not is_partial
        order by round(accuracy, 12) desc, contestant
    """
    lines = lines[: lines.index("")]
    assert [(line.split()[0],) for line in lines] == warehouse.fetch(query)[1]
    assert "accuracy" in header and "regret" not in header and "rank" not in header


def test_a_pivot_has_a_cell_for_each_row_of_metrics(warehouse, run_command):
    output = run_command("leaderboard --pivot split,stratum --metric skill --format csv").out
    records = {
        record["contestant"].removesuffix(" (partial)"): record for record in csv.DictReader(io.StringIO(output))
    }
    rows = warehouse.rows("from metrics where is_headline and split <> 'all'")
    assert records.keys() == {row["contestant"] for row in rows}
    for row in rows:
        for column in ("skill", "skill_low", "skill_high"):
            cell = records[row["contestant"]][f"{row['split']}/{row['stratum']}/{column}"]
            assert cell == ("" if row[column] is None else str(row[column]))
    assert records["men_only"]["women/all/skill"] == ""


def test_latex_is_a_booktabs_table_that_stands_alone(warehouse, run_command):
    output = run_command("leaderboard --by experiment --split men --metric regret --format latex").out
    assert re.search(r"\\begin{tabular}{lrrrlr}\n\\toprule.*\\midrule.*\\bottomrule\n\\end{tabular}", output, re.DOTALL)
    [row] = warehouse.rows(
        "from experiment_metrics where experiment = 'toy_rl' and split = 'men' and is_last_checkpoint"
    )
    interval = f"{row['regret']:.4f} [{row['regret_low']:.4f}, {row['regret_high']:.4f}]"
    assert rf"toy\_rl & 800 & 3 & {interval} & {row['verdict']} & 50 \\" in output
    assert MARKUP_EXPERIMENT not in output and r"50\%\_\&\$\#" in output
    for text in ("ragged & 498-503 & 3", "late & 100 & 1", "late: Omits later steps", "trial (partial)", "SYNTHETIC"):
        assert text in output
    assert "Events: 50 in men." in output and "Lower regret is better." in output and "not adjusted" in output


def test_latex_keeps_the_rank_range_and_the_verdict(warehouse, run_command):
    output = run_command("leaderboard --model toy_sharp --condition full --format latex").out
    query = (
        "from leaderboard join versus_players using (split, contestant, probe) where split = 'all' and contestant = ?"
    )
    [row] = warehouse.rows(query, ["toy_sharp"])
    assert re.search(
        rf"{row['rank']} & {row['rank_best']}-{row['rank_worst']} & toy\\_sharp & .* {row['verdict']} &", output
    )
    assert f"family sizes: {row['family_size']})" in output and r"probe q3\_ev" in output


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_latex_table_compiles_within_five_and_a_half_inches(run_command, tmp_path):
    commands = [
        "leaderboard",
        "leaderboard --by experiment",
        "leaderboard --pivot split,stratum --metric regret,skill --model 'toy_s[ht]*' --model oracle",
        "compare ragged late --gap 0.01",
        "sql \"select '[a]' as a, repeat('W', 99) as b, repeat('m_', 40) as c, * from metrics limit 2\"",
    ]
    tables = "\n\n".join(run_command(f"{command} --format latex").out for command in commands)
    preamble = r"\documentclass[11pt]{article}\usepackage{booktabs}\textwidth=5.5in\parindent=0pt\begin{document}"
    (tmp_path / "tables.tex").write_text(f"{preamble}\n{tables}\n\\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "tables.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert result.returncode == 0 and r"Overfull \hbox" not in result.stdout, result.stdout[-3000:]


def test_the_table_sets_apart_the_key_readers_and_each_group_of_partial_runs(warehouse, run_command):
    ranking, references, group, _ = (block.splitlines() for block in run_command("leaderboard").out.split("\n\n"))
    assert not any(name in line for line in ranking for name in ("oracle", "best_pass", "trial"))
    assert [line.split()[0] for line in references[1:]] == ["oracle", "best_pass"]
    assert group[0] == "Partial runs, on the same 34 of 100 events:"
    query = """
        select contestant, printf('%.4f', avg(regret)) from scores
        semi join (from scores where contestant = 'trial') using (split, uid)
        where is_headline and contestant in ('trial', 'uneven_partial', 'players') group by contestant order by 2
    """
    expected = [(str(rank), *row) for rank, row in enumerate(warehouse.fetch(query)[1], start=1)]
    cells = [line.split() for line in group[1:] if "baseline" not in line]
    assert [(row[0], row[2], row[5]) for row in cells] == expected


def test_csv_escapes_control_characters_only_on_a_terminal(run_command, monkeypatch):
    command = "sql \"select 'a' || chr(27) || '[2J' || chr(155) as name\" --format"
    assert run_command(f"{command} csv").out == "name\na\x1b[2J\x9b\n"
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert run_command(f"{command} csv").out == "name\na\\x1b[2J\\x9b\n"
    assert r"a\u001b[2J\u009b" in run_command(f"{command} json").out


def test_the_leaderboard_counts_the_events_with_no_real_choice(warehouse, run_command):
    query = "select split from options group by split, uid having min(ev) = max(ev)"
    splits = [split for (split,) in warehouse.fetch(query)[1]]
    assert 0 < splits.count("men") < len(splits)
    assert f"no real choice: {len(splits)}." in run_command("leaderboard").err
    assert f"no real choice: {splits.count('men')}." in run_command("leaderboard --split men").err


def test_compare_states_crossed_probes_and_what_a_name_means(run_command):
    notes = run_command("compare toy_rl toy_sharp").err
    assert "toy_rl on choice, and toy_sharp on q3_ev" in notes and "toy_rl: 3 repeat(s) at step 800" in notes
    assert "give experiment:shared_name" in run_command("compare shared_name players").err
    notes = run_command("compare ragged late").err
    assert "ragged: 3 repeat(s) at step 498-503" in notes and "late: 1 repeat(s) at step 100. Omits later" in notes


def test_compare_leads_with_the_test_of_the_pair(warehouse, run_command):
    [test] = warehouse.rows("from comparisons where split = 'all' and contestant_a = 'toy_sharp' and kind_b = 'human'")
    assert test["p_value"] < 0.05 < test["p_holm"]
    result = run_command("compare players toy_sharp")
    assert result.out.startswith(f"players has more regret than toy_sharp: p = {test['p_value']:.2g}, on 100 events.")
    assert f"all {test['p_holm']:.2g} ({test['family_size']} pairs)" in result.err and "probes" not in result.err


@pytest.mark.parametrize(
    ("gap", "conclusion"), [(0.02, "The release has 100."), (0.001, "The release is too small: it has 100.")]
)
def test_gap_says_how_many_events_are_required(warehouse, run_command, gap, conclusion):
    [row] = warehouse.rows("from compare('trial', 'uneven_partial', gap := ?) where split = 'all'", [gap])
    output = run_command(f"compare trial uneven_partial --gap {gap}").out
    assert (
        f"About {row['n_required_events']:,} events detect a regret gap of {gap} with 80% power. {conclusion}" in output
    )
    assert "on 34 of 100 events" in output


def test_one_split_is_shown_once(run_command):
    lines = run_command("""compare toy_sharp players --where "split = 'men'" """).out.splitlines()
    assert lines[-2].startswith("-----") and lines[-1].startswith("men ")


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--by experiment",
        "--probe q1_prob --split women",
        "--stratum high_vaep --condition full",
        "--by experiment --stratum low_vaep",
    ],
)
def test_where_combines_with_the_other_options(warehouse, run_command, options):
    result = run_command(f"leaderboard --where 'minute > 30' --model toy_sharp --model players {options} --format json")
    rows = json.loads(result.out)
    query = """
        select model, condition, avg(regret), count(*) from scores join events using (split, uid)
        where minute > 30 and model in ('toy_sharp', 'players') and (kind = 'human' or probe = $probe)
            and $split in (split, 'all') and $stratum in (events.stratum, 'all') and (condition = 'full' or $is_any)
        group by all
    """
    parameters = {"split": rows[0]["split"], "stratum": rows[0].get("stratum", "all"), "is_any": "full" not in options}
    assert (parameters["split"] != "all", parameters["stratum"] != "all") == ("split" in options, "stratum" in options)
    expected = warehouse.fetch(query, parameters | {"probe": "q1_prob" if "q1" in options else "q3_ev"})[1]
    actual = [(row.get("model") or row["experiment"], row["condition"], row["regret"], row["n_events"]) for row in rows]
    assert sorted(actual) == [pytest.approx(row) for row in sorted(expected)]
    assert rows[0]["subset"].startswith(f"{expected[0][3]} of 100 events: those where minute > 30")
    assert rows[0]["subset"] in result.err and ("verdict" in rows[0]) == ("stratum" not in options)


def test_common_and_a_subset_file_select_the_same_events(warehouse, run_command, tmp_path):
    query = """
        select uid from scores where contestant in ('trial', 'toy_steady__text') and is_headline
        group by uid having count(*) = 2
    """
    uids = [uid for (uid,) in warehouse.fetch(query)[1]]
    (tmp_path / "uids.txt").write_text("\n".join(uids))
    command = "leaderboard --model trial --model 'toy_steady*' --pivot split"
    title, common = run_command(f"{command} --common").out.split("\n\n")
    assert title == f"On {len(uids)} of 100 events: those that all 3 selected runs share."
    assert run_command(f"{command} --subset {tmp_path}/uids.txt").out.endswith(f"those in uids.txt.\n\n{common}")
    assert "partial" not in common


def test_common_restricts_an_experiment_to_the_events_of_its_partial_repeat(run_command):
    rows = json.loads(run_command("compare uneven players --common --format json").out)
    assert (rows[0]["n_events"], rows[0]["n_repeats_a"], rows[0]["note_a"]) == (34, 3, None)


def test_an_unknown_uid_is_an_error(run_command, tmp_path):
    (tmp_path / "events.csv").write_text("split,uid\nmen,nobody\n")
    message = run_command(f"compare trial players --subset {tmp_path}/events.csv", expected_status=1).err
    assert "events.csv: 1 of its 1 uids are not in the release, such as 'nobody' in men" in message


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--stratum low", "low_vaep, medium_vaep, high_vaep, all"),
        ("--condition video", "full, text"),
        ("--probe q4", "choice, q1_prob"),
        ("--model 'gpt*'", "No contestant matches 'gpt*'"),
        ("--pivot split --split men --split mixed", "no split 'mixed'"),
        ("--split men --split women", "need --pivot split"),
        ("--where 'minute > 999'", "no events where minute > 999"),
        ("--where 'minuet > 9'", "The columns of events: split, uid"),
        ("--where minute", "must be true or false"),
        ("--where \"split = 'men'\" --split women", "and in women"),
        ("--common --model players", "at least one model"),
    ],
)
def test_an_invalid_option_names_the_valid_values(run_command, options, message):
    result = run_command(f"leaderboard {options}", expected_status=1)
    assert result.out == "" and message in result.err


@pytest.mark.parametrize("format_version", [1, 2])
def test_an_older_warehouse_is_read_as_it_is(run_command, tmp_path, format_version):
    db = extract_study(tmp_path, format_version=format_version) / "sportsd.duckdb"
    assert "players" in run_command("leaderboard", db=db).out
    assert "players" in run_command("leaderboard --split men --format latex", db=db).out
    assert "players" in run_command("leaderboard --pivot split,stratum", db=db).out
    result = run_command("compare toy_sharp players", db=db)
    assert "women" in result.out and "probes" not in result.err
    assert "sportsd build" in run_command("compare toy_sharp players --common", db=db, expected_status=1).err
    assert "sportsd build" in run_command("leaderboard --where 'minute > 9'", db=db, expected_status=1).err
    result = run_command("leaderboard --by experiment", db=db, expected_status=int(format_version == 1))
    assert "sportsd build" in result.err if format_version == 1 else "players" in result.out

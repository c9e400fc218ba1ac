"""`sportsd leaderboard` and `sportsd compare` print the marts' values, and state what a reader must know."""

import csv
import io
import json
import shlex

import pytest
from experiment_release import MARKUP_EXPERIMENT, build_experiment_database
from format_1_study import extract_study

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
        select contestant from leaderboard where split = 'all' and starts_with(model, 'toy_')
        order by is_partial, round(accuracy, 12) desc, contestant
    """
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


def test_latex_is_a_booktabs_table_of_intervals(warehouse, run_command):
    lines = run_command("leaderboard --by experiment --pivot stratum --split men --format latex").out.splitlines()
    assert lines[:2] + lines[3:4] + lines[-2:] == [
        *(r"\begin{tabular}{lrrrrrr}", r"\toprule", r"\midrule", r"\bottomrule", r"\end{tabular}")
    ]
    [row] = warehouse.rows(
        "from experiment_metrics where experiment = 'toy_rl' and split = 'men' and is_last_checkpoint"
    )
    [line] = (line for line in lines if line.startswith(r"toy\_rl & 800 & 3 & "))
    assert line.endswith(rf"& {row['regret']:.4f} [{row['regret_low']:.4f}, {row['regret_high']:.4f}] \\")
    assert MARKUP_EXPERIMENT not in "".join(lines) and r"50\%\_\&\$\#" in "".join(lines)


def test_the_leaderboard_counts_the_events_with_no_real_choice(warehouse, run_command):
    query = "select split from options group by split, uid having min(ev) = max(ev)"
    splits = [split for (split,) in warehouse.fetch(query)[1]]
    assert 0 < splits.count("men") < len(splits)
    assert f"no real choice: {len(splits)}." in run_command("leaderboard").err
    assert f"no real choice: {splits.count('men')}." in run_command("leaderboard --split men").err


def test_compare_states_crossed_probes_and_what_a_name_means(run_command):
    notes = run_command("compare toy_rl toy_sharp").err
    assert "toy_rl on choice, and toy_sharp on q3_ev" in notes and "toy_rl: 3 repeat(s) at step 800" in notes
    assert "probes" not in run_command("compare toy_sharp players").err
    assert "give experiment:shared_name" in run_command("compare shared_name players").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--stratum low", "low_vaep, medium_vaep, high_vaep, all"),
        ("--condition video", "full, text"),
        ("--probe q4", "choice, q1_prob"),
        ("--model 'gpt*'", "No contestant matches 'gpt*'"),
        ("--pivot split --split men --split mixed", "no split 'mixed'"),
        ("--split men --split women", "need --pivot split"),
    ],
)
def test_an_invalid_option_names_the_valid_values(run_command, options, message):
    result = run_command(f"leaderboard {options}", expected_status=1)
    assert result.out == "" and message in result.err


def test_a_format_1_warehouse_is_read_as_it_is(run_command, tmp_path):
    db = extract_study(tmp_path) / "sportsd.duckdb"
    assert "players" in run_command("leaderboard --split men --format latex", db=db).out
    assert "players" in run_command("leaderboard --pivot split,stratum", db=db).out
    result = run_command("compare toy_sharp players", db=db)
    assert "women" in result.out and "probes" not in result.err
    assert "sportsd build" in run_command("leaderboard --by experiment", db=db, expected_status=1).err

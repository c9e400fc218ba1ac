"""The notebooks run top to bottom, unedited, in a real kernel with no network, on any warehouse."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from offline import NetworkGuard
from planted_models import build_planted_database
from support import ROOT

import sportsd
from sportsd.notebook import parse_sql_cell

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
START = "from sportsd import notebook\nwarehouse = notebook.start()"


def execute_cells(cells, directory, *, allow_errors=False, **variables):
    notebook = new_notebook(cells=cells)
    client = NotebookClient(notebook, kernel_name="python3", timeout=300, allow_errors=allow_errors)
    with TemporaryDirectory() as home:
        guard = NetworkGuard(Path(home), **variables)
        client.execute(cwd=directory, env=guard.variables)
        guard.assert_no_network_use("ipykernel")
    return notebook.cells


def read_code_cells(paths):
    """One kernel saves the imports. The reset keeps a notebook from using variables of the previous one."""
    cells = []
    for path in paths:
        sources = [cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
        cells += map(new_code_cell, ["%reset -f", *sources])
    return cells


def get_output_text(cell):
    return "".join(output.get("text") or output.get("evalue") or output.data["text/plain"] for output in cell.outputs)


def test_six_notebooks_are_committed_without_outputs():
    assert len(NOTEBOOKS) == 6
    for path in NOTEBOOKS:
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells), path


@pytest.mark.slow
@pytest.mark.parametrize("name", ["sample_db", "key_only_db"])
def test_every_notebook_runs(name, request, tmp_path):
    db = request.getfixturevalue(name)
    for cell in execute_cells(read_code_cells(NOTEBOOKS), tmp_path, SPORTSD_DB=db):
        assert not [output.text for output in cell.outputs if output.get("name") == "stderr"], cell.source
        mime_types = [set(output.get("data", ())) - {"text/plain"} for output in cell.outputs]
        if cell.source.startswith("plots."):
            # Exactly one image: HTML or a script could make network requests.
            assert mime_types in ([{"image/svg+xml"}], [{"image/png"}]), cell.source
        elif cell.source.startswith("%%sql"):
            assert mime_types == [{"text/html"}], cell.source
        elif "!sportsd" in cell.source:
            assert "\\bottomrule" in get_output_text(cell)
            # On the sample alone, the notebook adds the sample's experiments to a temporary warehouse.
            assert ("toy\\_rl & 800 & 3" in get_output_text(cell)) == (name == "sample_db")
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def planted_outputs(build_once, tmp_path_factory):
    """The warehouse, and the executed cells of the second notebook and of the sixth."""
    db = build_planted_database(build_once)
    second = [*read_code_cells(NOTEBOOKS[1:2]), new_code_cell("print(*runs)")]
    cells = execute_cells(second + read_code_cells(NOTEBOOKS[5:]), tmp_path_factory.mktemp("planted"), SPORTSD_DB=db)
    return db, cells[: len(second)], cells[len(second) :]


@pytest.mark.slow
def test_the_sixth_notebook_finds_each_planted_behaviour_and_nothing_else(planted_outputs):
    *_, cells = planted_outputs
    assert get_output_text(cells[-1]).splitlines() == [
        "openai-api/local/left_wing: prefers the left wing",
        "openai-api/local/letter_a: prefers the letter A",
        "openai-api/local/map_misreader: worse with the condition maponly than with text",
        "openai-api/local/reasoner: better with the prompt reasoning than with direct",
    ]
    [replies] = (cell for cell in cells if "join replies" in cell.source)
    assert "looks best" in get_output_text(replies)
    [agreements] = (cell for cell in cells if "compare_picks" in cell.source)
    assert agreements.outputs[0].data["text/html"].count("<tr>") == 15


@pytest.mark.slow
def test_a_study_of_only_partial_runs_follows_the_best_by_regret_and_passes_the_coverage_check(planted_outputs):
    db, (*cells, runs), _ = planted_outputs
    with sportsd.connect(db) as warehouse:
        regrets = dict(
            warehouse.fetch("select contestant, regret from leaderboard where split = 'all' and is_partial")[1]
        )
        coverages = warehouse.fetch("select distinct value from plausibility where check_name = 'coverage'")[1]
    assert [regrets[name] for name in get_output_text(runs).split()] == pytest.approx(sorted(regrets.values())[:10])
    assert coverages == [(1,)]
    figures = [cell.outputs[0].data["image/svg+xml"] for cell in cells if cell.source.startswith("plots.")]
    assert all("All splits: 60 of 70 events" in figure for figure in figures[:5])


@pytest.mark.parametrize(
    ("line", "cell", "variable_name"),
    [
        ("", "from events", None),
        ("best ", "from events", "best"),
        ("table", "select 1 from events", "table"),
        ("select count(*) as n", "from events", None),
        ("select", "count(*) from events", None),
        ("from", "events", None),
        ("describe", "from events", None),
    ],
)
def test_the_first_line_of_a_sql_cell_is_a_name_or_the_start_of_the_query(line, cell, variable_name):
    assert parse_sql_cell(line, cell) == (variable_name, cell if variable_name else f"{line}\n{cell}")


@pytest.mark.slow
def test_sql_cells_find_the_warehouse_in_the_parent_directory_and_see_a_new_build(sample_db, key_only_db, tmp_path):
    (tmp_path / "notebooks").mkdir()
    shutil.copy(sample_db, tmp_path / "sportsd.duckdb")
    shutil.copy(key_only_db, tmp_path / "next.duckdb")
    file_count_cell = "%%sql\nselect 'files: ' || n_response_files as n from release"
    sources = [
        START,
        file_count_cell,
        f"import os; os.replace('..{os.sep}next.duckdb', '..{os.sep}sportsd.duckdb')",
        file_count_cell,
        "name = \"x' or '<b>' = '<b>\"",
        "%%sql stored\nselect $name as name, '$price' as text",
        "print(stored.name[0], stored.text[0])",
        "%%sql\nselect $absent",
        "%%sql\ndrop view leaderboard",
        "%%sql select count(*) as n, $name as name\nfrom events",
    ]
    cells = execute_cells(list(map(new_code_cell, sources)), tmp_path / "notebooks", allow_errors=True)
    assert "SYNTHETIC SAMPLE DATA" in get_output_text(cells[0])
    assert "files: 16" in get_output_text(cells[1])
    assert "files: 0" in get_output_text(cells[3])
    assert "<b>" not in cells[5].outputs[0].data["text/html"]
    assert get_output_text(cells[6]) == "x' or '<b>' = '<b> $price\n"
    assert "no variable 'absent'" in get_output_text(cells[7])
    assert "read-only" in get_output_text(cells[8])
    assert get_output_text(cells[9]).splitlines()[1:] == ["0  300  x' or '<b>' = '<b>"]

"""The Python API, and what the warehouse says about itself."""

import json
import tomllib

import duckdb
import numpy as np
import pytest
from pytest import approx
from support import ROOT, SAMPLE

import sportsd
from sportsd.warehouse import connection as database


def load_entries(split):
    return json.loads((SAMPLE / "responses" / split / "responses_toy_mimic.json").read_text())


def get_leaderboard_row(sample, split):
    return sample.rows("from leaderboard where contestant = 'toy_mimic' and split = ?", [split])[0]


def test_query_gives_arrow(sample):
    table = sample.query("select model from leaderboard where rank = $rank and split = 'all'", {"rank": 1})
    assert table.to_pandas().model.tolist() == ["toy_sharp"]


def test_a_dict_scores_as_its_file_does(sample):
    score, expected = sample.score(load_entries("women")), get_leaderboard_row(sample, "women")
    assert (score.split, score.rank, score.problems, score.refusal) == ("women", expected["rank"], {}, None)
    assert [score.regret, score.regret_low] == approx([expected["regret"], expected["regret_low"]], abs=1e-14)


def test_a_dict_of_every_split_is_pooled(sample):
    score, expected = sample.score(load_entries("men") | load_entries("women")), get_leaderboard_row(sample, "all")
    assert (score.split, score.n_events, score.n_problems) == ("all", expected["n_events"], 0)
    assert score.regret_se == approx(expected["regret_se"], abs=1e-14)


def test_numpy_values_are_numbers(sample):
    arrays = {
        uid: {"q3_ev": {a: np.float32(v) for a, v in entry["q3_ev"].items()}}
        for uid, entry in load_entries("men").items()
    }
    assert sample.score(arrays).regret == approx(get_leaderboard_row(sample, "men")["regret"])


@pytest.mark.parametrize("entry", [None, {}, "no idea \ud83d", {"q3_ev": {"A": float("nan")}}, object()])
def test_a_dict_with_nothing_usable_has_coverage_0(sample, entry):
    score = sample.score(dict.fromkeys(load_entries("men"), entry))
    [random] = sample.rows("from leaderboard where model = 'random' and split = 'men'")
    assert (score.coverage, score.regret) == (0, approx(random["regret"]))
    assert score.refusal


@pytest.mark.parametrize("responses", [{}, {"unknown": "A"}, {(1, 2): "A"}])
def test_a_dict_with_no_event_has_coverage_0(sample, responses):
    score = sample.score(responses)
    assert (score.coverage, score.n_events, score.regret, score.rank) == (0, 0, None, None)


def test_a_misunderstood_dict_raises_unless_asked_not_to(sample):
    picks = {uid: "A" if i % 2 else "S" for i, uid in enumerate(load_entries("men"))}
    with pytest.raises(sportsd.SportsdError, match='step9 uses the label "S"'):
        sample.score(picks, name="step9")
    assert sample.score(picks, strict=False).problems["unknown_label"] == len(picks) / 2


def test_a_release_of_only_the_key_ranks_the_players(key_only_db):
    with sportsd.connect(key_only_db) as warehouse:
        _, rows = warehouse.fetch("select model, rank from leaderboard where split = 'all'")
    assert dict(rows) == {"players": 1} | dict.fromkeys(["oracle", "best_pass", "always_shoot", "random"])


def test_every_mart_and_column_is_described_in_the_catalog(sample):
    _, comments = sample.fetch("""
        select table_name, column_name, comment from duckdb_columns()
        where database_name = 'warehouse' and schema_name = 'main'
        union all
        select view_name, null, comment from duckdb_views() where database_name = 'warehouse' and schema_name = 'main'
    """)
    assert len(comments) > 300
    assert [row for row in comments if not row[2]] == []


def test_a_path_that_duckdb_cannot_write_is_rejected(tmp_path):
    with pytest.raises(sportsd.SportsdError, match="Choose another warehouse"):
        sportsd.build(db=tmp_path / "why?" / "w.duckdb")


def test_one_version(sample):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert sportsd.__version__ == declared == sample.rows("from release")[0]["package_version"]


def test_the_engine_module_is_the_one_that_duckdb_exports():
    assert (database.Connection, database.DatabaseError) == (duckdb.DuckDBPyConnection, duckdb.Error)

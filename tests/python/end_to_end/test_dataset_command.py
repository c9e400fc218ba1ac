"""`sportsd dataset` on the shared sample warehouse. test_dataset.py rebuilds a holdout, and is slow."""

import pyarrow.parquet as pq
import pytest
import yaml
from pytest import approx
from stored_studies import extract_study

import sportsd
from sportsd.cli.main import main
from sportsd.training import export_dataset


def read_description(directory):
    return yaml.safe_load((directory / "README.md").read_text().split("---")[1])["configs"][0]["description"]


def test_holdout_has_other_games_and_its_runs_score_as_in_the_source(sample, tmp_path):
    assert main(["dataset", str(tmp_path), "--condition", "text", "--db", str(sample.path)]) == 0
    train, test = (pq.read_table(tmp_path / f"{name}.parquet")["uid"].to_pylist() for name in ("train", "test"))
    assert len(train + test) == len(sample.rows("from events"))
    assert not {uid.partition("__")[0] for uid in train} & {uid.partition("__")[0] for uid in test}
    query = (
        "select avg(regret) from scores where contestant = 'toy_sharp' and is_headline and split = 'men' and uid in ?"
    )
    score = sample.score(tmp_path / "holdout/responses/men/responses_toy_sharp.json")
    assert [(approx(score.regret),)] == sample.fetch(query, [test])[1]


def test_a_warehouse_of_format_2_is_exported_without_a_rebuild(tmp_path):
    with sportsd.connect(extract_study(tmp_path, 2) / "sportsd.duckdb") as warehouse:
        summary = export_dataset(warehouse, tmp_path / "data", condition="text", holdout=0)
        assert summary.row_counts == {"train": len(warehouse.rows("from events"))}


def test_the_cache_key_of_datasets_changes_with_the_files(sample, tmp_path):
    for seed in (0, 1):
        export_dataset(sample, tmp_path / str(seed), format="dpo", condition="text", holdout=0, seed=seed)
    assert read_description(tmp_path / "0") != read_description(tmp_path / "1")


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "needs media.*--condition text"), ({"format": "ppo"}, "grpo, sft, dpo"), ({"holdout": 20}, "less than 1")],
)
def test_failed_export_writes_nothing(sample, tmp_path, options, message):
    with pytest.raises(sportsd.SportsdError, match=message):
        export_dataset(sample, tmp_path / "data", **options)
    assert not list(tmp_path.iterdir())


def test_existing_files_are_never_replaced(sample, tmp_path):
    (tmp_path / "train.parquet").write_text("mine")
    with pytest.raises(sportsd.SportsdError, match="not an empty directory"):
        export_dataset(sample, tmp_path)
    assert (tmp_path / "train.parquet").read_text() == "mine"

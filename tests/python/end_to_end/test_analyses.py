"""Every query in analyses/ runs on any warehouse."""

import re

import pytest
from jinja2 import StrictUndefined, Template
from support import ROOT

import sportsd

ANALYSES = sorted(path.stem for path in (ROOT / "analyses").glob("*.sql"))
NEED_NO_MODEL = {"costly_zones", "men_against_women", "where_regret_comes_from"}


def run_analysis(warehouse, name):
    """In a warehouse, a mart's ref is its name."""
    template = Template((ROOT / "analyses" / f"{name}.sql").read_text(), undefined=StrictUndefined)
    return warehouse.rows(template.render(ref=str))


@pytest.mark.parametrize("db", ["sample_db", pytest.param("standin_db", marks=pytest.mark.slow), "key_only_db"])
def test_every_analysis_runs(request, db):
    with sportsd.connect(request.getfixturevalue(db)) as warehouse:
        with_rows = {name for name in ANALYSES if run_analysis(warehouse, name)}
    assert with_rows == (NEED_NO_MODEL if db == "key_only_db" else set(ANALYSES))


def test_analyses_find_the_biases_planted_in_the_sample(sample):
    assert run_analysis(sample, "who_copies_the_players")[0]["contestant"] == "toy_mimic"
    favourite = run_analysis(sample, "favourite_letters")[0]
    assert (favourite["contestant"], favourite["letter"]) == ("toy_picks_a", "A")
    parts = run_analysis(sample, "where_regret_comes_from")
    assert max(parts, key=lambda row: row["wrong_shot"])["contestant"] == "toy_shooter"
    assert all(row["regret_diff"] > 0 for row in run_analysis(sample, "does_the_clip_help"))


def test_the_reference_lists_every_mart_function_and_staging_table():
    text = (ROOT / "docs" / "marts.md").read_text() + (ROOT / "docs" / "explanations.md").read_text()
    paths = [*ROOT.glob("models/marts/*/*.sql"), *ROOT.glob("models/functions/*.sql")]
    assert [path.stem for path in paths if not re.search(f"`{path.stem}[`(]", text)] == []
    staging_section = text.partition("## Staging tables")[2].partition("# Explaining")[0]
    names = {path.stem.removeprefix("stg_sportsd__") for path in ROOT.glob("models/staging/**/stg_*.yml")}
    assert [name for name in names if f"{name}`" not in staging_section] == []

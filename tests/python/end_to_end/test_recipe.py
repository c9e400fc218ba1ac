"""The stand-in release against the pandas recipe from the dataset card."""

import subprocess
import sys

import pytest
from pytest import approx
from support import SHARED

import sportsd

PLANTED_DEFECTS = ("most_open__text", "noisy_value__lastframe")


@pytest.mark.slow
def test_first_of_ties_reproduces_the_recipe(standin_db, standin):
    printed = subprocess.check_output([sys.executable, SHARED / "card_recipe.py", standin], text=True)
    expected = {
        (split, stem.removeprefix("responses_"), probe): [float(mean) for mean in means]
        for split, stem, probe, *means in (line.split(",") for line in printed.splitlines())
        if stem.removeprefix("responses_") not in PLANTED_DEFECTS
    }
    assert len(expected) == 2 * 7 * 3
    with sportsd.connect(standin_db) as warehouse:
        _, rows = warehouse.fetch("""
            select split, contestant, probe, regret_answered, skill_answered, accuracy_answered
            from metrics where stratum = 'all'
        """)
    actual = {row[:3]: list(row[3:]) for row in rows}
    for run, means in expected.items():
        assert actual[run] == approx(means, abs=1e-12, rel=0)


@pytest.mark.slow
def test_planted_defects_are_found_and_every_run_is_ranked(standin_db):
    with sportsd.connect(standin_db) as warehouse:
        _, problems = warehouse.fetch("select contestant, problem, count(*) from response_problems group by all")
        _, ranks = warehouse.fetch("select rank from leaderboard where split = 'all' and kind <> 'baseline'")
    assert sorted(problems) == [
        ("most_open__text", "missing_entry", 14),
        ("noisy_value__lastframe", "missing_probe", 4),
        ("noisy_value__lastframe", "unknown_label", 4),
    ]
    assert ranks == [(rank,) for rank in range(1, 11)]

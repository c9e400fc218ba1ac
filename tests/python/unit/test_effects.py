"""estimate_effects against statsmodels, and against compare() where there is one pair."""

from collections import defaultdict
from itertools import product
from statistics import fmean

import duckdb
import numpy as np
import pytest
import statsmodels.api as sm
from explanation_database import create_events, create_explanation_database, draw_picks
from score_database import fetch_rows
from statsmodels.stats.multitest import multipletests

RNG = np.random.default_rng(0)
EVENTS = {event["uid"]: event for event in create_events(RNG, 90, 20)}
RECORD = {"sportsd_version": "0.3.0", "temperature": 0.0}
RUNS = {
    **{
        f"{model}-{prompt}": {"model": model, "prompt": prompt, "size": size} | RECORD
        for (model, size), prompt in product([("small", 1), ("large", 9)], ["direct", "steps", "it's"])
    },
    "small-steps-again": {"model": "small", "prompt": "steps", "size": 1} | RECORD,
    "small-direct__text": {"model": "small", "prompt": "direct", "size": 1} | RECORD,
    "hot": {"model": "small", "prompt": "unmatched", "size": 1} | RECORD | {"temperature": 1.0},
    "early": {"model": "disjoint", "prompt": "direct", "size": 5} | RECORD,
    "late": {"model": "disjoint", "prompt": "steps", "size": 5} | RECORD,
    "tuned": {"model": "large", "prompt": "direct", "size": 9, "adapter": "lora"} | RECORD,
    **{
        f"{method}{seed}-{step}": {
            "method": method,
            "experiment": method,
            "repeat_index": seed,
            "checkpoint_step": step,
        }
        for method, seed, step in product(["rl", "sft"], range(3), [1, 2])
        if (method, seed) != ("sft", 2)
    },
}
PARTIAL_RUN_UIDS = {"large-steps": list(EVENTS)[::2], "early": list(EVENTS)[:20], "late": list(EVENTS)[20:40]}
PICKS = [
    pick
    for values in zip(
        *draw_picks(RNG, list(EVENTS.values()), {name: RNG.random() for name in RUNS}).values(), strict=True
    )
    if (pick := dict(zip(["contestant", "split", "uid", "position"], values, strict=True)))["uid"]
    in PARTIAL_RUN_UIDS.get(pick["contestant"], EVENTS)
]
REGRETS = {(pick["contestant"], pick["uid"]): EVENTS[pick["uid"]]["regrets"][pick["position"] - 1] for pick in PICKS}
MEASURES = {"regret": lambda regret: regret, "skill": lambda regret: 1 - regret / 0.05, "accuracy": lambda r: r == 0}
PAIRS = {
    "steps": [(["small-steps", "small-steps-again"], ["small-direct"]), (["large-steps"], ["large-direct"])],
    "it's": [(["small-it's"], ["small-direct"]), (["large-it's"], ["large-direct"])],
}


@pytest.fixture(scope="module")
def read_effects():
    connection = create_explanation_database(list(EVENTS.values()), PICKS, RUNS)

    def read_rows(arguments, split="all", function="estimate_effects"):
        return fetch_rows(connection, f"from {function}({arguments}) where split = ?", [split])

    return read_rows


def fit_effect(pairs, measure, split):
    differences = defaultdict(list)
    for (uid, event), pair in product(EVENTS.items(), pairs):
        sides = [[MEASURES[measure](REGRETS[run, uid]) for run in runs if (run, uid) in REGRETS] for runs in pair]
        if all(sides) and split in (event["split"], "all"):
            differences[uid].append(fmean(sides[0]) - fmean(sides[1]))
    _, games = np.unique([EVENTS[uid]["game"] for uid in differences], return_inverse=True)
    model = sm.OLS(np.array([fmean(values) for values in differences.values()]), np.ones(len(games)))
    return model.fit(cov_type="cluster", cov_kwds={"groups": games}, use_t=True)


@pytest.mark.parametrize("split", ["all", "women"])
def test_an_effect_is_the_clustered_mean_of_the_paired_differences(read_effects, split):
    rows = {row["level"]: row for row in read_effects("'Prompt', 'direct'", split)}
    for measure in MEASURES:
        fits = {level: fit_effect(pairs, measure, split) for level, pairs in PAIRS.items()}
        adjusted = multipletests([fit.pvalues[0] for fit in fits.values()], method="holm")[1]
        prefix = "" if measure == "regret" else f"{measure}_"
        for (level, fit), p_holm in zip(fits.items(), adjusted, strict=True):
            columns = [f"{measure}_diff{suffix}" for suffix in ("", "_se", "_low", "_high")]
            columns += [f"{prefix}p_value", f"{prefix}p_holm", "n_events", "n_pairs", "family_size"]
            expected = [fit.params[0], fit.bse[0], *fit.conf_int()[0], fit.pvalues[0], p_holm, fit.nobs, 2, 2]
            assert [rows[level][column] for column in columns] == pytest.approx(expected, rel=1e-8, abs=1e-13)


def test_runs_with_no_partner_or_no_shared_event_are_named(read_effects):
    rows = {row["level"]: row for row in read_effects("'prompt', 'direct'")}
    assert rows["steps"]["unpaired_runs"] == ["early", "late", "small-direct__text", "tuned"]
    assert (rows["steps"]["n_runs"], rows["steps"]["is_partial"], rows["it's"]["is_partial"]) == (5, True, False)
    unmatched = rows["unmatched"]
    assert (unmatched["n_pairs"], unmatched["regret_diff"], unmatched["p_holm"]) == (0, None, None)
    assert "hot" in unmatched["unpaired_runs"] and "temperature" in unmatched["factors"]


def test_group_by_gives_each_model_its_own_effect_in_one_family(read_effects):
    rows = {(row["group_key"], row["level"]): row for row in read_effects("'prompt', 'direct', group_by := 'model'")}
    row = rows["large", "steps"]
    assert row["regret_diff"] == pytest.approx(fit_effect(PAIRS["steps"][1:], "regret", "all").params[0])
    assert (row["n_events"], row["family_size"], row["unpaired_runs"]) == (45, 4, ["tuned"])


def test_a_factor_that_changes_with_the_attribute_blocks_pairs_until_it_is_ignored(read_effects):
    for ignored, pair_count in [([], 0), (["Size"], 3)]:
        rows = {row["level"]: row for row in read_effects(f"'model', 'small', ignored := {ignored}")}
        assert rows["large"]["n_pairs"] == pair_count


def test_the_reference_can_be_a_number_or_the_absence_of_the_attribute(read_effects):
    assert [(row["level"], row["n_pairs"]) for row in read_effects("'temperature', 0, ignored := ['prompt']")] == [
        ("1.0", 1)
    ]
    [row] = read_effects("'adapter', null")
    assert row["regret_diff"] == pytest.approx(fit_effect([(["tuned"], ["large-direct"])], "regret", "all").params[0])


@pytest.mark.parametrize(
    ("arguments", "group_key", "names"),
    [
        ("'checkpoint_step', 1, group_by := 'experiment'", "rl", "'rl@2', 'rl@1'"),
        ("'method', 'sft', group_by := 'checkpoint_step'", "2", "'rl@2', 'sft@2'"),
        ("'condition', 'full'", None, "'small-direct__text', 'small-direct'"),
    ],
)
def test_one_pair_of_experiments_equals_compare(read_effects, arguments, group_key, names):
    [row] = (row for row in read_effects(arguments) if row["group_key"] == group_key)
    [expected] = read_effects(names, function="compare")
    for column in ("regret_diff", "regret_diff_se", "regret_diff_low", "p_value", "skill_p_value", "mde"):
        assert row[column] == pytest.approx(expected[column]), column


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("'promt', 'direct'", "No run has the attribute promt. Use one of: adapter"),
        ("'prompt', 'direct', group_by := 'modle'", "No run has the attribute modle"),
        ("'prompt', 'none'", "No run has prompt = none. Use one of: direct, it's, steps, unmatched"),
    ],
)
def test_an_unknown_attribute_or_level_names_the_valid_ones(read_effects, arguments, message):
    with pytest.raises(duckdb.Error, match=message):
        read_effects(arguments)

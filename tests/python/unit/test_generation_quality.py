"""The quality measures of a generated key, against statsmodels on simulated outcomes."""

from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest
import statsmodels.api as sm

from sportsd.generation.database import fetch_rows, open_database, run_sql
from sportsd.generation.quality import estimate_realized_share
from sportsd.generation.summary import QUALITY_TARGETS, list_warnings


def simulate_outcomes(count=3000):
    random = np.random.default_rng(0)
    mean_ev, advantage, probability = random.random((3, count))
    return {
        "game_id": random.integers(12, size=count),
        "is_shot": random.random(count) < 0.2,
        "is_success": random.random(count) < probability,
        "weight": random.uniform(1, 2, count),
        "success_probability": probability,
        "ev": mean_ev + advantage,
        "mean_ev": mean_ev,
        "best_ev": mean_ev + advantage + random.random(count),
        "realized_value": mean_ev + 0.6 * advantage + random.normal(size=count),
        "length": random.uniform(0, 35, count),
        "offside_margin": random.integers(-4, 4, count),
        "view_confidence": random.random(count),
        "is_into_box": random.random(count) < 0.1,
    }


def fit_clustered(labels, matrix, weights, game_ids):
    return sm.WLS(labels, matrix, weights).fit(cov_type="cluster", cov_kwds={"groups": game_ids}, use_t=True)


@pytest.mark.parametrize("is_weighted", [True, False])
def test_the_realized_share_is_a_regression_slope_clustered_by_game(is_weighted):
    rows = simulate_outcomes()
    mean_ev = rows["mean_ev"]
    matrix = sm.add_constant(np.column_stack([rows["ev"] - mean_ev, mean_ev, rows["best_ev"] - mean_ev]))
    fit = fit_clustered(rows["realized_value"], matrix, rows["weight"] if is_weighted else 1, rows["game_id"])
    estimate = estimate_realized_share(rows, is_weighted=is_weighted)
    assert list(estimate.values()) == pytest.approx([fit.params[1], fit.bse[1], *fit.conf_int()[1]])
    assert estimate["ci_low"] < 0.6 < estimate["ci_high"] < 1
    assert estimate_realized_share(rows | {"best_ev": rows["ev"]}, is_weighted=is_weighted)["slope"] is None


def test_a_calibration_group_has_weighted_means_and_a_clustered_error(tmp_path):
    rows = simulate_outcomes()
    # A game effect makes the clustered error exceed its binomial floor.
    rows["is_success"] |= rows["game_id"] < 4
    with open_database(tmp_path) as connection:
        connection.from_arrow(pa.table(rows)).create("outcomes")
        groups = {row["group"]: row for row in fetch_rows(run_sql(connection, "calibration_groups"))}
    is_pass, margin = ~rows["is_shot"], rows["offside_margin"]
    for name, mask in {
        "passes up to 1 m onside": is_pass & (margin == 0),
        "passes up to 1 m offside": is_pass & (margin == 1),
        "passes over 1 m offside, defence in view": is_pass & (margin > 1) & (rows["view_confidence"] > 0.5),
        "passes of 10 to 20 m": is_pass & (rows["length"] > 10) & (rows["length"] <= 20),
        "passes into the box": is_pass & rows["is_into_box"],
        "shots within 11 m": rows["is_shot"] & (rows["length"] <= 11),
    }.items():
        group, weights, successes = groups[name], rows["weight"][mask], rows["is_success"][mask]
        errors = successes - rows["success_probability"][mask]
        fit = fit_clustered(errors, np.ones(len(errors)), weights, rows["game_id"][mask])
        assert group["option_count"] == mask.sum()
        assert group["observed"] == pytest.approx(np.average(successes, weights=weights))
        assert (group["observed"] - group["predicted"], group["standard_error"]) == pytest.approx(
            (*fit.params, *fit.bse)
        )


def test_a_warning_names_each_group_and_slope_outside_its_tolerance():
    summary = SimpleNamespace(
        corrupt_files={},
        exclusions=[{"game": "ARG_CRO_GAME", "matched_by": "teams", "game_ids": [1, 2]}],
        game_ids={"excluded": [2]},
        quality=QUALITY_TARGETS,
        settings={"events": None},
        event_count=1,
        calibration=[
            {"group": group, "predicted": 0.5, "observed": observed, "standard_error": standard_error}
            for group, observed, standard_error in (("close", 0.54, 0.001), ("noisy", 0.7, 0.11), ("biased", 0.4, 0.04))
        ],
        realized_advantage=[
            {"options": options, "is_weighted": True, "slope": slope, "ci_low": 0.3, "ci_high": ci_high}
            for options, slope, ci_high in (("passes", 0.6, 0.9), ("shots", 0.7, 1.1), ("few", None, None))
        ],
    )
    exclusion, calibration, slope = list_warnings(summary)
    assert "ARG_CRO_GAME" in exclusion and "[2]" in exclusion
    assert "biased is 0.400" in calibration and "passes is 0.60" in slope

"""Test the out-of-fold predictions for the options that players chose against what happened."""

from typing import Any, NamedTuple

import numpy as np
from scipy.stats import t as student_t
from sklearn.metrics import roc_auc_score

from sportsd.generation.database import Connection, fetch_rows, run_sql
from sportsd.generation.model_specs import Array, Columns, select_rows


class ModelQuality(NamedTuple):
    measures: dict[str, float | None]
    calibration: list[dict[str, Any]]
    realized_advantage: list[dict[str, Any]]


def measure_models(connection: Connection) -> ModelQuality:
    outcomes = run_sql(connection, "outcomes").execute("from outcomes").fetchnumpy()
    passes, shots = (select_rows(outcomes, outcomes["is_shot"] == is_shot) for is_shot in (False, True))
    return ModelQuality(
        measures={
            **fetch_rows(run_sql(connection, "calibration"))[0],
            "pass_auc": _compute_auc(passes, "success_probability"),
            "xg_auc": _compute_auc(shots, "success_probability"),
            "statsbomb_xg_auc": _compute_auc(shots, "xg"),
        },
        calibration=fetch_rows(run_sql(connection, "calibration_groups")),
        realized_advantage=[
            {"options": name, "is_weighted": is_weighted, **estimate_realized_share(rows, is_weighted=is_weighted)}
            for is_weighted in (True, False)
            for name, rows in (("passes and shots", outcomes), ("passes", passes), ("shots", shots))
        ],
    )


def estimate_realized_share(outcomes: Columns, *, is_weighted: bool) -> dict[str, float | None]:
    """The slope of `realized_value` on the chosen option's advantage over its event's mean EV, with a 95% interval.

    The controls are that mean and the best option's advantage. Errors are clustered by game (CR1). Every number is
    None if the rows cannot identify the slope.
    """
    mean_ev = outcomes["mean_ev"]
    matrix = np.column_stack([outcomes["ev"] - mean_ev, mean_ev, outcomes["best_ev"] - mean_ev, np.ones(len(mean_ev))])
    row_count, column_count = matrix.shape
    game_ids, game_indices = np.unique(outcomes["game_id"], return_inverse=True)
    game_count = len(game_ids)
    if game_count < 2 or row_count <= column_count or np.linalg.matrix_rank(matrix) < column_count:
        return dict.fromkeys(("slope", "standard_error", "ci_low", "ci_high"))
    weights: Array = outcomes["weight"] if is_weighted else np.ones(row_count)
    estimator = np.linalg.solve((matrix.T * weights) @ matrix, matrix.T * weights)
    coefficients = estimator @ outcomes["realized_value"]
    game_errors = np.bincount(game_indices, estimator[0] * (outcomes["realized_value"] - matrix @ coefficients))
    correction = game_count / (game_count - 1) * (row_count - 1) / (row_count - column_count)
    slope, standard_error = float(coefficients[0]), float(np.sqrt(correction * game_errors @ game_errors))
    half_width = float(student_t.ppf(0.975, game_count - 1)) * standard_error
    return {
        "slope": slope,
        "standard_error": standard_error,
        "ci_low": slope - half_width,
        "ci_high": slope + half_width,
    }


def _compute_auc(outcomes: Columns, score: str) -> float | None:
    if len(np.unique(outcomes["is_success"])) < 2:
        return None
    return float(roc_auc_score(outcomes["is_success"], outcomes[score], sample_weight=outcomes["weight"]))

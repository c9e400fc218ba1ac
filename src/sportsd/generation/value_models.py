"""Fit the models that give an option its success probability and its two values.

A value is VAEP's: the probability of scoring soon minus the probability of conceding soon.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from sklearn import config_context
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from sportsd.core.errors import SportsdError
from sportsd.core.pitch import GOAL
from sportsd.generation import model_specs as specs
from sportsd.generation.model_specs import Array, Columns, ModelSpec, select_rows

# A fitted model is its coefficients followed by its intercept.
type Fit = Mapping[ModelSpec | str, Array]

GOAL_VALUE = 1.0
MIN_TRAINING_ROWS = 20
_MIN_PROBABILITY = 1e-6
_PROBABILITY_MODELS = (specs.COMPLETION, specs.EXPECTED_GOALS)
# (scoring, conceding) after each outcome. A goal needs no model.
_SUCCESS = (specs.SUCCESS_SCORING, specs.SUCCESS_CONCEDING)
_FAILURE = (specs.FAILURE_SCORING, specs.FAILURE_CONCEDING)
_MISS = (specs.MISS_SCORING, specs.MISS_CONCEDING)


class Predictions(NamedTuple):
    """Each array has a row per option and a column per fit."""

    success_probability: Array
    success_value: Array
    failure_value: Array

    @property
    def ev(self) -> Array:
        probability = self.success_probability
        ev: Array = probability * self.success_value + (1 - probability) * self.failure_value
        return ev


@dataclass(frozen=True)
class _Dataset:
    columns: Columns
    matrix: Array


class TrainingSet:
    """The design matrices of the chosen options, which a fold's refits share.

    `choices` has the columns of sql/training_choices.sql, and `cells` those of sql/training_cells.sql.
    """

    def __init__(self, choices: Columns, cells: Columns) -> None:
        is_shot, is_success = choices["is_shot"] == 1, choices["is_success"] == 1
        self._datasets: dict[ModelSpec, _Dataset] = {}
        for description, group, mask in (
            ("completed passes", _SUCCESS, ~is_shot & is_success),
            ("failed passes", _FAILURE, ~is_shot & ~is_success),
            ("missed shots", _MISS, is_shot & ~is_success),
            ("passes", [specs.COMPLETION], ~is_shot),
            ("shots", [specs.EXPECTED_GOALS], is_shot),
        ):
            if mask.sum() < MIN_TRAINING_ROWS:
                raise SportsdError(
                    f"Too few games to fit the models: the training games of one fold have {mask.sum()} {description} "
                    f"with a 360 frame, and {MIN_TRAINING_ROWS} are needed. Add games or competitions."
                )
            columns = select_rows(choices, mask)
            self._datasets |= {spec: _Dataset(columns, spec.create_design_matrix(columns)) for spec in group}
        self._cells = cells
        column, row = np.divmod(np.arange(35 * 12), 12)
        x, flank = 3 * column + 1.5, 3 * row + 1.5
        self._cell_matrix = specs.LOCATION.create_design_matrix(
            {"x": x, "flank": flank, "goal_distance": np.hypot(GOAL.x - x, flank)}
        )

    def fit_models(self, game_weights: Array, initial_fit: Fit | None = None) -> Fit:
        """Fit every model, with each game's rows weighted by `game_weights`."""
        initial_fit = initial_fit or {}
        fit: dict[ModelSpec | str, Array] = {}
        location_values = {}
        for label in ("scoring", "conceding"):
            fit[label] = self._fit_location_model(label, game_weights, initial_fit.get(label))
            location_values[label] = np.exp(_apply_coefficients(self._cell_matrix, fit[label]))
        for spec, dataset in self._datasets.items():
            columns = dataset.columns
            weights = game_weights[columns["game_index"]] * columns["weight"]
            if spec in _PROBABILITY_MODELS:
                fit_model = _fit_logistic_model
                labels = columns["xg" if spec is specs.EXPECTED_GOALS else "is_success"]
            else:
                fit_model = _fit_poisson_model
                is_scoring = spec in (_SUCCESS[0], _FAILURE[0], _MISS[0])
                labels = _compute_value_labels(columns, location_values, is_scoring=is_scoring)
                exposure = spec.compute_exposure(columns)
                labels, weights = labels / exposure, weights * exposure / exposure.mean()
            fit[spec] = fit_model(dataset.matrix, labels, weights, spec.penalty, initial_fit.get(spec))
        return fit

    def _fit_location_model(self, label: str, game_weights: Array, initial: Array | None) -> Array:
        cells, cell_count = self._cells, len(self._cell_matrix)
        counts, sums = (
            np.bincount(cells["cell_index"], game_weights[cells["game_index"]] * cells[name], cell_count)
            for name in ("n_actions", f"{label}_sum")
        )
        means = sums / np.maximum(counts, 1e-9)
        return _fit_poisson_model(self._cell_matrix, means, counts, specs.LOCATION.penalty, initial)


def predict_options(fits: Sequence[Fit], options: Columns) -> Predictions:
    """Apply each of `fits` to rows of sql/candidates.sql."""
    is_shot = options["option_index"] == 0
    passes, shots = select_rows(options, ~is_shot), select_rows(options, is_shot)

    def predict_linear(spec: ModelSpec, columns: Columns) -> Array:
        return _apply_coefficients(spec.create_design_matrix(columns), np.column_stack([fit[spec] for fit in fits]))

    def predict_value(pair: tuple[ModelSpec, ModelSpec], columns: Columns) -> Array:
        scoring, conceding = (
            (np.exp(predict_linear(spec, columns)) * spec.compute_exposure(columns)[:, np.newaxis]).clip(max=1)
            for spec in pair
        )
        value: Array = scoring - conceding
        return value

    probability, success_value, failure_value = np.empty((3, len(is_shot), len(fits)))
    probability[~is_shot] = expit(predict_linear(specs.COMPLETION, passes))
    success_value[~is_shot] = predict_value(_SUCCESS, passes)
    failure_value[~is_shot] = predict_value(_FAILURE, passes)
    probability[is_shot] = expit(predict_linear(specs.EXPECTED_GOALS, shots))
    success_value[is_shot] = GOAL_VALUE
    failure_value[is_shot] = predict_value(_MISS, shots)
    return Predictions(probability, success_value, failure_value)


def _compute_value_labels(columns: Columns, location_values: Mapping[str, Array], *, is_scoring: bool) -> Array:
    """The xG of the next few actions, plus the value of the location after them if those brought no goal."""
    label, opposite = ("scoring", "conceding") if is_scoring else ("conceding", "scoring")
    cell_index = columns["final_cell_index"]
    final_value = (
        columns["ends_with_team"] * location_values[label][cell_index]
        + columns["ends_with_opponent"] * location_values[opposite][cell_index]
    )
    labels: Array = columns[label] + (1 - columns["scoring"]) * (1 - columns["conceding"]) * final_value
    return labels


def _fit_logistic_model(matrix: Array, labels: Array, weights: Array, penalty: float, initial: Array | None) -> Array:
    """`labels` are booleans, or else probabilities, each of which counts as a weighted success and failure."""
    if labels.dtype != bool:
        labels = labels.clip(_MIN_PROBABILITY, 1 - _MIN_PROBABILITY)
        matrix, weights = np.vstack([matrix, matrix]), np.concatenate([weights * labels, weights * (1 - labels)])
        labels = np.repeat([True, False], len(labels))
    model = LogisticRegression(alpha=penalty, solver="newton-cholesky", warm_start=True)
    if initial is not None:
        model.coef_, model.intercept_ = initial[np.newaxis, :-1], initial[-1:]
    with config_context(assume_finite=True, skip_parameter_validation=True):
        model.fit(matrix, labels, weights)
    return np.append(model.coef_, model.intercept_)


def _fit_poisson_model(matrix: Array, labels: Array, weights: Array, penalty: float, initial: Array | None) -> Array:
    """A log link suits small probabilities. Labels are scaled to mean 1, so that one tolerance suits every model."""
    labels = labels.clip(min=_MIN_PROBABILITY)
    scale = np.average(labels, weights=weights)
    model = PoissonRegressor(alpha=penalty / weights.sum(), solver="newton-cholesky", warm_start=True)
    if initial is not None:
        model.coef_, model.intercept_ = initial[:-1], initial[-1] - np.log(scale)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        model.fit(matrix, labels / scale, weights)
    return np.append(model.coef_, model.intercept_ + np.log(scale))


def _apply_coefficients(matrix: Array, coefficients: Array) -> Array:
    linear_predictor: Array = matrix @ coefficients[:-1] + coefficients[-1]
    return linear_predictor

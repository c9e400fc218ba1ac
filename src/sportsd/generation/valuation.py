"""Value every option out of fold by game, and count the refits in which it is the best."""

import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from random import Random

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from sportsd.generation.database import Connection, run_sql
from sportsd.generation.model_specs import Columns
from sportsd.generation.settings import FOLD_COUNT, REFIT_COUNT, WORKER_COUNT, ProgressCallback
from sportsd.generation.value_models import Fit, TrainingSet, predict_options

GAMES_PER_PREDICTION = 12


def value_options(connection: Connection, game_ids: Sequence[int], *, seed: int, on_progress: ProgressCallback) -> None:
    """Create the table `predictions`, with a row for each row of `candidates`."""
    random = Random(f"{seed} folds")
    shuffled_ids = random.sample(game_ids, len(game_ids))
    fits_per_fold = 1 + 2 * REFIT_COUNT
    run_sql(connection, "predictions")
    # One BLAS thread makes the fits reproducible. The solver edits the warning filters, which threads share.
    with threadpool_limits(1), warnings.catch_warnings():
        for fold in range(FOLD_COUNT):
            held_out_ids = sorted(shuffled_ids[fold::FOLD_COUNT])
            fits = []
            for fit in _fit_fold(connection, sorted(set(game_ids) - set(held_out_ids)), random):
                fits.append(fit)
                on_progress("Fitting models", fold * fits_per_fold + len(fits), FOLD_COUNT * fits_per_fold)
            for batch in batched(held_out_ids, GAMES_PER_PREDICTION, strict=False):
                options = run_sql(connection, "held_out_candidates", game_ids=batch).fetchnumpy()
                connection.from_arrow(_create_prediction_table(fits, options)).insert_into("predictions")


def _fit_fold(connection: Connection, game_ids: Sequence[int], random: Random) -> Iterator[Fit]:
    """The fit to `game_ids`, and then its refits."""
    training_set = TrainingSet(
        run_sql(connection, "training_choices", game_ids=game_ids).fetchnumpy(),
        run_sql(connection, "training_cells", game_ids=game_ids).fetchnumpy(),
    )
    fit = training_set.fit_models(np.ones(len(game_ids)))
    yield fit
    # A Bayesian bootstrap over games. No weight is 0, so a refit to a few games cannot lose an outcome altogether.
    weights = np.array([[random.expovariate() for _ in game_ids] for _ in range(2 * REFIT_COUNT)])
    # OpenMP's limit is per thread. Without it, scikit-learn's threads compete with the workers.
    with ThreadPoolExecutor(WORKER_COUNT, initializer=threadpool_limits, initargs=(1, "openmp")) as executor:
        yield from executor.map(lambda row: training_set.fit_models(row / row.mean(), fit), weights)


def _create_prediction_table(fits: Sequence[Fit], options: Columns) -> pa.Table:
    predictions = predict_options(fits, options)
    ev = predictions.ev
    is_first_option = np.r_[True, (np.diff(options["game_id"]) != 0) | (np.diff(options["decision_index"]) != 0)]
    is_best = ev == np.maximum.reduceat(ev, np.flatnonzero(is_first_option))[is_first_option.cumsum() - 1]
    return pa.table(
        {name: options[name] for name in ("game_id", "decision_index", "option_index")}
        | {name: values[:, 0] for name, values in predictions._asdict().items()}
        | {
            "stability": is_best[:, 1 : 1 + REFIT_COUNT].mean(axis=1),
            "fresh_stability": is_best[:, 1 + REFIT_COUNT :].mean(axis=1),
        }
    )

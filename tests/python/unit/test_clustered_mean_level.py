"""The false-positive rate of clustered_mean on skewed values."""

import numpy as np
import pyarrow as pa
import pytest
from duckdb import connect
from score_database import render_definition

TRIAL_COUNT, GAME_COUNT = 600, 56


def compute_p_values(values):
    """One p-value for each row of the matrix `values`."""
    trials, events = np.indices(values.shape).reshape(2, -1)
    with connect() as connection:
        connection.register("draws", pa.table({"trial": trials, "game": events % GAME_COUNT, "x": values.ravel()}))
        connection.execute("create view samples as select *, 'men' as split from draws")
        connection.execute(render_definition("clustered_mean"))
        query = "select p_value from clustered_mean('samples', x, group_by := trial) where split = 'all'"
        return [p_value for (p_value,) in connection.sql(query).fetchall()]


def compute_rejection_rate(values):
    return np.mean([p_value is not None and p_value <= 0.05 for p_value in compute_p_values(values)])


def draw_rare_costs(event_count, probability):
    """Values whose mean is `probability`."""
    generator, shape = np.random.default_rng(0), (TRIAL_COUNT, event_count)
    return (generator.random(shape) < probability) * generator.exponential(size=shape)


@pytest.mark.parametrize(("event_count", "probability", "sign"), [(30, 0.3, 1), (120, 0.05, 1), (120, 0.05, -1)])
def test_a_skewed_value_against_its_true_mean_is_rarely_rejected(event_count, probability, sign):
    assert compute_rejection_rate(sign * (draw_rare_costs(event_count, probability) - probability)) <= 0.07


def test_a_mean_on_the_side_of_the_long_tail_is_still_detected():
    assert compute_rejection_rate(draw_rare_costs(120, 0.3) - 0.05) > 0.9


def test_a_symmetric_value_keeps_its_p_value():
    assert None not in compute_p_values(np.random.default_rng(0).normal(size=(100, 120)))

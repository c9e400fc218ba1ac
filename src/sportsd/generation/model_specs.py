"""The features and ridge penalty of each model. sql/candidates.sql computes the features."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Columns = Mapping[str, Array]

PRIMARY_SCALE = 4


def select_rows(columns: Columns, mask: Array) -> Columns:
    return {name: values[mask] for name, values in columns.items()}


@dataclass(frozen=True, eq=False)
class ModelSpec:
    """A generalised linear model that is piecewise linear in each feature, between that feature's `knots`.

    `penalty` is the precision of a Gaussian prior on the rise over each segment, so it matters less as data grows.
    The prior is PRIMARY_SCALE times as wide for `primary_features`, whose effects are known to be large.
    Under that prior, the expected prediction falls by a factor of e per `decay_distance` metres from goal.
    """

    penalty: float
    knots: Mapping[str, Sequence[float]]
    decay_distance: float = math.inf
    primary_features: Sequence[str] = ()
    dtype: type[np.floating] = np.float64

    def compute_exposure(self, columns: Columns) -> Array:
        exposure: Array = np.exp(-columns["goal_distance"] / self.decay_distance)
        return exposure

    def create_design_matrix(self, columns: Columns) -> Array:
        """One column per segment, rising from 0 to its scale. Predictions are constant beyond the outer knots."""
        segments = [(name, low, high) for name, knots in self.knots.items() for low, high in pairwise(knots)]
        matrix = np.empty((len(columns[segments[0][0]]), len(segments)), self.dtype, order="F")
        for index, (name, low, high) in enumerate(segments):
            scale = PRIMARY_SCALE if name in self.primary_features else 1
            matrix[:, index] = scale * ((columns[name] - low) / (high - low)).clip(0, 1)
        # scikit-learn would otherwise copy the matrix into this order for every refit.
        return np.ascontiguousarray(matrix)


_BALL_GOAL_DISTANCE = (5, 15, 25, 40, 70, 105)
_GOAL_PROGRESS = (-25, -10, 0, 10, 30)
_TARGET_X = (0, 15, 30, 50, 75, 105)

COMPLETION = ModelSpec(
    20,
    {
        "length": (0, 4, 8, 14, 22, 32, 50),
        "direction": (-1, -0.3, 0.4, 1),
        "target_x": (0, 35, 70, 90, 105),
        "target_flank": (0, 15, 28, 34),
        "goal_distance": (5, 14, 25, 45),
        "ball_space": (0, 1.5, 3, 6, 12),
        "target_space": (0, 1.5, 3, 5, 9, 16),
        "target_front_space": (0, 3, 7, 15),
        "target_density": (0, 0.5, 1.2, 3),
        "relative_space": (0, 0.1, 0.25, 0.5, 1),
        "lane_width": (0, 1, 2.5, 6),
        "lane_angle": (0, 6, 14, 30, 60),
        "press_angle": (0, 20, 45, 90),
        "lane_detour": (0, 0.3, 1, 3, 8),
        "lane_density": (0, 0.5, 1.2, 3),
        "ball_density": (0, 1.5, 4),
        "ball_goal_distance": _BALL_GOAL_DISTANCE,
        "goal_progress": _GOAL_PROGRESS,
        "n_defenders": (2, 7, 11),
        "n_behind_ball": (0, 4, 10),
        "n_behind_target": (0, 2, 5, 10),
        "offside_margin": (-12, -4, -1, 0),
        "seen_offside_margin": (0, 0.5, 2),
    },
    primary_features=("length", "seen_offside_margin"),
    # This is by far the largest matrix, and single precision halves the time of its fits.
    dtype=np.float32,
)
EXPECTED_GOALS = ModelSpec(
    0.15,
    {
        "goal_distance": (2, 8, 16, 35),
        "goal_angle": (0, 10, 20, 40, 90),
        "shot_blockers": (0, 0.7, 2, 4),
        "ball_space": (0, 2, 5),
        "ball_density": (0, 1.5, 4),
        "goal_side_space": (0, 3, 10),
        "keeper_advance": (0, 4, 12),
        "keeper_offset": (0, 1.5, 5),
    },
)
SUCCESS_SCORING = ModelSpec(
    1500,
    {
        "goal_distance": (3, 8, 13, 19, 28, 45, 70, 105),
        "goal_angle": (0, 8, 20, 45),
        "target_space": (0, 4, 12),
        "goal_side_space": (0, 6, 18),
        "n_goal_side": (0, 3, 9),
        "shot_blockers": (0, 1, 3),
        "open_goal": (0, 0.3, 1),
        "ball_goal_distance": _BALL_GOAL_DISTANCE,
        "ball_flank": (0, 15, 34),
        "goal_progress": _GOAL_PROGRESS,
        "n_defenders": (2, 7, 11),
        "n_behind_target": (0, 2, 5, 10),
        "offside_margin": (-25, -10, -3, 0),
        "offside_degree": (0, 1),
        "unseen_offside_margin": (0, 4),
    },
    primary_features=("goal_distance", "ball_goal_distance", "offside_degree", "unseen_offside_margin"),
)
SUCCESS_CONCEDING = ModelSpec(
    30,
    {
        "target_x": _TARGET_X,
        "target_space": (0, 4, 12),
        "ball_space": (0, 2, 5, 12),
        "ball_goal_distance": (5, 40, 70, 105),
        "n_behind_target": (0, 5, 10),
    },
)
FAILURE_SCORING = ModelSpec(
    150,
    {"goal_distance": (5, 15, 30, 55, 105), "ball_x": (0, 50, 80, 105), "offside_degree": (0, 1)},
    primary_features=("offside_degree",),
)
FAILURE_CONCEDING = ModelSpec(30, {"target_x": _TARGET_X, "ball_x": (0, 30, 60, 105), "ball_flank": (0, 34)})
# A few games hold too few long shots to show that a miss from far away is worth less. A constant value would make
# shooting the best option at any distance.
MISS_SCORING = ModelSpec(30, {"goal_distance": (5, 35)}, decay_distance=15)
MISS_CONCEDING = ModelSpec(30, {"goal_distance": (5, 35)})
LOCATION = ModelSpec(
    3,
    {
        "goal_distance": (3, 8, 13, 19, 26, 35, 48, 65, 85, 105),
        "x": (0, 15, 30, 50, 75, 90, 105),
        "flank": (0, 12, 34),
    },
)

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


@dataclass(frozen=True, eq=False)
class ModelSpec:
    """A generalised linear model that is piecewise linear in each feature, between that feature's `knots`.

    `penalty` is the precision of a Gaussian prior on the rise over each segment, so it matters less as data grows.
    Under that prior, the expected prediction falls by a factor of e per `decay_distance` metres from goal.
    """

    penalty: float
    knots: Mapping[str, Sequence[float]]
    decay_distance: float = math.inf

    def compute_exposure(self, columns: Columns) -> Array:
        exposure: Array = np.exp(-columns["goal_distance"] / self.decay_distance)
        return exposure

    def create_design_matrix(self, columns: Columns) -> Array:
        """One column per segment, rising from 0 to 1. Predictions are constant beyond the outer knots."""
        segments = [(name, low, high) for name, knots in self.knots.items() for low, high in pairwise(knots)]
        matrix = np.empty((len(columns[segments[0][0]]), len(segments)))
        for index, (name, low, high) in enumerate(segments):
            matrix[:, index] = (columns[name] - low) / (high - low)
        return matrix.clip(0, 1, out=matrix)


_GOAL_DISTANCE = (3, 8, 13, 19, 26, 35, 48, 65, 85, 105)
_TARGET_X = (0, 15, 30, 50, 75, 105)

COMPLETION = ModelSpec(
    2,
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
        "offside_margin": (-12, -4, -1, 1),
    },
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
    30,
    {
        "goal_distance": _GOAL_DISTANCE,
        "goal_angle": (0, 8, 20, 45),
        "target_x": (0, 50, 75, 105),
        "target_space": (0, 4, 12),
        "goal_side_space": (0, 6, 18),
        "n_goal_side": (0, 3, 9),
        "shot_blockers": (0, 1, 3),
        "progress": (-20, 0, 30),
    },
)
SUCCESS_CONCEDING = ModelSpec(30, {"target_x": _TARGET_X, "target_space": (0, 12)})
FAILURE_SCORING = ModelSpec(10, {"goal_distance": (5, 15, 30, 55, 105), "ball_x": (0, 50, 80, 105)})
FAILURE_CONCEDING = ModelSpec(10, {"target_x": _TARGET_X, "ball_x": (0, 30, 60, 105)})
# A few games hold too few long shots to show that a miss from far away is worth less. A constant value would make
# shooting the best option at any distance.
MISS_SCORING = ModelSpec(30, {"goal_distance": (5, 35)}, decay_distance=15)
MISS_CONCEDING = ModelSpec(30, {"goal_distance": (5, 35)})
LOCATION = ModelSpec(3, {"goal_distance": _GOAL_DISTANCE, "x": (0, 15, 30, 50, 75, 90, 105), "flank": (0, 12, 34)})

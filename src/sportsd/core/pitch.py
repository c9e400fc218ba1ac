"""Pitch geometry in metres: the attack is towards x = LENGTH, and y runs upwards."""

import math
from typing import NamedTuple


class Point(NamedTuple):
    x: float
    y: float


LENGTH, WIDTH = 105, 68
GOAL_WIDTH = 7.32
GOAL = Point(LENGTH, WIDTH / 2)
CENTRE_CIRCLE_RADIUS = 9.15
# Depth and width of the penalty area, the goal area and (behind the line) the goal.
BOXES = ((16.5, 40.32), (5.5, 18.32), (-2.0, GOAL_WIDTH))


def get_pitch_markings() -> list[list[tuple[float, float]]]:
    """Each line as the (x, y) points that it joins."""
    middle, centre, radius = LENGTH / 2, WIDTH / 2, CENTRE_CIRCLE_RADIUS
    angles = [math.radians(degrees) for degrees in range(0, 361, 10)]
    lines: list[list[tuple[float, float]]] = [
        [(0, 0), (LENGTH, 0), (LENGTH, WIDTH), (0, WIDTH), (0, 0)],
        [(middle, 0), (middle, WIDTH)],
        [(middle + radius * math.cos(angle), centre + radius * math.sin(angle)) for angle in angles],
    ]
    for depth, width in BOXES:
        near, far = centre - width / 2, centre + width / 2
        for line, edge in ((0, depth), (LENGTH, LENGTH - depth)):
            lines.append([(line, near), (edge, near), (edge, far), (line, far)])
    return lines

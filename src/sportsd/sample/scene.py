"""The players' positions at one moment, and the value of each action there.

Positions are metres on a 105 x 68 pitch, attacking towards x = 105. The values are a toy model, not VAEP.
"""

import math
from random import Random
from string import ascii_uppercase

from sportsd.core.pitch import GOAL, GOAL_WIDTH, LENGTH, WIDTH, Point
from sportsd.release_format import SHOT, Option, Scene, round_value

SHOOTING_RANGE = 30.0
MIN_TEAMMATE_DISTANCE = 4.0


def create_scene(rng: Random, *, territory: float, marking: float, option_count: int) -> Scene:
    """Put the ball near x = `territory`, with defenders about `marking` metres from the attackers."""
    ball = _clamp_to_pitch(rng.triangular(25, 102, territory), rng.triangular(0, WIDTH))
    teammates: list[Point] = []
    while len(teammates) < option_count - _is_in_shooting_range(ball):
        position = Point(rng.gauss(ball.x + 2, 13), rng.gauss((ball.y + GOAL.y) / 2, 16))
        is_separate = all(math.dist(position, other) > MIN_TEAMMATE_DISTANCE for other in (ball, *teammates))
        if is_separate and position == _clamp_to_pitch(*position):
            teammates.append(position)
    return Scene(
        actor=ball,
        teammates=dict(zip(ascii_uppercase, sorted(teammates), strict=False)),
        opponents=tuple(_draw_defender_position(rng, player, marking) for player in (ball, *teammates)),
        keeper=Point(LENGTH - 1.5, GOAL.y + (ball.y - GOAL.y) / 12),
    )


def create_options(scene: Scene) -> tuple[Option, ...]:
    passes = tuple(_create_pass(scene, letter) for letter in scene.teammates)
    return (*passes, _create_shot(scene.actor)) if _is_in_shooting_range(scene.actor) else passes


def _is_in_shooting_range(ball: Point) -> bool:
    return math.dist(ball, GOAL) < SHOOTING_RANGE


def _clamp_to_pitch(x: float, y: float) -> Point:
    return Point(min(max(x, 1), LENGTH - 3), min(max(y, 1), WIDTH - 1))


def _draw_defender_position(rng: Random, player: Point, marking: float) -> Point:
    """A position roughly between `player` and the goal."""
    bearing = math.atan2(GOAL.y - player.y, GOAL.x - player.x) + rng.gauss(0, 0.8)
    distance = 2 + rng.expovariate(1 / marking)
    return _clamp_to_pitch(player.x + distance * math.cos(bearing), player.y + distance * math.sin(bearing))


def _get_possession_value(position: Point) -> float:
    """The value of having the ball at `position`, in goals."""
    return 0.004 + 0.42 * math.exp(-math.dist(position, GOAL) / 12)


def _create_pass(scene: Scene, letter: str) -> Option:
    target = scene.teammates[letter]
    space = min(math.dist(target, opponent) for opponent in (*scene.opponents, scene.keeper) if opponent)
    value = _get_possession_value(target)
    log_odds = 1.2 + 0.35 * min(space, 8) - 0.07 * math.dist(scene.actor, target) - 8 * value
    turnover_cost = 0.008 + _get_possession_value(Point(LENGTH - target.x, target.y))
    return _create_option(letter, target, log_odds, value, -turnover_cost)


def _create_shot(ball: Point) -> Option:
    left, right = (math.atan2(GOAL.y + side * GOAL_WIDTH / 2 - ball.y, GOAL.x - ball.x) for side in (1, -1))
    return _create_option(SHOT, GOAL, -1.6 + 1.5 * (left - right) - 0.09 * math.dist(ball, GOAL), 1.0, 0.0)


def _create_option(action: str, target: Point, log_odds: float, success_value: float, failure_value: float) -> Option:
    probability = 1 / (1 + math.exp(-log_odds))
    ev = probability * success_value + (1 - probability) * failure_value
    return Option(action, target, probability, success_value, failure_value, round_value(ev))

"""The result of Warehouse.score()."""

from typing import NamedTuple


class Score(NamedTuple):
    """What a build would give the run. A `_diff` is the run minus the players, and None is undefined."""

    model: str
    condition: str
    probe: str
    split: str
    rank: int | None
    is_partial: bool
    n_events: int
    n_games: int
    coverage: float
    regret: float | None
    regret_se: float | None
    regret_low: float | None
    regret_high: float | None
    skill: float | None
    skill_se: float | None
    skill_low: float | None
    skill_high: float | None
    accuracy: float | None
    accuracy_se: float | None
    accuracy_low: float | None
    accuracy_high: float | None
    regret_diff: float | None
    regret_diff_se: float | None
    regret_diff_low: float | None
    regret_diff_high: float | None
    p_value: float | None
    n_problems: int
    problems: dict[str, int]
    refusal: str | None
    warning: str | None

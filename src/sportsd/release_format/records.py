"""An event of the answer key, its options, and the players' positions."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sportsd.core.pitch import Point

SHOT = "SHOOT"


@dataclass(frozen=True, slots=True)
class Option:
    """One candidate action. `action` is a teammate's letter or SHOT, and `target` is where it sends the ball."""

    action: str
    target: Point
    success_probability: float
    success_value: float
    failure_value: float
    ev: float

    @property
    def type(self) -> str:
        return "shot" if self.action == SHOT else "pass"

    @property
    def letter(self) -> str:
        return "" if self.action == SHOT else self.action


@dataclass(frozen=True, slots=True)
class Scene:
    """The visible players at one moment.

    `actor` has the ball. `teammates` is keyed by letter, and `keeper` is the opposing one.
    `own_keeper` is the position of the teammate or actor who keeps goal, if that player is visible.
    `visible_area` is the polygon that the camera covers, and is empty when that is unknown.
    """

    actor: Point
    teammates: Mapping[str, Point]
    opponents: tuple[Point, ...]
    keeper: Point | None = None
    visible_area: tuple[Point, ...] = ()
    own_keeper: Point | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class KeyEvent:
    """One decision. `choice` is the element of `options` that the player took.

    `realized_value`, if given, replaces V_optimal and V_human where the player took the best option, as in the card.
    `offside_line` is an x coordinate. `display_names` holds further ground-truth columns, such as `game_name`.
    """

    game: str
    stem: str
    event_uuid: str
    minute: int
    stratum: str
    scene: Scene
    options: tuple[Option, ...]
    choice: Option
    is_mirrored: bool = False
    realized_value: float | None = None
    offside_line: float | None = None
    display_names: Mapping[str, str | None] = field(default_factory=dict)

    @property
    def uid(self) -> str:
        return f"{self.game}__{self.stem}"

    @property
    def best_option(self) -> Option:
        """The option with the top EV. A tie goes to the player's choice, else to the first."""
        return max(self.options, key=lambda option: (option.ev, option is self.choice))


def round_value(value: float, decimals: int = 4) -> float:
    # Adding zero turns -0.0 into 0.0.
    return round(value, decimals) + 0.0

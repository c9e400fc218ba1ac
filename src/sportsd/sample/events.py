"""The games of a split and their events: who had the ball, when, and what they did."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations
from random import Random
from uuid import UUID

from sportsd.release_format import SHOT, KeyEvent, Option, round_value
from sportsd.sample.scene import create_options, create_scene

SPLITS = ("men", "women")
TEAMS = {
    "AVR": "Avrenna",
    "BRX": "Brixolia",
    "CZO": "Czorvik",
    "DRU": "Drumária",
    "ELV": "Elvestan",
    "FYR": "Fyrland",
    "GLO": "Glomtera",
    "HYV": "Hyvönia",
    "IXA": "Ixara",
    "JUV": "Juvanto",
    "KRY": "Krymbal",
    "LUM": "Lumo_Isles",
    "MYX": "Myxtova",
    "OZM": "Ozmarra",
    "QUE": "Quelléon",
    "ZEB": "Zebrund",
}
OUTFIELD_SHIRTS = range(2, 12)
SECONDS_IN_GAME = 96 * 60
# A uid is a second, a side and a shirt, which limits the events of a game.
MAX_EVENTS_IN_GAME = SECONDS_IN_GAME * 2 * len(OUTFIELD_SHIRTS)
# Edge cases come at fixed intervals, so that a small sample has them too.
SINGLE_OPTION_EVERY = 60
TIED_BEST_EVERY = 45
PLAYER_NOISE = 0.9
PLAYER_SHOT_BIAS = 0.4
MAX_LOW_STRATUM_DELTA = 0.005
MAX_MEDIUM_STRATUM_DELTA = 0.03


@dataclass(frozen=True, slots=True)
class Game:
    """A fixture, with the parameters that correlate its events."""

    code: str
    teams: tuple[str, str]
    territory: float
    marking: float
    player_noise: float
    model_noise_factor: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Event(KeyEvent):
    """`value_scale` is about the best EV minus the worst. `noise_factor` multiplies every model's noise."""

    value_scale: float
    noise_factor: float


def create_events(split: str, *, seed: int, game_count: int, event_count: int) -> list[Event]:
    """A split's events, spread evenly over its games and sorted by uid."""
    rng = Random(f"{seed} events {split}")
    events: list[Event] = []
    for game_index, game in enumerate(_create_games(split, seed, game_count)):
        for slot in rng.sample(range(MAX_EVENTS_IN_GAME), len(range(game_index, event_count, game_count))):
            events.append(_create_event(rng, game, slot, index=len(events)))
    return sorted(events, key=lambda event: event.uid)


def _create_games(split: str, seed: int, game_count: int) -> Iterator[Game]:
    """The splits alternate over the fixtures and share the first, as two World Cups can."""
    fixtures = list(permutations(TEAMS, 2))
    Random(f"{seed} fixtures").shuffle(fixtures)
    rng = Random(f"{seed} games {split}")
    for game_index in range(game_count):
        fixture_index = game_index * len(SPLITS) + SPLITS.index(split) if game_index else 0
        rematch, fixture = divmod(fixture_index, len(fixtures))
        home, away = fixtures[fixture]
        yield Game(
            code=f"{home}_{away}{rematch or ''}_GAME",
            teams=(TEAMS[home], TEAMS[away]),
            territory=rng.uniform(70, 102),
            marking=rng.uniform(1.5, 5),
            player_noise=PLAYER_NOISE * rng.lognormvariate(0, 0.4),
            model_noise_factor=rng.lognormvariate(0, 0.4),
        )


def _create_event(rng: Random, game: Game, slot: int, *, index: int) -> Event:
    player, clock = divmod(slot, SECONDS_IN_GAME)
    shirt, side = divmod(player, 2)
    minute, second = divmod(clock, 60)
    option_count = 1 if index % SINGLE_OPTION_EVERY == 7 else round(rng.triangular(2.5, 9.5))
    scene = create_scene(rng, territory=game.territory, marking=game.marking, option_count=option_count)
    options = create_options(scene)
    if index % TIED_BEST_EVERY == 3:
        options = _tie_best_two(options)
    values = [option.ev for option in options]
    value_scale = 0.005 + max(values) - min(values)
    choice = max(
        options,
        key=lambda option: (
            option.ev / value_scale + PLAYER_SHOT_BIAS * (option.action == SHOT) + rng.gauss(0, game.player_noise)
        ),
    )
    outcome = choice.success_value if rng.random() < choice.success_probability else 0.0
    return Event(
        game=game.code,
        stem=f"{minute:03}m{second:02}_{game.teams[side]}_No{OUTFIELD_SHIRTS[shirt]}",
        event_uuid=str(UUID(int=rng.getrandbits(128), version=4)),
        minute=minute,
        stratum=_get_stratum(round_value(max(values) - choice.ev)),
        is_mirrored=(side == 1) != (minute >= 45),
        scene=scene,
        options=options,
        choice=choice,
        realized_value=round_value(outcome - abs(choice.ev)),
        value_scale=value_scale,
        noise_factor=game.model_noise_factor,
    )


def _tie_best_two(options: tuple[Option, ...]) -> tuple[Option, ...]:
    """Raise the second-best EV to the best, through its `failure_value`, so that its features still give its EV."""
    best, second = sorted(options, key=lambda option: -option.ev)[:2]
    failure_value = second.failure_value + (best.ev - second.ev) / (1 - second.success_probability)
    tied = replace(second, ev=best.ev, failure_value=failure_value)
    return tuple(tied if option is second else option for option in options)


def _get_stratum(delta: float) -> str:
    if delta <= MAX_LOW_STRATUM_DELTA:
        return "low_vaep"
    return "medium_vaep" if delta <= MAX_MEDIUM_STRATUM_DELTA else "high_vaep"

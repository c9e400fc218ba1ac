"""How often does a 95% interval cover, and how often are two equal models called different?

Writes a release of simulated runs whose true regret is known, builds it, and reads the answers from `metrics`
and `ablations`. The unclustered rates beside them treat every event as independent.

    uv run python benchmarks/interval_coverage.py
"""

import argparse
import csv
import json
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import stats

import sportsd
from sportsd.core.formatting import render_table

# Every event offers these. Most mistakes are cheap and a few are costly, as with real possession values.
REGRETS = {"A": 0.0, "B": 0.005, "C": 0.02, "D": 0.06, "E": 0.25}
MISTAKE_SHARES = np.array([0.4, 0.3, 0.2, 0.1])
MISTAKE_RATE = 0.5
TRUE_REGRET = MISTAKE_RATE * float(MISTAKE_SHARES @ list(REGRETS.values())[1:])


@dataclass(frozen=True)
class Scenario:
    """One split. `game_effect` is the correlation between mistakes in the same game."""

    name: str
    n_games: int
    game_effect: float


SCENARIOS = (
    Scenario("independent", n_games=64, game_effect=0.0),
    Scenario("mild", n_games=64, game_effect=0.1),
    Scenario("strong", n_games=64, game_effect=0.5),
    Scenario("few_games", n_games=8, game_effect=0.5),
)

CLUSTERED = """
    select
        (
            select avg(coalesce($truth between regret_low and regret_high, false)::integer)
            from metrics where kind = 'model' and split = $split and stratum = 'all'
        ) as covered,
        (
            select avg(coalesce(p_value <= 0.05, false)::integer) from ablations where split = $split
        ) as different
"""

UNCLUSTERED = """
    with events as (
        select
            model,
            uid,
            max(regret) filter (condition = 'full') as a,
            max(regret) filter (condition = 'text') as b
        from scores where kind = 'model' and split = $split group by all
    ),

    pairs as (
        select
            unnest([(avg(a) - $truth) / stddev(a), (avg(b) - $truth) / stddev(b)]) * sqrt(count(*)) as t_error,
            abs(avg(a - b)) / stddev(a - b) * sqrt(count(*)) as t_difference
        from events group by model
    )

    select
        avg((abs(t_error) <= $t)::integer) as covered_unclustered,
        avg((t_difference > $t)::integer) as different_unclustered
    from pairs
"""


def write_key(release: Path, split: str, games: dict[str, str]) -> None:
    """A key whose players are always right. `games` maps scenario uid to its game."""
    top = max(REGRETS.values())
    events = [{"uid": uid, "game": game, "stratum": "low_vaep"} for uid, game in games.items()]
    choice = {"astar_type": "pass", "astar_letter": "A", "human_took": "pass", "human_letter": "A"}
    tables = {
        "options": [
            {**event, "action": action, "type": "pass", "ev": top - regret, "is_a_star": regret == 0}
            for event in events
            for action, regret in REGRETS.items()
        ],
        "ground_truth": [{**event, **choice, "V_optimal": top, "V_human": top, "Delta": 0} for event in events],
    }
    (release / "answer_key").mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        with (release / "answer_key" / f"{split}_{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)


def draw_picks(scenario: Scenario, games: np.ndarray, rng: np.random.Generator) -> list[str]:
    """One run. It has its own rate of mistakes in scenario game, from a beta distribution around MISTAKE_RATE."""
    rates = np.full(scenario.n_games, MISTAKE_RATE)
    if scenario.game_effect:
        weight = 1 / scenario.game_effect - 1
        rates = rng.beta(MISTAKE_RATE * weight, (1 - MISTAKE_RATE) * weight, scenario.n_games)
    best, *others = REGRETS
    mistakes = rng.choice(others, len(games), p=MISTAKE_SHARES)
    return np.where(rng.random(len(games)) < rates[games], mistakes, best).tolist()


def write_split(release: Path, scenario: Scenario, *, n_pairs: int, n_events: int, rng: np.random.Generator) -> None:
    # Games differ in size, and scenario has at least one event.
    sizes = 1 + rng.multinomial(n_events - scenario.n_games, rng.dirichlet(np.full(scenario.n_games, 4)))
    games = np.repeat(np.arange(scenario.n_games), sizes)
    uids = {f"g{game}__{number}": f"g{game}" for number, game in enumerate(games)}
    write_key(release, scenario.name, uids)
    directory = release / "responses" / scenario.name
    directory.mkdir(parents=True)
    # Two conditions of one model make a pair that `ablations` tests, and no run is in two pairs.
    for pair in range(n_pairs):
        for suffix in ("", "__text"):
            picks = dict(zip(uids, draw_picks(scenario, games, rng), strict=True))
            (directory / f"responses_m{pair}{suffix}.json").write_text(json.dumps(picks))


def simulate(
    directory: Path, scenarios: tuple[Scenario, ...], *, n_pairs: int, n_events: int, seed: int
) -> dict[str, dict[str, float]]:
    """For scenario scenario, the shares of intervals that cover and of equal pairs that are called different."""
    rng = np.random.default_rng(seed)
    for scenario in scenarios:
        write_split(directory / "release", scenario, n_pairs=n_pairs, n_events=n_events, rng=rng)
    critical = float(stats.t.ppf(0.975, n_events - 1))
    with sportsd.build(directory / "release", db=directory / "coverage.duckdb", settings={"max_compared": 2}) as built:
        results = {}
        for scenario in scenarios:
            parameters = {"split": scenario.name, "truth": TRUE_REGRET}
            [clustered] = built.rows(CLUSTERED, parameters)
            [unclustered] = built.rows(UNCLUSTERED, parameters | {"t": critical})
            results[scenario.name] = clustered | unclustered
        return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pairs", type=int, default=1000, help="pairs of runs in scenario scenario")
    parser.add_argument("--events", type=int, default=700, help="events in scenario scenario")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with TemporaryDirectory() as directory:
        results = simulate(Path(directory), SCENARIOS, n_pairs=args.pairs, n_events=args.events, seed=args.seed)
    columns = ["covered", "covered_unclustered", "different", "different_unclustered"]
    rows = [
        [scenario.n_games, scenario.game_effect, *(f"{results[scenario.name][name]:.1%}" for name in columns)]
        for scenario in SCENARIOS
    ]
    print(render_table(["games", "game_effect", *columns], rows, "table"))


if __name__ == "__main__":
    main()

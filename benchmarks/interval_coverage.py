"""How often does a 95% interval cover, and how often are two equal models called different?

Simulated runs whose true regret is known go through the SQL of `metrics` and `ablations`, rendered without dbt.
The unclustered rates beside them treat every event as independent.

    uv run python benchmarks/interval_coverage.py
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import stats

from sportsd.core.formatting import render_table

sys.path.append(str(Path(__file__).parents[1] / "tests" / "python"))
from score_database import create_score_database, fetch_rows

MODELS = ("int_t_quantiles", "int_group_sizes", "int_estimates", "metrics", "ablations")
# Every event offers these. Most mistakes are cheap and a few are costly, as with real possession values.
REGRETS = [0.0, 0.005, 0.02, 0.06, 0.25]
MISTAKE_SHARES = np.array([0.4, 0.3, 0.2, 0.1])
MISTAKE_RATE = 0.5
TRUE_REGRET = MISTAKE_RATE * float(MISTAKE_SHARES @ REGRETS[1:])


@dataclass(frozen=True)
class Scenario:
    """`game_effect` is the correlation between mistakes in the same game."""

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
            from metrics where kind = 'model' and split = 'all' and stratum = 'all'
        ) as covered,
        (
            select avg(coalesce(p_value <= 0.05, false)::integer) from ablations where split = 'all'
        ) as different
"""

UNCLUSTERED = """
    with events as (
        select
            model,
            event_id,
            max(regret) filter (condition = 'full') as a,
            max(regret) filter (condition = 'text') as b
        from int_scores inner join int_runs using (run_id) where kind = 'model' group by all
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


def draw_picks(scenario: Scenario, games: np.ndarray, run_count: int, rng: np.random.Generator) -> np.ndarray:
    """Option positions, as runs by events. A run has its own rate of mistakes in each game, around MISTAKE_RATE."""
    rates = np.full((run_count, scenario.n_games), MISTAKE_RATE)
    if scenario.game_effect:
        weight = 1 / scenario.game_effect - 1
        rates = rng.beta(MISTAKE_RATE * weight, (1 - MISTAKE_RATE) * weight, rates.shape)
    mistakes = rng.choice(np.arange(1, len(REGRETS)), (run_count, len(games)), p=MISTAKE_SHARES)
    return 1 + mistakes * (rng.random(mistakes.shape) < rates[:, games])


def simulate(scenario: Scenario, *, n_pairs: int, n_events: int, seed: int) -> dict[str, float]:
    """The shares of intervals that cover and of equal pairs that are called different."""
    rng = np.random.default_rng([seed, SCENARIOS.index(scenario)])
    # Games differ in size, and each has at least one event.
    sizes = 1 + rng.multinomial(n_events - scenario.n_games, rng.dirichlet(np.full(scenario.n_games, 4)))
    games = np.repeat(np.arange(scenario.n_games), sizes)
    events = [
        {"split": "men", "uid": uid, "game": game, "regrets": REGRETS, "player_position": 1}
        for uid, game in enumerate(games.tolist())
    ]
    # Two conditions of one model make a pair that `ablations` tests, and no run is in two pairs.
    names = [f"m{pair}{suffix}" for pair in range(n_pairs) for suffix in ("", "__text")]
    picks = {
        "contestant": np.repeat(names, n_events),
        "split": ["men"] * (len(names) * n_events),
        "uid": np.tile(np.arange(n_events), len(names)),
        "position": draw_picks(scenario, games, len(names), rng).ravel(),
    }
    critical_t = float(stats.t.ppf(0.975, n_events - 1))
    with create_score_database(events, picks, models=MODELS) as connection:
        [clustered] = fetch_rows(connection, CLUSTERED, {"truth": TRUE_REGRET})
        [unclustered] = fetch_rows(connection, UNCLUSTERED, {"truth": TRUE_REGRET, "t": critical_t})
    return dict(clustered | unclustered)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pairs", type=int, default=1000, help="pairs of runs in each scenario")
    parser.add_argument("--events", type=int, default=700, help="events in each scenario")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    results = {
        scenario.name: simulate(scenario, n_pairs=args.pairs, n_events=args.events, seed=args.seed)
        for scenario in SCENARIOS
    }
    columns = ["covered", "covered_unclustered", "different", "different_unclustered"]
    rows = [
        [scenario.n_games, scenario.game_effect, *(f"{results[scenario.name][name]:.1%}" for name in columns)]
        for scenario in SCENARIOS
    ]
    print(render_table(["games", "game_effect", *columns], rows, "table"))


if __name__ == "__main__":
    main()

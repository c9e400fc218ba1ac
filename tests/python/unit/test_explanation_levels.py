"""Models with no effect are flagged at most 7% of the time at the 5% level, and a planted effect is recovered."""

from itertools import product

import numpy as np
import pytest
from explanation_database import create_events, create_explanation_database, draw_picks

pytestmark = pytest.mark.slow

MAX_FALSE_POSITIVE_RATE = 0.07
# Each is (events, games, simulations).
SIZES = [(30, 64, 1500), (120, 64, 1000), (1400, 64, 400)]
REJECTION_QUERIES = {
    "letter": "select p_value as p from letter_bias where kind = 'model' and aspect = 'letter'",
    "any letter": """
        select min(p_holm) as p from letter_bias where kind = 'model' and aspect = 'letter' group by contestant, split
    """,
    "position": "select p_value as p from letter_bias where kind = 'model' and aspect = 'position'",
    "imitation": "select p_value as p from imitation where kind = 'model'",
    "split gap": "select p_value as p from split_gaps where kind = 'model'",
}


def compute_rejection_rate(connection, query):
    [(rate, test_count)] = connection.execute(f"select avg((p <= 0.05)::integer), count(p) from ({query})").fetchall()
    assert test_count >= 100
    return rate


@pytest.mark.parametrize(("event_count", "game_count", "simulation_count"), SIZES)
def test_the_marts_hold_their_level(event_count, game_count, simulation_count):
    rng = np.random.default_rng(event_count)
    events = create_events(rng, event_count, game_count)
    picks = draw_picks(rng, events, {f"m{index}": 0 for index in range(simulation_count)})
    connection = create_explanation_database(events, picks)
    connection.execute("create table stored as from letter_bias; drop view letter_bias")
    connection.execute("alter table stored rename to letter_bias")
    rates = {name: compute_rejection_rate(connection, query) for name, query in REJECTION_QUERIES.items()}
    print(rates)
    assert max(rates.values()) <= MAX_FALSE_POSITIVE_RATE, rates


def simulate_grids(event_count, game_count, simulation_count, *, effect=0.0, repeat_count=1, seed_sd=0.0):
    """Each simulation is two models under two prompts. `effect` and `seed_sd` are in the rate of optimal picks."""
    rng = np.random.default_rng([event_count, repeat_count])
    events = create_events(rng, event_count, game_count)
    runs, optimal_rates = {}, {}
    for simulation, model, prompt, repeat in product(range(simulation_count), (0, 1), (0, 1), range(repeat_count)):
        experiment = f"{simulation}-{model}-{prompt}"
        runs[f"{experiment}-{repeat}"] = {"simulation": simulation, "model": model, "prompt": prompt}
        runs[f"{experiment}-{repeat}"] |= {"experiment": experiment, "repeat_index": repeat}
        optimal_rates[f"{experiment}-{repeat}"] = 0.25 + 0.25 * model + effect * prompt + rng.normal(0, seed_sd)
    connection = create_explanation_database(events, draw_picks(rng, events, optimal_rates), runs)
    connection.execute("create table effects as from estimate_effects('prompt', 0, group_by := 'simulation')")
    return connection


@pytest.mark.parametrize(
    ("event_count", "simulation_count", "repeat_count", "seed_sd"),
    [(30, 600, 1, 0), (120, 400, 1, 0), (1400, 200, 1, 0), (120, 300, 2, 0.08), (120, 200, 3, 0.08)],
)
def test_effects_hold_their_level(event_count, simulation_count, repeat_count, seed_sd):
    connection = simulate_grids(event_count, 64, simulation_count, repeat_count=repeat_count, seed_sd=seed_sd)
    rates = {
        column: compute_rejection_rate(connection, f"select {column} as p from effects")
        for column in ("p_value", "skill_p_value", "accuracy_p_value")
    }
    print(rates)
    assert max(rates.values()) <= MAX_FALSE_POSITIVE_RATE, rates


def test_a_planted_effect_is_recovered():
    """An optimal pick in place of a random one saves 0.05, so 0.2 more of them is an effect of -0.01."""
    connection = simulate_grids(600, 64, 200, effect=0.2)
    [(mean, coverage, power)] = connection.execute("""
        select avg(regret_diff), avg((-0.01 between regret_diff_low and regret_diff_high)::integer),
            avg((p_value <= 0.05)::integer)
        from effects where split = 'all'
    """).fetchall()
    print(mean, coverage, power)
    assert mean == pytest.approx(-0.01, rel=0.05) and 0.92 <= coverage <= 0.99 and power > 0.9

"""The explanation marts and estimate_effects on given picks, in memory and without dbt."""

import numpy as np
import pyarrow as pa
from score_database import Reference, create_score_database, render_definition
from sql_templates import render_model

_ADDED_RELATIONS = """
    alter table int_runs add column if not exists n_bytes bigint;
    alter table int_events add column labels varchar[];
    alter table int_events add column player_picks integer[];
    update int_events set labels = actions, player_picks = [player_position];
    update runs set attributes = map_from_entries(entries)
    from (select contestant, list((name, value)) as entries from int_run_attributes group by contestant) as stated
    where runs.contestant = stated.contestant;
"""
_ATTRIBUTE_SCHEMA = pa.schema(
    [*((name, pa.string()) for name in ("contestant", "name", "value", "source")), ("is_factor", pa.bool_())]
)
_RUN_COLUMNS = ("experiment", "repeat_index", "checkpoint_step")


def create_explanation_database(events, picks, runs=None):
    """`runs` maps a contestant to its attributes. With `sportsd_version`, they come from a record of `sportsd run`."""
    runs = runs or {}
    run_rows = [
        {"contestant": name} | {column: run.get(column) for column in _RUN_COLUMNS} for name, run in runs.items()
    ]
    models = ("int_t_quantiles", "int_group_sizes", "int_estimates", "int_checkpoints", "compare_names", "compare")
    connection = create_score_database(events, picks, run_rows, models)
    attributes = [
        {
            "contestant": contestant,
            "name": name,
            "value": str(value),
            "source": "record" if "sportsd_version" in run else "csv",
            "is_factor": name not in (*_RUN_COLUMNS, "sportsd_version"),
        }
        for contestant, run in runs.items()
        for name, value in run.items()
    ]
    connection.from_arrow(pa.Table.from_pylist(attributes, _ATTRIBUTE_SCHEMA)).create("int_run_attributes")
    connection.execute(_ADDED_RELATIONS)
    for name in ("int_headline_scores", "letter_bias", "imitation", "split_gaps"):
        connection.execute(render_definition(name))
    config = {}
    query = render_model("estimate_effects", ref=Reference, config=lambda meta: config.update(meta) or "")
    connection.execute(f"create macro estimate_effects({config['parameters']}) as table ({query}\n)")
    return connection


def create_events(rng, event_count, game_count):
    """Two splits. Late letters are rare and regrets are skewed, and a random pick loses 0.05 in every event."""
    events = []
    for index in range(event_count):
        regrets = rng.lognormal(0, 1, min(11, 3 + rng.poisson(3)))
        regrets -= regrets.min()
        game = rng.integers(game_count)
        events.append(
            {
                "split": ("men", "women")[game % 2],
                "uid": f"u{index}",
                "game": f"g{game}",
                "regrets": (0.05 * regrets / regrets.mean()).tolist(),
                "player_position": int(rng.integers(len(regrets))) + 1,
            }
        )
    return events


def draw_picks(rng, events, optimal_rates):
    """Columns of picks. A run takes the optimal action at its rate in `optimal_rates`, and else any action."""
    shape = (len(optimal_rates), len(events))
    is_optimal = rng.random(shape) < np.array(list(optimal_rates.values()))[:, None]
    optimal = np.array([np.argmin(event["regrets"]) for event in events])
    positions = np.where(is_optimal, optimal, rng.integers([len(event["regrets"]) for event in events], size=shape))
    return {
        "contestant": [name for name in optimal_rates for _ in events],
        "split": [event["split"] for event in events] * len(optimal_rates),
        "uid": [event["uid"] for event in events] * len(optimal_rates),
        "position": positions.ravel() + 1,
    }

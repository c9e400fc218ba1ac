"""How often the 95% interval of `experiment_metrics` covers an experiment's true regret.

Simulated scores go through the SQL of int_estimates and experiment_metrics, rendered without dbt.

    uv run python benchmarks/repeat_coverage.py [--experiments 2000]
"""

import argparse
import sys
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from sportsd.core.formatting import render_table

sys.path.append(str(Path(__file__).parents[1] / "tests" / "python"))
from sql_templates import render_model

GAME_COUNT, EVENT_COUNT = 40, 240
MISTAKE_RATE = 0.5
# Each effect is added to the probability of a mistake. Every repeat shares the game's and the event's.
GAME_EFFECT_SD = EVENT_EFFECT_SD = 0.07
REPEAT_SHIFT_SDS = (0.0, 0.04, 0.12)
REPEAT_COUNTS = (2, 3, 5, 10)
# An event's cost of a mistake is uniform on [0, 2 * MEAN_COST].
MEAN_COST = 0.04
TRUE_REGRET = MISTAKE_RATE * MEAN_COST

SCORE_RELATIONS = """
    create table int_events as
    select *, 'men' as split, 'low_vaep' as stratum, [1] as regret_list,
        0.0::double as player_regret, 1.0::double as player_skill, 1.0::double as player_accuracy
    from simulated_events;
    create view int_scores as
    select *, 'choice' as probe, 'answered' as status, (regret = 0)::double as accuracy, accuracy as skill
    from simulated_scores inner join int_events using (event_id);
    create table int_runs as select distinct run_id, run_id::varchar as contestant from simulated_scores;
    create table int_probe_checks as select run_id, 'men' as split, 'choice' as probe, false as is_stray from int_runs;
    create table runs as
    select contestant, 'model' as kind, 'full' as condition, (run_id // {repeat_count})::varchar as experiment,
        null::bigint as checkpoint_step
    from int_runs;
"""


def draw_regrets(
    games: np.ndarray, experiment_count: int, repeat_count: int, shift_sd: float, rng: np.random.Generator
) -> np.ndarray:
    """An array of experiments by repeats by events. Each experiment draws its own games and events."""
    probabilities = (
        MISTAKE_RATE
        + rng.normal(0, GAME_EFFECT_SD, (experiment_count, 1, GAME_COUNT))[:, :, games]
        + rng.normal(0, EVENT_EFFECT_SD, (experiment_count, 1, EVENT_COUNT))
        + rng.normal(0, shift_sd, (experiment_count, repeat_count, 1))
    )
    costs = rng.uniform(0, 2 * MEAN_COST, (experiment_count, 1, EVENT_COUNT))
    return costs * (rng.random(probabilities.shape) < probabilities)


def measure_coverage(experiment_count: int, repeat_count: int, shift_sd: float, *, seed: int = 0) -> float:
    rng = np.random.default_rng([seed, repeat_count, round(shift_sd * 1000)])
    # Games differ in size, and each has at least one event.
    games = np.r_[np.arange(GAME_COUNT), rng.integers(GAME_COUNT, size=EVENT_COUNT - GAME_COUNT)]
    regrets = draw_regrets(games, experiment_count, repeat_count, shift_sd, rng).ravel()
    run_ids, event_ids = np.divmod(np.arange(regrets.size), EVENT_COUNT)
    with duckdb.connect() as connection:
        connection.register("simulated_events", pa.table({"event_id": np.arange(EVENT_COUNT), "game_id": games + 1}))
        connection.register("simulated_scores", pa.table({"run_id": run_ids, "event_id": event_ids, "regret": regrets}))
        connection.execute(SCORE_RELATIONS.format(repeat_count=repeat_count))
        for model in ("int_t_quantiles", "int_group_sizes"):
            connection.execute(f"create table {model} as {render_model(model)}")
        # There is one batch and one probe. The macros for these two need dbt.
        estimates = render_model("int_estimates", in_batch=lambda: "true", is_headline=lambda *_, **__: "true")
        columns = "run_id, probe, split, stratum, is_headline, is_partial, regret_scale, columns('_by_game$')"
        connection.execute(
            f"create table int_estimates as select {columns}, regret, skill, accuracy "
            f"from ({estimates}) where split = 'all' and stratum = 'all'"
        )
        metrics = render_model("experiment_metrics")
        query = f"select count(*), count_if(? between regret_low and regret_high) from ({metrics})"
        [(row_count, covered_count)] = connection.execute(query, [TRUE_REGRET]).fetchall()
    assert row_count == experiment_count
    return float(covered_count / row_count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--experiments", type=int, default=2000, help="simulated experiments in each cell")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rows = [
        [count, *(f"{measure_coverage(args.experiments, count, sd, seed=args.seed):.1%}" for sd in REPEAT_SHIFT_SDS)]
        for count in REPEAT_COUNTS
    ]
    print(render_table(["Repeats", *(f"Shift SD {sd}" for sd in REPEAT_SHIFT_SDS)], rows, "markdown"))


if __name__ == "__main__":
    main()

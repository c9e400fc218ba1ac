"""Toy experiments: repeats and checkpoints of training runs, as plain picks with a `runs.csv`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random

from sportsd.release_format import write_csv, write_text
from sportsd.sample.events import Event
from sportsd.sample.responders import Responder, pick_actions

# The standard deviation of the log of a factor on a repeat's noise, which all of its checkpoints share.
REPEAT_NOISE_SD = 0.12
TOKENS_PER_EVENT = 1500
COST_PER_TOKEN_AND_PARAMETER = 1e-16


@dataclass(frozen=True, slots=True)
class Experiment:
    """`noise_by_step` maps each checkpoint to its `Responder.noise`. An untrained model has the one key None."""

    name: str
    family: str
    parameter_count: int
    repeat_count: int
    noise_by_step: Mapping[int | None, float]
    shot_bias: float = 0.0
    player_bias: float = 0.0


EXPERIMENTS = (
    Experiment("toy_rl", "tuned", 7 * 10**9, 3, {100: 1.8, 200: 0.9, 400: 0.5, 800: 0.35}),
    Experiment("toy_sft", "tuned", 3 * 10**9, 3, {100: 1.5, 400: 0.8, 800: 0.7}, player_bias=0.8),
    Experiment("toy_small", "base", 10**9, 1, {None: 3.0}, shot_bias=-1.5),
    Experiment("toy_large", "base", 30 * 10**9, 1, {None: 0.7}, shot_bias=-0.5),
)


def write_experiments(directory: Path, splits: Mapping[str, Sequence[Event]], *, seed: int) -> None:
    """Write a responses directory: `<split>/responses_<contestant>.json` for each run, and `runs.csv`."""
    token_count = TOKENS_PER_EVENT * sum(map(len, splits.values()))
    rows = []
    for experiment, repeat_index, step, responder in _create_runs(seed):
        for split, events in splits.items():
            picks = pick_actions(responder, events, Random(f"{seed} {responder.model} {split}"))
            write_text(directory / split / f"responses_{responder.model}.json", f"{json.dumps(picks)}\n")
        rows.append(
            {
                "contestant": responder.model,
                "experiment": experiment.name,
                "repeat_index": repeat_index,
                "checkpoint_step": step,
                "input_tokens": token_count,
                "cost": round(token_count * experiment.parameter_count * COST_PER_TOKEN_AND_PARAMETER, 4),
                "family": experiment.family,
                "parameters": experiment.parameter_count,
            }
        )
    write_csv(directory / "runs.csv", rows)


def _create_runs(seed: int) -> Iterator[tuple[Experiment, int, int | None, Responder]]:
    for experiment in EXPERIMENTS:
        for repeat_index, (step, noise) in product(range(experiment.repeat_count), experiment.noise_by_step.items()):
            noise_factor = Random(f"{seed} {experiment.name} {repeat_index}").lognormvariate(0, REPEAT_NOISE_SD)
            name = experiment.name if step is None else f"{experiment.name}_seed{repeat_index}_step{step}"
            responder = Responder(
                name, noise * noise_factor, shot_bias=experiment.shot_bias, player_bias=experiment.player_bias
            )
            yield experiment, repeat_index, step, responder

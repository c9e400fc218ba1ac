"""A small release whose runs form experiments, with each irregular grouping once."""

import json
import shutil

from support import read_csv, write_csv, write_responses

from sportsd.sample import write_sample

SPLITS = ("men", "women")
MARKUP_EXPERIMENT = "<b>50%_&$#</b> [x]"
# Each is (contestant, the sample run that it copies, experiment, repeat_index).
COPIED_RUNS = [
    ("twin_0", "toy_large", "twins", 0),
    ("twin_1", "toy_large", "twins", 1),
    ("uneven_0", "toy_rl_seed0_step100", "uneven", 0),
    ("uneven_1", "toy_rl_seed1_step100", "uneven", 1),
    ("uneven_partial", "toy_rl_seed2_step100", "uneven", 2),
    ("shared_name", "toy_rl_seed0_step200", "shared_name", 0),
    ("shared_name_1", "toy_rl_seed1_step200", "shared_name", 1),
    ("men_only", "toy_small", MARKUP_EXPERIMENT, 0),
]


def write_experiment_release(release):
    write_sample(release, seed=3, games=12, events=50, runs=3)
    responses = shutil.copytree(release / "experiments", release / "responses", dirs_exist_ok=True)
    rows = read_csv(responses / "runs.csv")
    blank_row = dict.fromkeys(rows[0], "")
    for contestant, source, experiment, repeat_index in COPIED_RUNS:
        rows.append(blank_row | {"contestant": contestant, "experiment": experiment, "repeat_index": repeat_index})
        for split in SPLITS[:1] if contestant == "men_only" else SPLITS:
            picks = list(json.loads((responses / split / f"responses_{source}.json").read_text()).items())
            write_responses(release, contestant, dict(picks[::3] if contestant == "uneven_partial" else picks), split)
    for split in SPLITS:
        record = {"experiment": "recorded", "checkpoint_step": 5, "input_tokens": 100, "cost": 0.25}
        (responses / split / "run_toy_steady.json").write_text(json.dumps(record | {"settings": {"temperature": 0.5}}))
    rows.append(blank_row | {"contestant": "toy_steady", "checkpoint_step": 7, "family": "recorded"})
    write_csv(responses / "runs.csv", rows)
    return release


def build_experiment_database(build_once):
    return build_once("experiments", write_experiment_release)

"""A small release whose runs form experiments, with each irregular grouping once."""

import json
import shutil

from support import read_csv, write_csv, write_responses

from sportsd.sample import write_sample

SPLITS = ("men", "women")
MARKUP_EXPERIMENT = "<b>50%_&$#</b> [x]"
# Each is (contestant, the sample run that it copies, experiment, repeat_index, checkpoint_step).
COPIED_RUNS = [
    ("twin_0", "toy_large", "twins", 0, ""),
    ("twin_1", "toy_large", "twins", 1, ""),
    ("uneven_0", "toy_rl_seed0_step100", "uneven", 0, ""),
    ("uneven_1", "toy_rl_seed1_step100", "uneven", 1, ""),
    ("uneven_partial", "toy_rl_seed2_step100", "uneven", 2, ""),
    ("shared_name", "toy_rl_seed0_step200", "shared_name", 0, ""),
    ("shared_name_1", "toy_rl_seed1_step200", "shared_name", 1, ""),
    ("men_only", "toy_small", MARKUP_EXPERIMENT, 0, ""),
    ("ragged_0", "toy_sft_seed0_step400", "ragged", 0, 498),
    ("ragged_1", "toy_sft_seed1_step400", "ragged", 1, 500),
    ("ragged_2", "toy_sft_seed2_step400", "ragged", 2, 503),
    ("late_100", "toy_sft_seed0_step100", "late", 0, 100),
    ("late_200", "toy_sft_seed1_step100", "late", 0, 200),
    ("trial", "toy_steady", "", "", ""),
    ("toy_steady__text", "toy_sharp__text", "", "", ""),
]
MEN_ONLY_RUNS = ("men_only", "late_200")
# A partial run has every n-th event. `trial` and `uneven_partial` have the same ones.
EVENT_STRIDES = {"uneven_partial": 3, "trial": 3, "toy_steady__text": 2}


def write_experiment_release(release):
    write_sample(release, seed=3, games=12, events=50, runs=3)
    responses = shutil.copytree(release / "experiments", release / "responses", dirs_exist_ok=True)
    rows = read_csv(responses / "runs.csv")
    blank_row = dict.fromkeys(rows[0], "")
    for contestant, source, experiment, repeat_index, step in COPIED_RUNS:
        metadata = {"experiment": experiment, "repeat_index": repeat_index, "checkpoint_step": step}
        rows.append(blank_row | {"contestant": contestant} | metadata)
        for split in SPLITS[:1] if contestant in MEN_ONLY_RUNS else SPLITS:
            entries = sorted(json.loads((responses / split / f"responses_{source}.json").read_text()).items())
            uids = sorted(json.loads((responses / split / "responses_toy_large.json").read_text()))
            kept_uids = set(uids[:: EVENT_STRIDES.get(contestant, 1)])
            write_responses(release, contestant, {uid: entry for uid, entry in entries if uid in kept_uids}, split)
    for split in SPLITS:
        record = {"experiment": "recorded", "checkpoint_step": 5, "input_tokens": 100, "cost": 0.25}
        (responses / split / "run_toy_steady.json").write_text(json.dumps(record | {"settings": {"temperature": 0.5}}))
    rows.append(blank_row | {"contestant": "toy_steady", "checkpoint_step": 7, "family": "recorded"})
    write_csv(responses / "runs.csv", rows)
    return release


def build_experiment_database(build_once):
    return build_once("experiments", write_experiment_release)

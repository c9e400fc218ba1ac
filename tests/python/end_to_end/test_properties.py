"""Seeded properties: what must not change a score, and random files against the plain reference."""

import json
import random
import shutil
from statistics import fmean

import pytest
from pytest import approx
from reference import MEASURES, PROBES, read_key, score_file
from support import SAMPLE, read_csv, write_csv

import sportsd

SCORES = """
    select contestant, probe, split, uid, status, n_tied, round(regret, 12), round(skill, 11), round(accuracy, 12)
    from scores order by all
"""


def shuffle_copy(rng, items):
    return rng.sample(list(items), len(items))


def write_scrambled_sample(directory, seed):
    """The sample with rows, columns and keys reordered, passes relettered, and the realized values rescaled."""
    rng = random.Random(seed)
    shutil.copytree(SAMPLE, directory)
    for split, events in read_key(SAMPLE).items():
        letters = {}
        for uid, event in events.items():
            passes = [action for action in event["options"] if action != event["shot"]]
            letters[uid] = dict(zip(passes, shuffle_copy(rng, passes), strict=True))
        for path in directory.glob(f"answer_key/{split}_*.csv"):
            rows = read_csv(path)
            for row in rows:
                for column in row.keys() & {"action", "astar_letter", "human_letter"}:
                    row[column] = letters[row["uid"]].get(row[column], row[column])
                for column in row.keys() & {"V_optimal", "V_human", "Delta"}:
                    row[column] = float(row[column]) * (2 + seed)
            columns = shuffle_copy(rng, rows[0])
            write_csv(path, [{column: row[column] for column in columns} for row in shuffle_copy(rng, rows)])
        for path in directory.glob(f"responses/{split}/*.json"):
            entries = json.loads(path.read_text())
            for uid, entry in entries.items():
                for probe, ratings in entry.items():
                    entry[probe] = {letters[uid].get(a, a): ratings[a] for a in shuffle_copy(rng, ratings)}
            path.write_text(json.dumps(dict(shuffle_copy(rng, entries.items()))))
    return directory


@pytest.mark.slow
def test_order_lettering_and_realized_values_change_no_score(sample, tmp_path):
    with sportsd.build(write_scrambled_sample(tmp_path / "release", seed=1), db=tmp_path / "w.duckdb") as scrambled:
        assert scrambled.fetch(SCORES) == sample.fetch(SCORES)
        board = "select split, contestant, rank, rank_best, rank_worst, round(regret_se, 12) from leaderboard"
        assert scrambled.fetch(board) == sample.fetch(board)
        for changed in (
            "select split, uid, realized_delta from events order by all",
            "select answer from scores order by all",
        ):
            assert scrambled.fetch(changed) != sample.fetch(changed)


def create_random_probe(rng, event):
    """JSON text of a probe in a random shape, with the mistakes that language models make."""
    actions = shuffle_copy(rng, event["options"])[: rng.randint(1, 12)]
    actions += [rng.choice([*actions, "A", "shot"])] * (rng.random() < 0.15) + ["Z"] * (rng.random() < 0.02)
    spellings = [str, str, str.lower, " {} ".format, "pass_{}".format, "Pass to {}".format]
    labels = [json.dumps(rng.choice(spellings)(action)) for action in actions]
    odd = ["null", "NaN", "-Infinity", "true", "false", '"0.3"', '"high"', "1e-3", "-0.0"]
    numbers = [rng.choice(odd) if rng.random() < 0.15 else str(rng.randint(-3, 6) / 10) for _ in labels]
    form, brackets = rng.choice(
        [
            ("{}: {}", "{}"),
            ("{}: {}", "{}"),
            ("{}", "[]"),
            ("[{}, {}]", "[]"),
            ('{{"v": {1}, "action": {0}}}', "[]"),
        ]
    )
    return brackets[0] + ", ".join(map(form.format, labels, numbers, strict=True)) + brackets[1]


def create_random_file(rng, events):
    probes = rng.sample(PROBES, rng.randint(0, 3))
    uids = shuffle_copy(rng, events)[: int(len(events) * rng.choice([1, 1, 0.97, 0.9, 0.3]))]
    entries = []
    for uid in uids:
        if rng.random() < 0.03:
            entry = rng.choice(["null", "{}", '"no idea"', "[]"])
        elif probes:
            stated = [f'"{probe}": {create_random_probe(rng, events[uid])}' for probe in probes if rng.random() < 0.98]
            entry = "{" + ", ".join(stated) + "}"
        else:
            entry = json.dumps(rng.choice([*events[uid]["options"], "b", "shot"]))
        entries.append(f"{json.dumps(uid, ensure_ascii=rng.random() < 0.5)}: {entry}")
    return "{" + ",\n".join(entries) + "}", next((probe for probe in PROBES if probe in probes), "choice")


@pytest.mark.parametrize("seed", range(40))
def test_a_random_file_scores_as_the_reference_says_or_is_rejected_by_name(sample, tmp_path, seed):
    rng = random.Random(seed)
    split, events = rng.choice(list(read_key(SAMPLE).items()))
    text, probe = create_random_file(rng, events)
    path = tmp_path / f"responses_{seed}.json"
    if seed % 10 == 0:
        path.write_text(text[: rng.randrange(len(text))], encoding="utf-8")
        with pytest.raises(sportsd.SportsdError, match=path.name):
            sample.score(path)
        return
    path.write_text(text, encoding="utf-8")
    expected = score_file(events, text, probe).values()
    score = sample.score(path)
    assert (score.split, score.probe, score.n_events) == (split, probe, len(expected))
    assert score.coverage == approx(sum(row["is_answered"] for row in expected) / len(events))
    for measure in MEASURES:
        assert getattr(score, measure) == approx(fmean(row[measure] for row in expected), abs=1e-12)

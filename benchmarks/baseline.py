"""What a reader of the dataset card runs instead: pandas, three means, no checks.

python baseline.py RELEASE [FILE...] [--probe NAME]
"""

import argparse
import json
from functools import cache
from pathlib import Path

import pandas as pd


@cache
def action_values(options: Path) -> dict[str, dict[str, float]]:
    return {uid: dict(zip(event.action, event.ev, strict=True)) for uid, event in pd.read_csv(options).groupby("uid")}


def score(path: Path, key: dict[str, dict[str, float]], requested_probe: str | None) -> pd.DataFrame:
    records = []
    for uid, entry in json.loads(path.read_text(encoding="utf-8")).items():
        ev = key[uid]
        top, mean = max(ev.values()), sum(ev.values()) / len(ev)
        for probe, ratings in entry.items():
            if requested_probe in (probe, None):
                got = ev[max(ratings, key=ratings.get)]
                records.append((probe, top - got, (got - mean) / (top - mean) if top > mean else 1.0, got == top))
    return pd.DataFrame(records, columns=["probe", "regret", "skill", "accuracy"]).groupby("probe").mean()


def main(release: str, files: list[str], probe: str | None) -> None:
    for path in map(Path, files) if files else sorted(Path(release).glob("responses/*/responses_*.json")):
        split = path.parent.name
        means = score(path, action_values(Path(release, "answer_key", f"{split}_options.csv")), probe)
        for row in means.itertuples():
            print(split, path.stem, *row, sep=",")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("release")
    parser.add_argument("files", nargs="*")
    parser.add_argument("--probe")
    main(**vars(parser.parse_args()))

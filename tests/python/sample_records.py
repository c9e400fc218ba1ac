"""One run of the sample as records, for the tests of file formats."""

import json

import pandas as pd
from pytest import approx
from support import SAMPLE

ENTRIES = json.loads((SAMPLE / "responses" / "men" / "responses_toy_sharp.json").read_text())
PICKS = {uid: max(entry["q3_ev"], key=entry["q3_ev"].get) for uid, entry in ENTRIES.items()}
PROBE_RECORDS = [{"uid": uid, **entry} for uid, entry in ENTRIES.items()]
PICK_RECORDS = [{"uid": uid, "answer": pick, "reasoning": "Pass to C, or\nshoot"} for uid, pick in PICKS.items()]


def format_lines(records, newline="\n"):
    return "".join(json.dumps(record) + newline for record in records)


def format_table(records, **options):
    return pd.DataFrame(records).to_csv(**{"index": False, **options})


def create_vlmevalkit_records(predict=str):
    return [
        {"index": index, "uid": uid, "question": "Pass or shoot?", "answer": "A", "prediction": predict(pick)}
        for index, (uid, pick) in enumerate(PICKS.items())
    ]


def assert_same_score(actual, expected):
    assert (actual.probe, actual.split, actual.n_events, actual.problems) == (
        expected.probe,
        expected.split,
        expected.n_events,
        expected.problems,
    )
    assert actual.regret == approx(expected.regret, abs=1e-14)

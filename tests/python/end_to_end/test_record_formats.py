"""Records in any format give the canonical file's scores."""

import json
import re

import pytest
from pytest import approx
from sample_records import (
    ENTRIES,
    PICK_RECORDS,
    PICKS,
    PROBE_RECORDS,
    assert_same_score,
    create_vlmevalkit_records,
    format_lines,
    format_table,
)
from support import SAMPLE

import sportsd
from sportsd.cli.main import main
from sportsd.warehouse.scoring import score_object


def format_with_stray_quotes(notes):
    return "uid,answer,reasoning\n" + "".join(
        f"{uid},{pick},{notes.get(index, 'open')}\n" for index, (uid, pick) in enumerate(PICKS.items())
    )


ACCEPTED = {
    "probes.jsonl": (format_lines(PROBE_RECORDS), ENTRIES),
    "lines_in.json": (format_lines(PROBE_RECORDS, "\r\n\r\n"), ENTRIES),
    "array.JSON": (json.dumps(PROBE_RECORDS, indent=1), ENTRIES),
    "truth_beside_probes.jsonl": (format_lines({**record, "answer": "A"} for record in PROBE_RECORDS), ENTRIES),
    "pandas_probes.csv": (format_table(PROBE_RECORDS), ENTRIES),
    "picks.ndjson": (format_lines(PICK_RECORDS), PICKS),
    "picks.TSV": (format_table(PICK_RECORDS, sep="\t"), PICKS),
    "indexed.CSV": (format_table([{"uid": uid, "gpt": pick} for uid, pick in PICKS.items()], index=True), PICKS),
    "metadata.jsonl": (
        format_lines({"UID": uid, "model": "m-7b", "choice": pick, "output_tokens": 9} for uid, pick in PICKS.items()),
        PICKS,
    ),
    "unclosed_quote.csv": (format_with_stray_quotes({3: '"he said', 7: 'a 6" gap', 9: '"a, b"'}), PICKS),
    "one_record.jsonl": (format_lines(PROBE_RECORDS[:1]), dict([next(iter(ENTRIES.items()))])),
}

REJECTED = {
    "vlmevalkit.csv": (format_table(create_vlmevalkit_records()), "answer, prediction.*import --answer-field"),
    "free_text.tsv": (format_table(create_vlmevalkit_records("I say {}".format), sep="\t"), "answer, prediction"),
    "indexes.csv": (format_table(create_vlmevalkit_records(len)), "answer, prediction"),
    "no_predictions.csv": (format_table(create_vlmevalkit_records(lambda pick: None)), "answer, prediction"),
    "unnamed.jsonl": (format_lines({"uid": u, "answer": "A", "gpt": p} for u, p in PICKS.items()), "answer, gpt"),
    "truth_only.jsonl": (format_lines({"uid": uid, "gold": "A", "n": 1} for uid in PICKS), "gold could be the truth"),
    "paired_quotes.csv": (format_with_stray_quotes({3: '"he said', 7: 'a gap of 6"'}), "stray quote at line 5"),
    "long_line.csv": (format_with_stray_quotes({3: "x" * 2_100_000}), "limit of 2 MB at line 5"),
    "cut_off.jsonl": (format_lines(PROBE_RECORDS)[:-30], f"not valid JSON at line {len(ENTRIES)}"),
    "repeated.jsonl": (format_lines([*PICK_RECORDS, PICK_RECORDS[0] | {"answer": "Z"}]), "more than once"),
    "nested.jsonl": (format_lines({"doc": record} for record in PICK_RECORDS), "import --uid-field"),
}


@pytest.mark.parametrize("name", ACCEPTED)
def test_records_score_as_the_canonical_form(sample, tmp_path, name):
    text, canonical = ACCEPTED[name]
    (tmp_path / name).write_bytes(text.encode())
    assert_same_score(sample.score(tmp_path / name), sample.score(canonical))


def test_a_list_of_records_scores_as_the_dict(sample):
    assert_same_score(sample.score(PICK_RECORDS), sample.score(PICKS))


@pytest.mark.parametrize("name", REJECTED)
def test_ambiguous_records_are_rejected_by_name(sample, tmp_path, name):
    text, cause = REJECTED[name]
    (tmp_path / name).write_bytes(text.encode())
    with pytest.raises(sportsd.SportsdError, match=f"{re.escape(name)}.*{cause}"):
        sample.score(tmp_path / name)


def test_an_oversized_file_behind_a_pattern_is_not_read(sample, tmp_path):
    with (tmp_path / "responses_huge.json").open("wb") as file:
        file.truncate(200 * 2**30)
    pattern = str(tmp_path / "responses_*.json")
    for score in (lambda: sample.score(pattern), lambda: sample.rows("from score_responses(?)", [pattern])):
        with pytest.raises(sportsd.SportsdError, match=r"responses_huge\.json is larger than the limit"):
            score()


def test_batches_give_the_rows_of_one_call(sample, monkeypatch):
    pattern = SAMPLE / "responses" / "*" / "responses_toy_s[!x]*.json"
    files = sorted(SAMPLE.glob("responses/*/responses_toy_s*p*.json"))
    expected = sample.score_files(files).select(["contestant", "split", "rank", "n_events"])
    monkeypatch.setattr("sportsd.warehouse.file_scores._BATCH_LENGTH", 1)
    monkeypatch.setattr("sportsd.warehouse.scoring._MIN_GROUP_BYTES", 50_000)
    monkeypatch.setattr("sportsd.warehouse.scoring._MAX_GROUP_BYTES", 50_000)
    assert sample.score_files(files).select(expected.column_names).equals(expected)
    assert expected["split"].to_pylist() == ["all", "men", "women"] * 3
    with pytest.raises(sportsd.SportsdError, match="No response file at"):
        sample.score_files([pattern])


def test_one_run_may_mix_canonical_and_converted_files(sample, tmp_path):
    originals = sorted(SAMPLE.glob("responses/*/responses_toy_s*p*.json"))
    copies = [tmp_path / path.parent.name / path.name for path in originals]
    for original, copy in zip(originals, copies, strict=True):
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(original.read_bytes())
    entries = json.loads(copies[0].read_text())
    copies[0].write_text(json.dumps([{"uid": uid, **entry} for uid, entry in entries.items()]))
    expected = sample.score_files(originals).to_pydict()
    actual = sample.score_files(copies).to_pydict()
    assert actual["split"] == expected["split"] and actual["regret"] == approx(expected["regret"])
    assert "file_scores" not in sample.query("show tables")["name"].to_pylist()


@pytest.mark.parametrize("women_absent_count", [0, 1, 20])
def test_a_file_that_spans_splits_is_completed_in_each_split_that_it_covers(sample, women_absent_count):
    uids = dict(sample.fetch("select split, list(uid order by uid) from events group by split")[1])
    absent_counts = {"men": 2, "women": women_absent_count}
    entries = {uid: "A" for split, count in absent_counts.items() for uid in uids[split][count:]}
    rows = score_object(sample, entries, name="mine", probe=None, split=None, strict=True)
    for row in (row for row in rows if row["split"] != "all"):
        event_count, absent_count = len(uids[row["split"]]), absent_counts[row["split"]]
        is_partial = absent_count > 0.05 * event_count
        assert row["is_partial"] == is_partial == (absent_count == 20)
        assert row["n_events"] == event_count - absent_count * is_partial
        assert (row["problems"] or {}).get("missing_entry", 0) == absent_count * (not is_partial)
    assert len(rows) == 3


def test_score_warns_of_the_answer_key(sample, sample_db, tmp_path, capsys):
    best = sample.fetch("select uid, arg_max(action, ev) from options where split = 'men' group by uid")[1]
    (tmp_path / "leak.json").write_text(json.dumps(dict(best)))
    assert main(["score", str(tmp_path / "leak.json"), "--db", str(sample_db)]) == 0
    assert "WARNING: leak is right on every event" in capsys.readouterr().err
    assert sample.score(dict(best[:99])).warning is None

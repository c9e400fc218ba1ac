"""Records in any format, scored directly or through `sportsd import`, give the canonical file's scores."""

import gzip
import json
import re

import openpyxl
import pandas as pd
import pytest
from pytest import approx
from support import SAMPLE

import sportsd
from sportsd.cli.main import main
from sportsd.warehouse.scoring import score_object

ENTRIES = json.loads((SAMPLE / "responses" / "men" / "responses_toy_sharp.json").read_text())
PICKS = {uid: max(entry["q3_ev"], key=entry["q3_ev"].get) for uid, entry in ENTRIES.items()}
PROBE_RECORDS = [{"uid": uid, **entry} for uid, entry in ENTRIES.items()]
PICK_RECORDS = [{"uid": uid, "answer": pick, "reasoning": "Pass to C, or\nshoot"} for uid, pick in PICKS.items()]


def format_lines(records, newline="\n"):
    return "".join(json.dumps(record) + newline for record in records)


def format_table(records, **options):
    return pd.DataFrame(records).to_csv(**{"index": False, **options})


def format_with_stray_quotes(notes):
    return "uid,answer,reasoning\n" + "".join(
        f"{uid},{pick},{notes.get(index, 'open')}\n" for index, (uid, pick) in enumerate(PICKS.items())
    )


def create_vlmevalkit_records(predict=str):
    return [
        {"index": index, "uid": uid, "question": "Pass or shoot?", "answer": "A", "prediction": predict(pick)}
        for index, (uid, pick) in enumerate(PICKS.items())
    ]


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
        format_lines({"UID": uid, "model": "m", "choice": pick, "output_tokens": 9} for uid, pick in PICKS.items()),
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
    "repeated.jsonl": (format_lines(PROBE_RECORDS + PROBE_RECORDS[:1]), "more than once"),
    "nested.jsonl": (format_lines({"doc": record} for record in PICK_RECORDS), "import --uid-field"),
}


def assert_same_score(actual, expected):
    assert (actual.probe, actual.split, actual.n_events, actual.problems) == (
        expected.probe,
        expected.split,
        expected.n_events,
        expected.problems,
    )
    assert actual.regret == approx(expected.regret, abs=1e-14)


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
    monkeypatch.setattr("sportsd.warehouse.scoring._BATCH_BYTES", 50_000)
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
    assert "loose_scores" not in sample.query("show tables")["name"].to_pylist()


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


def write_lm_evaluation_harness_log(path):
    """The fields that its save_results_samples writes for a generate_until task."""
    replies = {uid: f"<think>Maybe Z.</think>\nANSWER: {pick}" for uid, pick in PICKS.items()}
    path.write_text(
        format_lines(
            {"doc_id": 0, "doc": {"uid": uid}, "target": "A", "resps": [[reply]], "filtered_resps": [reply]}
            for uid, reply in replies.items()
        )
    )


def write_lmms_eval_log(path):
    """It drops `doc` and unwraps a single reply, so the uid comes from the task's own metric."""
    path.write_text(
        format_lines(
            {"doc_id": 0, "target": "A", "filtered_resps": f"\\boxed{{{pick}}}", "sportsd": {"uid": uid}, "input": "?"}
            for uid, pick in PICKS.items()
        )
    )


def write_vlmevalkit_workbook(path):
    records = create_vlmevalkit_records("The answer is {}.".format)
    workbook = openpyxl.Workbook()
    for row in [records[0].keys(), *(record.values() for record in records)]:
        workbook.active.append(list(row))
    workbook.save(path)


IMPORTS = {
    "harness.jsonl": (write_lm_evaluation_harness_log, "--uid-field doc.uid --answer-field filtered_resps.0", PICKS),
    "lmms.jsonl": (write_lmms_eval_log, "--uid-field sportsd.uid --answer-field filtered_resps.0", PICKS),
    "kit.xlsx": (write_vlmevalkit_workbook, "--answer-field prediction", PICKS),
    "kit.tsv": (lambda path: path.write_text(REJECTED["vlmevalkit.csv"][0]), "--answer-field prediction", PICKS),
    "probes.parquet": (lambda path: pd.DataFrame(PROBE_RECORDS).to_parquet(path), "", ENTRIES),
    "keyed.json.gz": (lambda path: path.write_bytes(gzip.compress(json.dumps(ENTRIES).encode())), "", ENTRIES),
    "probes.csv.gz": (lambda path: pd.DataFrame(PROBE_RECORDS).to_csv(path), "", ENTRIES),
    "replies.json": (
        lambda path: path.write_text(json.dumps({uid: f"```json\n{json.dumps(e)}\n```" for uid, e in ENTRIES.items()})),
        "",
        ENTRIES,
    ),
}


def run_import(sample, path, options=""):
    arguments = ["--name", "mine", "--out", str(path.parent / "runs"), "--db", str(sample.path), *options.split()]
    return main(["import", str(path), *arguments])


@pytest.mark.parametrize("name", IMPORTS)
def test_an_import_scores_as_the_canonical_form(sample, tmp_path, name):
    write, options, canonical = IMPORTS[name]
    write(tmp_path / name)
    assert run_import(sample, tmp_path / name, options) == 0
    assert_same_score(sample.score(tmp_path / "runs" / "men" / "responses_mine.json"), sample.score(canonical))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "no record has uid.*doc.uid"),
        ("--uid-field doc.uid", "filtered_resps, resps, target"),
        ("--uid-field doc.uid --answer-field reply", "no record has reply.*filtered_resps.0"),
        ("--uid-field doc.uid --answer-field doc_id", "no answer can be read"),
        ("--uid-field target", "no target is in the answer key"),
    ],
)
def test_an_unclear_import_names_the_fields_and_writes_nothing(sample, tmp_path, capsys, options, message):
    write_lm_evaluation_harness_log(tmp_path / "log.jsonl")
    assert run_import(sample, tmp_path / "log.jsonl", options) == 1
    assert re.search(f"log.jsonl.*{message}", capsys.readouterr().err)
    assert not (tmp_path / "runs").exists()


def test_an_import_writes_each_split_and_overwrites_only_with_force(sample, tmp_path):
    uids = dict(sample.fetch("select split, min(uid) from events group by split")[1])
    source, runs = tmp_path / "log.jsonl", tmp_path / "runs"
    source.write_text(format_lines([{"uid": uids["men"], "reply": "A"}, {"uid": uids["women"], "reply": "A or B"}]))
    (runs / "women").mkdir(parents=True)
    (runs / "women" / "responses_mine.json").write_text("earlier")
    assert run_import(sample, source) == 1
    assert [path.read_text() for path in runs.glob("*/*")] == ["earlier"]
    assert run_import(sample, source, "--force") == 0
    assert {path.parent.name: json.loads(path.read_text()) for path in runs.glob("*/*")} == {
        "men": {uids["men"]: "A"},
        "women": {uids["women"]: {"unanswered": "unparsed"}},
    }

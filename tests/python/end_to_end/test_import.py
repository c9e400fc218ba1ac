"""`sportsd import` gives the canonical file's scores, or an error that names the file and writes nothing."""

import gzip
import hashlib
import json
import math
import re
import zipfile

import openpyxl
import pandas as pd
import pytest
from pytest import approx
from sample_records import (
    ENTRIES,
    PICK_RECORDS,
    PICKS,
    PROBE_RECORDS,
    create_vlmevalkit_records,
    format_lines,
    format_table,
)

from sportsd.cli.main import main

UIDS = list(PICKS)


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


def write_workbook(path, records, header=None):
    workbook = openpyxl.Workbook()
    for row in [header or records[0].keys(), *(record.values() for record in records)]:
        workbook.active.append(list(row))
    workbook.save(path)


def write_vlmevalkit_workbook(path):
    """The first reply has a draft in its first cell, which ends with the line break before the answer."""
    records = create_vlmevalkit_records("The answer is {}.".format)
    records = [record | {"prediction__xlsx_overflow_1": None} for record in records]
    records[0]["prediction"] = "ANSWER: SHOOT\n".ljust(32_766, "x") + "\n"
    records[0]["prediction__xlsx_overflow_1"] = f"ANSWER: {PICKS[UIDS[0]]}"
    write_workbook(path, records)


def write_irregular_workbook(path):
    """Data on the second and third sheets, under a title, with a padded header, a far cell and a stale dimension."""
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes", "None"])
    for uids in (UIDS[:9], UIDS[9:]):
        sheet = workbook.create_sheet()
        for row in [["Results"], [], [" UID ", "Answer "], *([uid, PICKS[uid]] for uid in uids)]:
            sheet.append(row)
    workbook.save(path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            far_cell = b'<row r="1048576"><c r="XFD1048576"/></row>' if "sheet2" in name else b""
            edited = re.sub(rb'<dimension ref="[^"]*"', b'<dimension ref="A1:A2"', content)
            archive.writestr(name, edited.replace(b"</sheetData>", far_cell + b"</sheetData>"))


def create_writer(records):
    return lambda path: path.write_text(format_lines(records))


IMPORTS = {
    "harness.jsonl": (write_lm_evaluation_harness_log, "--uid-field doc.uid --answer-field filtered_resps.0", PICKS),
    "lmms.jsonl": (write_lmms_eval_log, "--uid-field sportsd.uid --answer-field filtered_resps.0", PICKS),
    "kit.xlsx": (write_vlmevalkit_workbook, "--answer-field prediction", PICKS),
    "irregular.xlsx": (write_irregular_workbook, "", PICKS),
    "response=short/picks.parquet": (
        lambda path: pd.DataFrame({"uid": UIDS, "response": PICKS.values()}).to_parquet(path),
        "",
        PICKS,
    ),
    "padded.jsonl": (create_writer(PICK_RECORDS + PICK_RECORDS[:4]), "", PICKS),
    "null_reason.jsonl": (create_writer([record | {"unanswered": None} for record in PICK_RECORDS]), "", PICKS),
    "blank_reason.csv": (
        lambda path: path.write_text(format_table([record | {"unanswered": ""} for record in PROBE_RECORDS])),
        "",
        ENTRIES,
    ),
    "chats.jsonl": (
        create_writer(
            [
                {"uid": uid, "messages": [{"role": "user", "content": "A"}, {"role": "assistant", "content": pick}]}
                for uid, pick in PICKS.items()
            ]
        ),
        "--answer-field messages",
        PICKS,
    ),
    "kit.tsv": (
        lambda path: path.write_text(format_table(create_vlmevalkit_records())),
        "--answer-field prediction",
        PICKS,
    ),
    "probes.parquet": (lambda path: pd.DataFrame(PROBE_RECORDS).to_parquet(path), "", ENTRIES),
    "keyed.json.gz": (lambda path: path.write_bytes(gzip.compress(json.dumps(ENTRIES).encode())), "", ENTRIES),
    "probes.csv.gz": (lambda path: pd.DataFrame(PROBE_RECORDS).to_csv(path), "", ENTRIES),
    "replies.json": (
        lambda path: path.write_text(json.dumps({uid: f"```json\n{json.dumps(e)}\n```" for uid, e in ENTRIES.items()})),
        "",
        ENTRIES,
    ),
}


def read_entries(directory):
    return json.loads((directory / "runs/men/responses_mine.json").read_text())


def read_replies(directory):
    lines = (directory / "runs/men/replies_mine.jsonl").read_text().splitlines()
    return {reply.pop("uid"): tuple(reply.values()) for reply in map(json.loads, lines)}


def run_import(sample, path, options=""):
    arguments = ["--name", "mine", "--out", str(path.parent / "runs"), "--db", str(sample.path), *options.split()]
    return main(["import", str(path), *arguments])


@pytest.mark.parametrize("name", IMPORTS)
def test_an_import_writes_the_canonical_entries(sample, tmp_path, name):
    write, options, canonical = IMPORTS[name]
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    write(path)
    assert run_import(sample, path, options) == 0
    assert read_entries(path.parent) == canonical


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "no uid in any record.*doc.uid"),
        ("--uid-field doc.uid", "filtered_resps, resps, target"),
        ("--uid-field doc.uid --answer-field reply", "no record with reply.*filtered_resps.0"),
        ("--uid-field doc.uid --answer-field doc_id", "no answer that can be read"),
        ("--uid-field target", "no target that is in the answer key"),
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
    assert {path.parent.name: json.loads(path.read_text()) for path in runs.glob("*/responses_*")} == {
        "men": {uids["men"]: "A"},
        "women": {uids["women"]: {"unanswered": "unparsed"}},
    }


def test_force_never_pools_two_models(sample, tmp_path):
    uids = dict(sample.fetch("select split, min(uid) from events group by split")[1])
    source, runs = tmp_path / "log.jsonl", tmp_path / "runs"

    def import_split(split, reply, options=""):
        source.write_text(format_lines([{"uid": uids[split], "reply": reply}]))
        assert run_import(sample, source, options) == 0
        return sorted(str(path.relative_to(runs)) for path in runs.glob("*/[!.]*"))

    import_split("men", "A")
    assert import_split("women", "A") == import_split("men", "A", "--force")
    (runs / "men/run_mine.json").write_text("{}")
    (runs / "men/responses_not_mine.json").write_text("{}")
    assert import_split("men", "B", "--force") == ["men/responses_mine.json", "men/responses_not_mine.json"]
    assert json.loads((runs / "women/.responses_mine.json.replaced").read_text()) == {uids["women"]: "A"}


def create_chat_result(text, finish_reason="stop", **message):
    choices = [{"message": {"content": text, **message}, "finish_reason": finish_reason}]
    body = {"choices": choices, "usage": {"completion_tokens": 7}}
    return {"response": {"status_code": 200, "body": body}, "error": None}


def create_responses_result(block, reason=None):
    output = [{"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hm."}]}, {"content": [block]}]
    status = {"status": "incomplete", "incomplete_details": {"reason": reason}} if reason else {"status": "completed"}
    return {"response": {"status_code": 200, "body": {"output": output, "usage": {"output_tokens": 7}} | status}}


def create_anthropic_result(text, stop_reason="end_turn"):
    content = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}]
    message = {"content": content, "stop_reason": stop_reason, "usage": {"output_tokens": 7}}
    return {"result": {"type": "succeeded", "message": message}}


# An answer, a refusal, a truncated reply, and then failed requests.
BATCH_RESULTS = {
    "chat completions": [
        create_chat_result("ANSWER: A", reasoning_content="Hm."),
        create_chat_result(None, refusal="No."),
        create_chat_result("I would pass to A", "length"),
        {"response": None, "error": {"code": "batch_expired"}},
        {"response": {"status_code": 429, "body": {"error": {"message": "A"}}}, "error": None},
        create_chat_result("", "abort"),
    ],
    "responses": [
        create_responses_result({"type": "output_text", "text": "ANSWER: A"}),
        create_responses_result({"type": "refusal", "refusal": "No."}),
        create_responses_result({"type": "output_text", "text": "I would pass to A"}, "max_output_tokens"),
        {"response": {"status_code": 200, "body": {"status": "failed", "output": []}}},
    ],
    "messages": [
        create_anthropic_result("ANSWER: A"),
        create_anthropic_result("", "refusal"),
        create_anthropic_result("I would pass to A", "max_tokens"),
        *({"result": {"type": result_type}} for result_type in ("expired", "canceled", "errored")),
    ],
}


@pytest.mark.parametrize("api", BATCH_RESULTS)
def test_batch_results_need_no_options_and_failed_requests_get_no_entry(sample, tmp_path, capsys, api):
    custom_ids = [hashlib.md5(f"men/{uid}".encode()).hexdigest() for uid in UIDS] if api == "messages" else UIDS
    results = [{"custom_id": custom_ids[index]} | result for index, result in enumerate(BATCH_RESULTS[api])]
    # The first request succeeded when it was submitted again.
    (tmp_path / "batch.jsonl").write_text(format_lines([results[3] | {"custom_id": custom_ids[0]}, *results]))
    assert run_import(sample, tmp_path / "batch.jsonl") == 0
    expected = ["A", {"unanswered": "refused"}, {"unanswered": "truncated"}]
    assert read_entries(tmp_path) == dict(zip(UIDS, expected, strict=False))
    assert read_replies(tmp_path)[UIDS[0]] == ("ANSWER: A", "Hm.", "stop", 7)
    assert f"{len(results) - 3} requests failed" in capsys.readouterr().err


def test_failed_requests_of_other_tools_get_no_entry_and_replies_are_saved(sample, tmp_path):
    records = [
        {"prediction": "<think>Hm.</think>A"},
        {"prediction": "ANSWER: A\nor", "finish_reason": "length"},
        {"prediction": "Failed to obtain answer via API."},
        {"prediction": "RateLimitError: try again"},
        {"prediction": None, "error": "timeout"},
    ]
    create_writer([{"uid": uid} | record for uid, record in zip(UIDS, records, strict=False)])(tmp_path / "log.jsonl")
    assert run_import(sample, tmp_path / "log.jsonl") == 0
    assert read_entries(tmp_path) == {UIDS[0]: "A", UIDS[1]: {"unanswered": "truncated"}}
    assert read_replies(tmp_path)[UIDS[0]] == ("A", "Hm.", None, None)


def test_a_filter_is_selected_by_name(sample, tmp_path, capsys):
    filters = {"strict": "[invalid]", "flexible": "A"}
    records = [{"uid": UIDS[0], "filter": name, "filtered_resps": [reply]} for name, reply in filters.items()]
    create_writer(records)(tmp_path / "log.jsonl")
    assert run_import(sample, tmp_path / "log.jsonl") == 1
    assert "flexible, strict. Select one with --filter" in capsys.readouterr().err
    assert run_import(sample, tmp_path / "log.jsonl", "--filter flexible") == 0
    assert read_entries(tmp_path) == {UIDS[0]: "A"}


def test_log_likelihoods_become_probabilities_of_the_offered_options(sample, tmp_path):
    requests = [("Pick:", " A", 0.1), ("Pick:", " B", 0.3), ("Pick:", " Z", 0.5), ("", " A", 0.9)]
    record = {
        "doc": {"uid": UIDS[0]},
        "arguments": {f"gen_args_{i}": {"arg_0": item[0], "arg_1": item[1]} for i, item in enumerate(requests)},
        "filtered_resps": [[str(math.log(item[2])), "False"] for item in requests],
    }
    create_writer([record])(tmp_path / "log.jsonl")
    assert run_import(sample, tmp_path / "log.jsonl", "--uid-field doc.uid --answer-field filtered_resps.0") == 0
    assert read_entries(tmp_path)[UIDS[0]]["q1_prob"] == approx({"A": 0.25, "B": 0.75})


def write_zip(path, content=b"A"):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("data.csv", content)


REJECTED = {
    **{
        f"{field}.jsonl": (
            create_writer([{"uid": uid, "answer": "A", field: f"I say {pick}"} for uid, pick in PICKS.items()]),
            f"more than one field.*answer, {field}",
        )
        for field in ("text", "model", "messages")
    },
    "repeats.jsonl": (create_writer([{"uid": UIDS[0], "answer": pick} for pick in "AB"]), "with different answers"),
    "no_uid.jsonl": (create_writer([PICK_RECORDS[0], {"answer": "A"}]), "no uid in record 2"),
    "key.jsonl": (lambda path: path.write_text('{"uid": "u", "q3_ev": {"A": 1, "A": 2}}'), "'A' more than once"),
    "expired.jsonl": (create_writer([{"custom_id": UIDS[0], "result": {"type": "expired"}}]), "only failed requests"),
    "corrupt.csv.gz": (lambda path: path.write_bytes(gzip.compress(b"uid" * 99)[:12] + bytes(40)), "not a valid .gz"),
    "bomb.json.gz": (lambda path: path.write_bytes(gzip.compress(bytes(2**20)) * 2500), "limit of 128 MiB"),
    "archive.xlsx": (write_zip, "not a valid XLSX"),
    "text.xlsx": (lambda path: path.write_text("uid,answer"), "not a valid XLSX"),
    "bomb.xlsx": (lambda path: write_zip(path, bytes(129 * 2**20)), "limit of 128 MiB"),
    "no_uid.xlsx": (lambda path: write_workbook(path, PICK_RECORDS[:1], ["id", "a", "b"]), "no sheet with a uid"),
    "text.parquet": (lambda path: path.write_text("uid,answer"), "not a valid Parquet"),
    "wide.csv": (lambda path: path.write_text("uid" + ",x" * 5000), "limit of 1000 columns"),
    "log.txt": (lambda path: path.write_text("A"), "suffix '.txt'"),
}


@pytest.mark.parametrize("name", REJECTED)
def test_invalid_input_is_rejected_by_name(sample, tmp_path, capsys, name):
    write, cause = REJECTED[name]
    write(tmp_path / name)
    assert run_import(sample, tmp_path / name) == 1
    assert re.search(f"{re.escape(name)}.*{cause}", capsys.readouterr().err)
    assert not (tmp_path / "runs").exists()

"""A half-finished output directory of an earlier release resumes. This pins the key of each saved reply."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from model_server import ModelServer, create_completion
from stored_studies import SERVER_PORT, extract_study
from support import read_csv

from sportsd.cli.main import main
from sportsd.core.errors import SportsdError
from sportsd.inference.reply_store import ReplyStore
from sportsd.inference.run_config import RunConfig
from sportsd.prompts.requests import PromptTemplate

from .helpers import KEY, read_entries, read_record, read_replies

# For each stored format: the release, the output directory, the flags, and each run's (saved, total) events.
STORED_RUNS = {
    1: [
        ("release", "run_output", "--name half", {"half": (12, 24)}),
        (
            "release",
            "run_output",
            "--name half --condition text --temperature 0 --max-tokens 500",
            {"half__text": (12, 24)},
        ),
    ],
    2: [
        (
            "release",
            "run_output",
            "--name picks --protocol choice --repeats 2",
            {"picks-r1": (24, 24), "picks-r2": (6, 24)},
        ),
        ("release", "run_output", "--name half --condition text --temperature 0", {"half__text": (12, 24)}),
        ("generated", "generated_runs", "--name half", {"half": (12, 18)}),
    ],
}


# One test, because the server's port is part of the stored keys and so cannot be shared between workers.
@pytest.mark.slow
def test_no_saved_event_is_requested_again(monkeypatch, tmp_path):
    monkeypatch.setenv("LOCAL_API_KEY", KEY)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    for format_version, commands in STORED_RUNS.items():
        study_directory = extract_study(tmp_path / str(format_version), format_version)
        monkeypatch.chdir(study_directory)
        for release, out, flags, counts in commands:
            saved_entries = {name: read_entries(study_directory / out, name) for name in counts}
            with ModelServer(SERVER_PORT) as server:
                server.handle = lambda _: create_completion("I cannot rate these.")
                arguments = ["openai-api/local/m", "--base-url", server.url, "--release", release, "--out", out]
                assert main(["run", *arguments, *flags.split()]) == 0

            assert len(server.requests) == sum(total - saved for saved, total in counts.values())
            for name, expected_counts in counts.items():
                entries = read_entries(study_directory / out, name)
                assert (len(saved_entries[name]), len(entries)) == expected_counts
                assert entries == dict.fromkeys(entries, {"unanswered": "unparsed"}) | saved_entries[name]
                assert read_replies(study_directory / out, name).keys() == entries.keys()
                record = read_record(study_directory / out, name)
                assert record["stimulus_hashes"].keys() == {uid for split, uid in entries if split == "men"}
                assert record["prompt_text"] and record["attributes"]["prompt"] == "default"


@pytest.mark.parametrize(
    ("out", "name"), [("run_output", "picks-r1"), ("run_output", "half__text"), ("generated_runs", "half")]
)
def test_a_default_prompt_and_config_keep_their_stored_hash(release, tmp_path, out, name):
    output_directory = extract_study(tmp_path, 2) / out
    record = read_record(output_directory, name)
    prompt_hash = PromptTemplate(record["condition"], protocol=record["protocol"]).compute_hash(release.events)
    values = {field: record[field] for field in ("model", "servers", "condition", "schema", "protocol")}
    config = RunConfig(**values, prompt_hash=prompt_hash, settings=record["requested_settings"])
    with closing(ReplyStore(output_directory / "replies" / f"{name}.sqlite")) as store:
        assert {key.config_hash for key in store.load_replies()} == {config.hash}


def execute_on_store(output_directory, script):
    with closing(sqlite3.connect(output_directory / "replies" / "toy.sqlite", autocommit=True)) as store:
        store.executescript(script)


def test_reasoning_that_only_the_logs_hold_is_recovered_with_no_request(run, server, output_directory):
    server.handle = lambda request: create_completion("ANSWER: A", reasoning_content=f"Case {len(server.requests)}.")
    assert run("--protocol", "choice", "--limit", 3, "--max-connections", 1) == 0
    replies = read_replies(output_directory)
    assert {reply["reasoning"] for reply in replies.values()} == {"Case 1.", "Case 2.", "Case 3."}
    execute_on_store(
        output_directory, "update replies set details = json_remove(details, '$.reasoning'); pragma user_version = 0"
    )
    for path in output_directory.glob("*/replies_toy.jsonl"):
        path.unlink()
    (output_directory / "logs" / "killed.eval").write_bytes(b"PK")
    assert (run("--protocol", "choice", "--limit", 3), server.requests) == (0, [])
    assert read_replies(output_directory) == replies


def test_replies_whose_key_holds_the_cache_option_stay_valid(run, server, output_directory, monkeypatch):
    with monkeypatch.context() as context:
        context.setattr("sportsd.inference.generation_options.get_reply_settings", lambda _: {"cache_prompt": False})
        assert run("--limit", 2) == 0
    assert (run("--limit", 2), server.requests) == (0, [])


def test_a_newer_stored_format_is_an_error(run, output_directory):
    assert run("--limit", 1) == 0
    execute_on_store(output_directory, "pragma user_version = 99")
    with pytest.raises(SportsdError, match="Upgrade sportsd"):
        run("--limit", 1)


def test_saved_replies_are_parsed_again_and_saved_failures_are_requested_again(run, server, output_directory):
    assert run("--limit", 4) == 0
    entries = read_entries(output_directory)
    with closing(sqlite3.connect(output_directory / "replies" / "toy.sqlite", autocommit=True)) as store:
        # What 0.1.0 saved for a reply that it misread, an abort, a blocked key and a refusal.
        store.execute("alter table replies drop column details")
        store.execute("pragma user_version = 0")
        [(text,)] = store.execute("select raw from replies where rowid = 1")
        store.executemany(
            "update replies set entry = '{}', raw = ?, stop_reason = ?, input_tokens = ? where rowid = ?",
            [
                (json.dumps("{A, B} </think>" + json.loads(text)), "stop", 100, 1),
                ('"Let me"', "unknown", 100, 2),
                ('"This API key is blocked"', "content_filter", 0, 3),
                ('"Not allowed"', "content_filter", 0, 4),
            ],
        )
        [refused_event] = store.execute("select split, uid from replies where rowid = 4")
    assert (run("--limit", 4), len(server.requests)) == (0, 2)
    assert read_entries(output_directory) == entries | {refused_event: {"unanswered": "refused"}}


def test_a_reply_to_the_ball_position_of_0_1_0_is_kept(run, release, server, output_directory, use_release):
    def set_positions(get_position):
        events = [
            replace(event, template_variables=event.template_variables | get_position(event))
            for event in release.events
        ]
        use_release(replace(release, events=events))

    rows = [row for path in release.info.directory.glob("answer_key/*_ground_truth.csv") for row in read_csv(path)]
    positions = {row["uid"]: {"pitch_x": float(row["actor_x"]), "pitch_y": float(row["actor_y"])} for row in rows}
    set_positions(lambda event: positions[event.id.uid])
    assert run("--condition", "text", "--limit", 2) == 0
    set_positions(lambda _: {"pitch_x": 1.0, "pitch_y": 2.0})
    assert run("--condition", "text", "--limit", 3) == 0
    assert ["x = 1.0, y = 2.0" in request.text for request in server.requests] == [True]
    assert len(read_entries(output_directory, "toy__text")) == 3

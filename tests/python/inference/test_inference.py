"""`sportsd run` from end to end, through Inspect and its OpenAI client, against a local server."""

import base64
import json
import os
import pickle
import random
import re
import signal
import subprocess
import sys
import threading
from collections import Counter
from dataclasses import replace
from statistics import fmean

import inspect_ai
import pytest
from filelock import FileLock
from inspect_ai.log import read_eval_log
from model_server import PROBES, create_completion, create_error, prefer_last_option
from support import read_csv

import sportsd
from sportsd.core.errors import SportsdError
from sportsd.inference import Price, Usage, metering, run_model, scorer

from .helpers import (
    EVENT_COUNT,
    KEY,
    MODEL,
    count_unanswered,
    inject_failures,
    list_run_names,
    read_entries,
    read_record,
    read_replies,
    respond_with,
    run_command_line,
    sum_records,
)

# The command in a process of its own, which signals can reach, without paying for another dbt build.
CHILD = """
import pickle, sys
from sportsd.inference import runner
from sportsd.cli.main import main
release = pickle.loads(bytes.fromhex(sys.argv.pop(1)))
runner.load_release = lambda *_, **__: release
sys.exit(main())
"""


def fail_initially(status, times):
    failures = [create_error(status)] * times
    return lambda request: failures.pop() if failures else prefer_last_option(request)


def evaluate_with_inspect(server, protocol, output_directory):
    """Run the registered task, with one refusal and one tie. Convert its log, and return Inspect's metrics."""
    server.handle = inject_failures(
        respond_with(create_completion("No.", "content_filter")),
        lambda request: create_completion(json.dumps({"q3_ev": dict.fromkeys(request.actions[:2], 0.5)})),
    )
    (log,) = inspect_ai.eval(
        "sportsd/decisions", model=MODEL, model_base_url=server.url, task_args={"protocol": protocol}, display="none"
    )
    assert run_command_line("--from-log", log.location, "--out", output_directory, "--name", protocol) == 0
    return {score.name: score.metrics["mean"].value for score in log.results.scores}


@pytest.mark.slow
def test_the_leaderboard_equals_the_scores_of_a_flaky_run_and_of_inspect(
    arguments, release, server, output_directory, option_values, capsys, use_release
):
    use_release(release)
    server.handle = inject_failures(
        fail_initially(429, 3),
        fail_initially(500, 3),
        respond_with(create_completion('{"q1_prob": {"A": 0.9}, "q3_ev": {"A": 0.', "length")),
        respond_with(create_completion(None, refusal="I cannot help with A or B.")),
        respond_with(create_error(400, "Not allowed", "content_policy_violation")),
    )
    assert run_command_line(*arguments) == 0
    captured = capsys.readouterr()
    assert len(server.requests) == EVENT_COUNT + 6
    assert "3 of 12 replies are unanswered (2 refused, 1 truncated)" in captured.err
    assert "Tokens: 1,100 in and 110 out" in captured.err

    entries = read_entries(output_directory)
    assert entries.keys() == option_values.keys()
    assert count_unanswered(entries) == {"refused": 2, "truncated": 1}
    expected = fmean(
        max(ev.values()) - (ev.get("SHOOT", ev[max(ev)]) if "q3_ev" in entries[event] else fmean(ev.values()))
        for event, ev in option_values.items()
    )
    assert f"{expected:.4f}" in captured.out

    # Neither a run without any answer, nor the logs and reply stores, may block the build.
    server.handle = respond_with(create_completion("I cannot tell."))
    assert run_command_line(*arguments, "--name", "silent", "--protocol", "choice") == 0
    server.handle = respond_with(create_completion("", "abort"))
    assert run_command_line(*arguments, "--name", "aborted", "--limit", 1) == 3
    server.handle = prefer_last_option
    assert run_command_line(*arguments, "--name", "declared", "--condition", "both=maponly+text") == 0
    assert run_command_line(*arguments, "--name", "picks", "--protocol", "choice", "--repeats", 2) == 0
    inspect_metrics = {name: evaluate_with_inspect(server, name, output_directory) for name in ("ratings", "choice")}
    db, messages = output_directory.parent / "sportsd.duckdb", []
    with sportsd.build(
        release.info.directory, db=db, responses=[output_directory], on_message=messages.append
    ) as warehouse:
        problems = dict(
            warehouse.fetch(
                "select problem, count(*) from response_problems where file like ? group by all",
                ["%/responses_toy.json"],
            )[1]
        )
        [(reply_count,)] = warehouse.fetch("select count(*) from replies where contestant = 'toy'")[1]
        [(attributes,)] = warehouse.fetch("select attributes from runs where contestant = 'picks-r2'")[1]
        rows = {row["model"]: row for row in warehouse.rows("from leaderboard where split = 'all'")}
    for name, metrics in inspect_metrics.items():
        assert metrics == pytest.approx({measure: rows[name][measure] for measure in ("regret", "skill", "accuracy")})
    row = rows["toy"]
    assert row["regret"] == pytest.approx(expected)
    assert rows["declared"]["condition"] == "both" and "aborted" not in rows
    assert row["coverage"] == 0.75
    assert row["rank"] is not None
    assert (reply_count, attributes["prompt"], attributes["perturb"]) == (EVENT_COUNT, "default", "none")
    assert problems == {"refused": 2, "truncated": 1}
    assert [rows[name]["coverage"] for name in ("silent", "picks-r1", "picks-r2")] == [0, 1, 1]
    assert not any(name in message for name in (".sqlite", ".eval", "run_toy", "aborted") for message in messages)

    (log,) = map(read_eval_log, output_directory.glob("logs/*_toy_*.eval"))
    raw = {sample.output.completion for sample in log.samples}
    assert {"I cannot help with A or B.", '{"q1_prob": {"A": 0.9}, "q3_ev": {"A": 0.'} < raw
    record = json.loads((output_directory / "men" / "run_toy.json").read_text())
    assert (record["model"], record["release_key_hash"]) == (MODEL, release.info.key_hash)
    assert (record["servers"], record["n_entries"]) == ([server.url], 6)
    assert record["prompt_hash"] and record["sportsd_version"]


@pytest.mark.parametrize(
    ("condition", "frames"), [("full", "0123"), ("lastframe", "3"), ("maponly", ""), ("text", None)]
)
def test_requests_hold_the_images_in_order_and_nothing_from_the_key(
    run, release, server, output_directory, option_values, condition, frames
):
    assert run("--condition", condition) == 0
    assert len(read_entries(output_directory, "toy" if condition == "full" else f"toy__{condition}")) == EVENT_COUNT

    expected = Counter()
    for (split, uid), ev in option_values.items():
        names = [*(f"frames/frame_0{number}.jpg" for number in frames), "anon_map.png"] if frames is not None else []
        images = tuple((release.info.directory / "data" / split / uid / name).read_bytes() for name in names)
        expected[images, tuple(sorted(ev))] += 1
    sent = Counter(
        (tuple(base64.b64decode(url.split(",")[1]) for url in request.images), tuple(request.actions))
        for request in server.requests
    )
    assert sent == expected

    secrets = {str(release.info.directory), "anon_map", "frame_0", "vaep", "women"}
    for path in release.info.directory.glob("answer_key/*.csv"):
        for row in read_csv(path):
            secrets |= {row.get(column, "") for column in ("uid", "game", "stem", "event_uuid")}
            secrets |= set(row.get("stem", "").split("_"))
            secrets |= {row.get(column, "").lstrip("-") for column in ("ev", "V_optimal", "V_human", "Delta")}
    secrets = {secret for secret in secrets if len(secret) > 4}
    for request in server.requests:
        assert request.body.keys() == {"model", "messages", "response_format"}
        serialized = json.dumps([request.path, request.headers, request.body], ensure_ascii=False)
        for url in request.images:
            serialized = serialized.replace(url, "")
        assert [secret for secret in secrets if secret in serialized] == []
        schema = request.body["response_format"]["json_schema"]["schema"]
        assert [list(schema["properties"][probe]["properties"]) for probe in PROBES] == [request.actions] * 3
    if frames is not None:
        # With the same options the text is the same, so it cannot mark the best one or the player's.
        texts = {(tuple(request.actions), request.text) for request in server.requests}
        assert len(texts) == len(dict(texts)) < EVENT_COUNT


def test_failed_requests_have_no_entry_and_only_they_are_requested_again(run, server, output_directory, capsys):
    server.handle = inject_failures(
        respond_with(create_error(429)),
        respond_with(create_error(500)),
        respond_with(create_error(400, "Too long", "context_length_exceeded")),
        lambda request: replace(prefer_last_option(request), is_truncated=True),
        respond_with(create_completion("No.", "content_filter")),
    )
    assert run() == 3
    assert "4 of 12 events have no reply yet" in capsys.readouterr().err
    assert len(read_entries(output_directory)) == 8

    server.handle = prefer_last_option
    assert (run(), len(server.requests)) == (0, 4)
    assert len(read_entries(output_directory)) == EVENT_COUNT
    assert count_unanswered(read_entries(output_directory)) == {"refused": 1}
    assert (run("--max-connections", 2), server.requests) == (0, [])


def test_events_that_always_fail_stop_a_session_but_not_the_run(run, server, output_directory, monkeypatch):
    monkeypatch.setattr(metering, "MAX_FAILURE_COUNT", 2)
    server.handle = inject_failures(respond_with(create_error(400)), respond_with(create_error(400)))
    assert run("--max-connections", 1) == 3
    assert len(server.requests) < 5
    assert run("--max-connections", 1) == 3
    assert len(read_entries(output_directory)) == EVENT_COUNT - 2


@pytest.mark.slow
@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_run_resumes_where_it_was(run, arguments, release, server, output_directory, stop, status):
    sixth_arrived, child_ended = threading.Event(), threading.Event()

    def hang_on_the_sixth(request):
        if len(server.requests) < 6:
            return (
                create_completion("No.", "content_filter") if len(server.requests) == 1 else prefer_last_option(request)
            )
        sixth_arrived.set()
        child_ended.wait()

    server.handle = hang_on_the_sixth
    command = [
        sys.executable,
        "-c",
        CHILD,
        pickle.dumps(release).hex(),
        "run",
        *arguments,
        "--max-connections",
        "1",
    ]
    # A background job inherits an ignored SIGINT.
    child = subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    try:
        assert sixth_arrived.wait(120)
        child.send_signal(stop)
        assert child.wait(60) == status
    finally:
        child.kill()
        child_ended.set()
    assert len(read_entries(output_directory)) == (5 if stop == signal.SIGINT else 0)

    finished = {request.images[-1] for request in server.requests[:5]}
    server.handle = prefer_last_option
    assert (run(), len(server.requests)) == (0, EVENT_COUNT - 5)
    assert finished.isdisjoint(request.images[-1] for request in server.requests)
    assert len(read_entries(output_directory)) == EVENT_COUNT


def test_a_trial_counts_towards_a_larger_run_and_never_shrinks_it(run, server, output_directory, capsys):
    assert (run("--limit", 3), len(server.requests)) == (0, 3)
    capsys.readouterr()
    assert (run("--limit", 8, "--dry-run"), server.requests) == (0, [])
    output = capsys.readouterr().out
    assert "5 calls with 25 images; 3 of 8 events already have a reply" in output
    assert (run("--limit", 8), len(server.requests)) == (0, 5)
    assert any(request.text in output for request in server.requests)
    assert (run("--limit", 1), server.requests) == (0, [])
    assert len(read_entries(output_directory)) == 8


def test_a_change_of_prompt_model_server_or_setting_reuses_nothing(run, arguments, server, output_directory, tmp_path):
    prompt = tmp_path / "prompt.txt"
    prompt.write_text('Think of the wings.\n{% include "question.txt" %}')
    assert run("--limit", 4) == 0
    first = read_entries(output_directory)
    changes = [
        ["--prompt", prompt],
        ["--option", "top_p=0.5"],
        ["--no-schema"],
        ["--base-url", f"{server.url}/other"],
    ]
    for change, is_sent in zip(
        changes,
        [
            lambda request: request.text.startswith("Think of the wings.\nThe player's options"),
            lambda request: request.body["top_p"] == 0.5,
            lambda request: "response_format" not in request.body,
            lambda request: "/other/" in request.path,
        ],
        strict=True,
    ):
        with pytest.raises(SportsdError, match="--replace"):
            run("--limit", 1, *change)
        assert run("--limit", 1, "--replace", *change) == 0
        assert list(map(is_sent, server.requests)) == [True]
        assert len(read_entries(output_directory)) == 1

    arguments[0] = "openai-api/local/other"
    assert (run("--limit", 1, "--replace"), len(server.requests)) == (0, 1)
    arguments[0] = MODEL
    assert (run("--limit", 4, "--replace"), server.requests) == (0, [])
    assert read_entries(output_directory) == first


def test_a_changed_image_is_requested_again_and_a_missing_one_stops_the_run(
    run, release, use_release, server, tmp_path
):
    event, *other_events = release.events
    original, other, *_ = event.frame_paths
    image = original.copy_into(tmp_path)
    use_release(replace(release, events=[replace(event, frame_paths=(image, *event.frame_paths[1:])), *other_events]))
    assert run() == 0
    image.write_bytes(other.read_bytes())
    assert (run(), len(server.requests)) == (0, 1)

    for corrupt, message in (
        (lambda: image.write_text("version https://git-lfs"), "not a PNG or JPEG"),
        (image.unlink, "cannot be read"),
    ):
        corrupt()
        with pytest.raises(SportsdError, match=f"1 of 12 events lack media.*{message}"):
            run("--name", "fresh")
        assert server.requests == []


@pytest.mark.parametrize(
    ("missing_media", "message"),
    [
        ({"map_path": None}, "no action map"),
        ({"frame_paths": ()}, "no frames"),
        ({"listed_frame_count": 8}, "4 of the 8 listed frames"),
    ],
)
def test_a_release_short_of_images_runs_only_as_text(run, release, server, use_release, missing_media, message):
    use_release(replace(release, events=[replace(event, **missing_media) for event in release.events]))
    with pytest.raises(SportsdError, match=f"12 of 12 events lack media.*{message}"):
        run()
    assert server.requests == []
    assert run("--condition", "text", "--limit", 1) == 0


def test_a_file_that_the_run_did_not_write_is_never_replaced(run, server, output_directory):
    assert run("--limit", 1, "--split", "men") == 0
    for path in (output_directory / "women" / "responses_toy.json", output_directory / "men" / "responses_toy.json"):
        path.parent.mkdir(exist_ok=True)
        path.write_text('{"mine": "A"}')
        with pytest.raises(SportsdError, match="not written by `sportsd run`"):
            run("--replace")
        assert (path.read_text(), server.requests) == ('{"mine": "A"}', [])
        path.unlink()


def test_one_run_is_not_paid_for_by_two_processes(run, output_directory):
    (output_directory / "replies").mkdir(parents=True)
    with FileLock(output_directory / "replies" / "toy.lock"), pytest.raises(SportsdError, match="already being run"):
        run()


def test_keys_reach_no_file_even_when_the_server_repeats_them(run, server, output_directory, tmp_path, capsys):
    server.handle = inject_failures(
        *(respond_with(create_error(status, f"Incorrect API key: {KEY}")) for status in (401, 403, 429))
    )
    assert run("--limit", 4) == 3
    assert {request.headers["authorization"] for request in server.requests} == {f"Bearer {KEY}"}
    written = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    logs = [read_eval_log(path).model_dump_json().encode() for path in output_directory.glob("logs/*.eval")]
    assert b"Incorrect API key" in logs[0]
    assert not any(KEY.encode() in content for content in (*written, *logs))
    assert KEY not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--condition", "clip"], "full, lastframe, maponly, text"),
        (["--split", "boys"], "men, women"),
        (["--limit", 0], "at least 1"),
        (["--option", "heat=1"], "heat"),
        (["--option", 'extra_headers={"x-key": "k"}'], "environment"),
        (["--prompt", "absent.txt"], "Cannot read the prompt"),
        (["--prompt", "leaky.txt"], "'uid' is undefined"),
        (["--protocol", "vote"], "ratings, choice"),
        (["--media", "clip"], "does not accept video"),
        (["--max-frames", 0], "at least 1"),
        (["--max-frames", 2, "--condition", "text"], "only to the full condition"),
        (["--repeats", 0], "greater than 0"),
        (["--max-tokens", 0], "at least 1"),
        (["--max-cost", 1], "--price"),
        (["--price", "nan,1"], "finite"),
        (["--price", "other/model=1,1"], "not one of"),
        (["--price", "1,1", "--price", "2,2"], "Two --price options"),
        (["--option", "batch=true"], "no batch mode"),
        (["--perturb", "rotate"], "none, order, letters, mirror"),
        (["--condition", "mine=full+maponly"], "has the inputs"),
        (["--condition", "text=full"], "built in"),
        (["--condition", "a=full", "--condition", "a=text"], "2 runs of this command would be named toy__a"),
        (["--condition", "a__b=full"], "There is no condition"),
        (["--condition", "mine=full:recursive.txt"], "includes itself"),
        (["--prompt", "unknown.txt"], "includes 'leaky.txt'. It can include only"),
        (["--examples", 2], "--examples-from"),
        (["--examples", 1, "--examples-from", "same"], "has 0"),
        (["--attribute", "condition=x"], "cannot be set"),
        (["--where", "minute > 1000"], "selection is empty"),
        (["--where", "altitude > 1"], "altitude"),
        (["--subset", "leaky.txt"], "not in the release"),
        ([], "LOCAL_API_KEY"),
    ],
)
def test_bad_input_is_an_error_before_any_call(run, server, tmp_path, monkeypatch, flags, message):
    (tmp_path / "leaky.txt").write_text("{{ uid }}")
    (tmp_path / "recursive.txt").write_text('{% include "default.txt" %}')
    (tmp_path / "unknown.txt").write_text('{% include "leaky.txt" %}')
    monkeypatch.delenv("LOCAL_API_KEY")
    with pytest.raises(SportsdError, match=message):
        run(*flags)
    assert server.requests == []


def test_disguised_failures_have_no_entry_and_show_the_message_of_the_server(run, server, output_directory, capsys):
    def end_with(finish_reason):
        return lambda request: create_completion(json.dumps({"q3_ev": {request.actions[0]: 1}}), finish_reason)

    for response, message in (
        (create_error(200, f"Upstream is overloaded for {KEY}"), "Upstream is overloaded for [key]"),
        (create_error(400, f"The API key {KEY} is blocked", None, "invalid_request_error"), "key [key] is blocked"),
        (create_error(404, "There is no such model"), "There is no such model"),
    ):
        server.handle = respond_with(response)
        assert run("--limit", 1) == 3
        assert message in capsys.readouterr().err.partition("The first failure")[2]
    assert not any(KEY in read_eval_log(path).model_dump_json() for path in output_directory.glob("logs/*.eval"))

    server.handle = inject_failures(
        end_with("error"),
        end_with("abort"),
        respond_with(create_completion('{"q3_ev": {"A', None)),
        respond_with(create_completion("(no content)")),
        end_with("eos_token"),
        respond_with(create_error(400, "The prompt was blocked", "content_filter", "invalid_request_error")),
        respond_with(create_error(400, "Output blocked by content filtering policy", None, "invalid_request_error")),
    )
    assert run() == 3
    entries = read_entries(output_directory)
    assert (len(entries), count_unanswered(entries)) == (8, {"refused": 2})
    server.handle = prefer_last_option
    assert (run(), len(server.requests)) == (0, 4)


def test_the_text_condition_lists_the_positions_in_the_answer_key(run, release, server):
    assert run("--condition", "text") == 0
    expected = Counter()
    for path in release.info.directory.glob("answer_key/*_positions.csv"):
        for row in read_csv(path):
            if row["action"] or row["role"] in ("opponent", "keeper"):
                expected[row["action"], round(float(row["x"]), 1), round(float(row["y"]), 1)] += 1
    listed = re.findall(
        r"(?:Teammate (\w): )?\((-?[\d.]+), (-?[\d.]+)\)", "".join(request.text for request in server.requests)
    )
    assert Counter((action, float(x), float(y)) for action, x, y in listed) == expected != Counter()


def test_a_higher_token_limit_and_a_retry_request_only_the_unanswered(run, server, output_directory):
    server.handle = inject_failures(
        *[respond_with(create_completion('<think>{"q3_ev": {"SHOOT": 1, "A": 0}} no, let me redo', "length"))] * 2,
        respond_with(create_completion("Hard to say.")),
        respond_with(create_completion("No.", "content_filter")),
    )
    assert run("--limit", 6, "--max-tokens", 50) == 0
    assert (run("--limit", 6, "--max-tokens", 50), server.requests) == (0, [])
    assert count_unanswered(read_entries(output_directory)) == {"truncated": 2, "unparsed": 1, "refused": 1}

    server.handle = prefer_last_option
    assert run("--limit", 6, "--max-tokens", 500) == 0
    assert [request.body["max_tokens"] for request in server.requests] == [500, 500]
    assert count_unanswered(read_entries(output_directory)) == {"unparsed": 1, "refused": 1}
    assert (run("--limit", 6, "--max-tokens", 500, "--retry-unanswered"), len(server.requests)) == (0, 2)
    assert (len(read_entries(output_directory)), count_unanswered(read_entries(output_directory))) == (6, {})
    assert read_record(output_directory)["requested_settings"] == {"max_tokens": 500}
    with pytest.raises(SportsdError, match="--replace"):
        run("--limit", 6, "--max-tokens", 5)


def test_the_record_holds_the_settings_that_were_sent(run, arguments, server, output_directory, monkeypatch):
    monkeypatch.setenv("TOGETHER_API_KEY", KEY)
    arguments[0] = "together/toy"
    assert run("--limit", 1, "--split", "men", "--temperature", 0) == 0
    record = read_record(output_directory)
    assert record["requested_settings"] == {"temperature": 0}
    assert record["settings"] == {"temperature": 0, "max_tokens": server.requests[0].body["max_tokens"]}


def test_the_choice_protocol_writes_plain_picks(run, server, output_directory, option_values, tmp_path):
    (tmp_path / "prompt.txt").write_text('Think of the wings.\n{% include "question.txt" %}')
    assert run("--protocol", "choice", "--prompt", "prompt.txt", "--max-frames", 2) == 0
    assert read_entries(output_directory) == {
        event: max(values, key=lambda action: (len(action), action)) for event, values in option_values.items()
    }
    for request in server.requests:
        assert request.text.startswith("Think of the wings.") and "q3_ev" not in request.text
        assert (request.body.keys(), len(request.images)) == ({"model", "messages"}, 3)
    assert read_record(output_directory)["protocol"] == "choice"
    with pytest.raises(SportsdError, match="--replace"):
        run("--protocol", "choice", "--prompt", "prompt.txt")


def test_a_clip_is_sent_as_video(run, arguments, release, server):
    arguments[0] = "vllm/toy"
    assert run("--media", "clip") == 0
    assert {tuple(part["type"] for part in request.parts) for request in server.requests} == {
        ("video_url", "image_url", "text")
    }
    clips = {base64.b64decode(request.parts[0]["video_url"]["url"].split(",")[1]) for request in server.requests}
    assert clips == {path.read_bytes() for path in release.info.directory.glob("data/*/*/clip.mp4")}


def test_repeats_are_separate_resumable_runs(run, server, output_directory):
    assert (run("--repeats", 2, "--limit", 2, "--option", "seed=7"), len(server.requests)) == (0, 4)
    assert run("--repeats", 3, "--limit", 3, "--option", "seed=7") == 0
    assert Counter(request.body["seed"] for request in server.requests) == {7: 1, 8: 1, 9: 3}
    records = [read_record(output_directory, f"toy-r{index}") for index in (1, 2, 3)]
    assert [(record["experiment"], record["repeat_index"]) for record in records] == [
        ("toy", 1),
        ("toy", 2),
        ("toy", 3),
    ]


def test_run_model_returns_a_typed_result_and_prints_nothing(run, server, output_directory, capsys):
    result = run_model(MODEL, out=output_directory, base_url=server.url, protocol="choice", price=Price(1, 2))
    assert capsys.readouterr() == ("", "")
    assert result.is_complete
    assert result.usage == result.runs[0].usage == Usage(12, 1200, 120, pytest.approx(0.00144))
    scores = result.load_scores().to_pylist()
    assert {(row["split"], row["probe"], row["coverage"]) for row in scores} == {
        (split, "choice", 1) for split in ("men", "women", "all")
    }


@pytest.mark.slow
def test_inspect_eval_runs_the_task_and_its_epochs_become_repeats(run, release, server, output_directory, tmp_path):
    command = [sys.executable, "-m", "inspect_ai._cli.main", "eval", "sportsd/decisions", "--model", MODEL]
    command += ["--model-base-url", server.url, "--display", "none", "--epochs", "2"]
    command += ["-T", f"release={release.info.directory}", "-T", "condition=lastframe", "-T", "limit=4"]
    subprocess.run(command, check=True, env={**os.environ, "INSPECT_LOG_DIR": str(tmp_path / "logs")})
    bodies = sorted(json.dumps(request.body) for request in server.requests)
    (log,) = tmp_path.glob("logs/*.eval")
    assert read_eval_log(log, header_only=True).results.completed_samples == 8
    assert run_command_line("--from-log", log, "--out", output_directory, "--name", "logged") == 0

    assert run("--condition", "lastframe", "--limit", 4) == 0
    assert sorted(json.dumps(request.body) for request in server.requests * 2) == bodies
    for index in (1, 2):
        name = f"logged-r{index}__lastframe"
        assert read_entries(output_directory, name) == read_entries(output_directory, "toy__lastframe") != {}
        assert read_record(output_directory, name)["repeat_index"] == index
    with pytest.raises(SportsdError, match="Cannot read"):
        run_command_line("--from-log", output_directory / "men" / "run_toy__lastframe.json", "--out", output_directory)


def test_the_record_and_the_replies_describe_what_was_shown_and_said(run, release, server, output_directory):
    server.handle = inject_failures(
        respond_with(create_completion("ANSWER: A\u2028\ud800", reasoning_content="A is free.")),
        respond_with(create_completion("Hm.</think>ANSWER: A", "length")),
    )
    assert run("--protocol", "choice", "--split", "men", "--limit", 2, "--seed", 5, "--max-connections", 1) == 0
    replies = read_replies(output_directory)
    assert replies.keys() == read_entries(output_directory).keys()
    assert {tuple(reply.values())[1:] for reply in replies.values()} == {
        ("ANSWER: A\u2028?", "A is free.", "stop", 10),
        ("ANSWER: A", "Hm.", "max_tokens", 10),
    }
    assert run("--protocol", "choice", "--split", "men", "--limit", 1, "--seed", 5) == 0
    record = read_record(output_directory)
    assert (record["limit"], record["selection_seed"], record["subset"]) == (2, 5, None)
    assert record["release_directory"] == str(release.info.directory)
    assert record["stimulus_hashes"] == {uid: release.stimulus_hashes[split, uid] for split, uid in replies}
    assert record["prompt_text"].startswith("The first {{ n_frames }} images")
    assert "Pick the one option" in record["prompt_text"]


def test_a_run_continues_on_a_key_whose_values_changed_but_not_its_letters(run, release, use_release, server):
    assert run("--limit", 2) == 0
    revalued = replace(release, info=release.info._replace(key_hash="other values"))
    use_release(revalued)
    assert (run("--limit", 2), server.requests) == (0, [])
    use_release(replace(release, stimulus_hashes=dict.fromkeys(release.stimulus_hashes, "other letters")))
    with pytest.raises(SportsdError, match="--replace"):
        run("--limit", 2)


def test_where_and_subset_select_the_events_and_limit_applies_after_them(run, release, output_directory, tmp_path):
    minutes = {
        (path.name.partition("_")[0], row["uid"]): float(row["minute"])
        for path in release.info.directory.glob("answer_key/*_ground_truth.csv")
        for row in read_csv(path)
    }
    listed = sorted(minutes, key=minutes.get)[::2]
    threshold = minutes[listed[1]]
    expected = {event for event in listed if minutes[event] > threshold}
    (tmp_path / "uids.txt").write_text("\n".join(uid for _, uid in listed))
    flags = ("--condition", "text", "--subset", "uids.txt", "--where", f"minute > {threshold}")
    assert run(*flags, "--limit", 1) == 0
    assert set() < read_entries(output_directory, "toy__text").keys() < expected
    assert run(*flags) == 0
    assert read_entries(output_directory, "toy__text").keys() == expected
    record = json.loads(next(output_directory.glob("*/run_toy__text.json")).read_bytes())
    assert record["subset"].startswith(f"{len(expected)} of 12 events") and "uids.txt" in record["subset"]


def test_repeats_of_a_replaced_model_are_never_pooled_with_the_new_one(run, arguments, server, output_directory):
    flags = ("--condition", "text", "--limit", 1)
    assert run(*flags, "--repeats", 3) == 0
    assert (run(*flags, "--repeats", 2, "--replace"), server.requests) == (0, [])
    assert list_run_names(output_directory) == ["toy-r1__text", "toy-r2__text", "toy-r3__text"]

    arguments[0] = "openai-api/local/other"
    server.handle = respond_with(create_error(500))
    assert run(*flags, "--repeats", 2, "--replace") == 3
    assert len(list_run_names(output_directory)) == 3

    # The second repeat fails, so its earlier files are as stale as those of the third.
    server.handle = lambda request: prefer_last_option(request) if len(server.requests) == 1 else create_error(500)
    assert run(*flags, "--repeats", 2, "--replace") == 3
    assert {path.name for path in output_directory.glob("*men/*")} == {
        "responses_toy-r1__text.json",
        "replies_toy-r1__text.jsonl",
        "run_toy-r1__text.json",
    }


def test_a_provider_error_and_a_path_stay_on_one_line(run, server, capsys, tmp_path):
    server.handle = inject_failures(respond_with(create_error(200, "busy\nWrote a forged line")))
    assert run("--limit", 2, "--out", tmp_path / "a\nb") == 3
    errors = capsys.readouterr().err
    assert "The first failure: busy\\nWrote a forged line\n" in errors
    assert re.search(r"^Wrote .*a\\nb.*json$", errors, re.MULTILINE)


@pytest.mark.slow
def test_several_logs_are_converted_and_a_retry_joins_its_log(run, server, output_directory):
    def evaluate(**task_arguments):
        task_arguments |= {"limit": 2, "protocol": "choice"}
        options = {"model_base_url": server.url, "display": "none", "fail_on_error": 1.0, "max_connections": 1}
        return inspect_ai.eval("sportsd/decisions", model=MODEL, task_args=task_arguments, **options)[0]

    server.handle = lambda request: create_error(400) if len(server.requests) == 2 else prefer_last_option(request)
    failed = evaluate(condition="text")
    logs = [failed, *inspect_ai.eval_retry(failed, display="none"), evaluate(condition="text", seed=1)]
    logs.append(evaluate(condition="text", perturb="letters"))
    locations = [log.location for log in logs]
    assert run_command_line("--from-log", *locations, "--out", output_directory, "--name", "toy") == 0
    names = list_run_names(output_directory)
    assert names == ["toy-2__text", "toy-letters__text", "toy__text"]
    assert [len(read_replies(output_directory, name)) for name in names] == [2, 2, 2]
    assert [sum_records(output_directory, "input_tokens", name) for name in names] == [200, 200, 200]


def test_the_scorer_of_one_event_equals_the_warehouse(release):
    generator = random.Random(0)
    with sportsd.connect(release.warehouse_path) as warehouse:
        event_scorer = scorer.EventScorer(warehouse, "q3_ev")
        entries = {
            event.id: {"q3_ev": {action: generator.choice([-1, 0.5, 0.5]) for action in event.actions[index % 3 :]}}
            for index, event in enumerate(release.events)
            if event.id.split == "men"
        }
        entries[next(iter(entries))] = {"unanswered": "refused"}
        expected = warehouse.score({event_id.uid: entry for event_id, entry in entries.items()}, split="men")
        scores = [event_scorer.score_entry(event_id, entry) for event_id, entry in entries.items()]
    for measure in ("regret", "skill", "accuracy"):
        assert fmean(score[measure] for score in scores) == pytest.approx(getattr(expected, measure))

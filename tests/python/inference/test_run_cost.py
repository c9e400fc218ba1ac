"""The cost of a run is what was billed, and --max-cost holds."""

import json
from dataclasses import replace

import pytest
from model_server import create_completion, create_error, prefer_last_option

from sportsd.inference import Price
from sportsd.inference.cost import Charge

from .helpers import (
    EVENT_COUNT,
    KEY,
    MODEL,
    list_run_names,
    read_entries,
    read_record,
    respond_with,
    sum_records,
)

# The server's 100 input and 10 output tokens cost $1.
UNIT_PRICE = ("--price", "5000,50000")
BATCH = ("--option", 'batch={"tick": 0.05, "send_delay": 0.3}')


def set_usage(response, **usage):
    return replace(response, body=response.body | {"usage": response.body["usage"] | usage})


@pytest.fixture
def run(run):
    return lambda *flags: run("--condition", "text", *flags)


@pytest.fixture
def use_provider(arguments, monkeypatch):
    def use_provider(model):
        monkeypatch.setenv(f"{model.partition('/')[0].upper()}_API_KEY", KEY)
        arguments[0] = model

    return use_provider


def test_the_cost_is_estimated_limited_and_recorded(run, server, output_directory, capsys):
    # 100 input and 10 output tokens cost $0.12 at this price.
    assert run("--price", "1000,2000", "--max-cost", 0.5) == 3
    assert len(server.requests) == len(read_entries(output_directory, "toy__text")) == 4
    assert "400 in and 40 out ($0.4800) now" in capsys.readouterr().err
    assert (run("--dry-run"), server.requests) == (0, [])
    assert "800 in and 80 out ($0.9600), from the saved replies" in capsys.readouterr().out
    assert (run("--max-cost", 0.1), server.requests) == (3, [])
    assert (run("--max-cost", 0.96), len(server.requests)) == (0, 8)
    assert read_record(output_directory, "toy__text")["cost"] == pytest.approx(0.72)


@pytest.mark.parametrize(
    ("model", "response"),
    [
        (MODEL, create_completion("", "abort")),
        (MODEL, create_completion("(no content)")),
        (MODEL, replace(create_completion(""), status=500)),
        # Inspect retries this one, so each attempt must be admitted.
        ("openrouter/toy", create_completion("", "error")),
    ],
)
def test_failed_requests_count_towards_the_cap_and_in_the_record(
    run, use_provider, server, output_directory, capsys, model, response
):
    use_provider(model)
    server.handle = respond_with(response)
    assert (run(*UNIT_PRICE, "--max-cost", 2, "--max-retries", 5), len(server.requests)) == (3, 2)
    assert "200 in and 20 out ($2.0000) now" in capsys.readouterr().err
    assert (sum_records(output_directory, "cost", "toy__text"), list_run_names(output_directory)) == (2, [])

    server.handle = prefer_last_option
    assert run("--limit", 3) == 0
    assert sum_records(output_directory, "cost", "toy__text") == 5


@pytest.mark.slow
def test_a_request_that_may_have_been_billed_is_charged_the_estimate(run, server):
    server.handle = lambda request: replace(prefer_last_option(request), is_truncated=True)
    assert run(*UNIT_PRICE, "--max-cost", 20) == 3
    assert 1 < len(server.requests) < EVENT_COUNT / 2
    server.handle = respond_with(create_error(400))
    assert (run(*UNIT_PRICE, "--max-cost", 20), len(server.requests)) == (3, EVENT_COUNT)


def test_a_replaced_reply_stays_in_the_cost(run, server, output_directory):
    server.handle = respond_with(create_completion("Let me", "length"))
    for flags in (["--max-tokens", 10], ["--max-tokens", 20], ["--max-tokens", 20, "--retry-unanswered"]):
        assert run(*UNIT_PRICE, "--limit", 1, *flags) == 0
    assert (run("--limit", 1, "--max-tokens", 20), server.requests) == (0, [])
    assert sum_records(output_directory, "cost", "toy__text") == 3


@pytest.mark.parametrize("flags", [(), ("--max-tokens", 90)])
def test_one_cheap_reply_does_not_admit_many_expensive_ones(run, server, output_directory, flags):
    def handle(request):
        response = prefer_last_option(request)
        return response if len(server.requests) == 1 else set_usage(response, completion_tokens=90, total_tokens=190)

    server.handle = handle
    assert run(*UNIT_PRICE, "--max-cost", 12, *flags) == 3
    assert sum_records(output_directory, "cost", "toy__text") == 11


def test_one_cap_covers_a_grid_of_models_with_their_own_prices(run, arguments, server, capsys):
    arguments.insert(1, "openai-api/local/large")
    prices = (*UNIT_PRICE, "--price", "openai-api/local/large=15000,150000", "--limit", 2)
    assert run(*prices, "--max-cost", 4.5) == 3
    assert [request.body["model"] for request in server.requests] == ["toy", "toy"]
    assert (run(*prices, "--max-cost", 6), len(server.requests)) == (0, 2)
    capsys.readouterr()
    assert run(*prices, "--limit", 3, "--dry-run") == 0
    assert "Estimated tokens: 200 in and 20 out ($4.0000)" in capsys.readouterr().out


@pytest.mark.parametrize(("model", "retry_count"), [(MODEL, 0), (MODEL, 2), ("vllm/failing", 0), ("openai/gpt-4o", 0)])
def test_max_retries_is_the_number_of_retries(run, use_provider, server, model, retry_count):
    use_provider(model)
    server.handle = respond_with(create_error(500))
    assert (run("--limit", 1, "--max-retries", retry_count), len(server.requests)) == (3, retry_count + 1)


def test_no_cache_marker_is_sent_unless_requested_and_writes_cost_more(run, use_provider, server, output_directory):
    use_provider("openrouter/anthropic/claude-sonnet-4.5")
    assert run(*UNIT_PRICE, "--limit", 1) == 0
    assert "cache_control" not in json.dumps(server.requests[0].body)

    details = {"cached_tokens": 20, "cache_write_tokens": 80}
    server.handle = lambda request: set_usage(prefer_last_option(request), prompt_tokens_details=details)
    assert (run("--limit", 2, "--option", "cache_prompt=true"), len(server.requests)) == (0, 1)
    assert "cache_control" in json.dumps(server.requests[0].body)
    assert sum_records(output_directory, "cost", "toy__text") == pytest.approx(1 + 0.1 + 0.5 + 0.5)


def test_cached_tokens_can_have_their_own_prices():
    charge = Charge(
        input_tokens=7_000_000, output_tokens=1_000_000, cache_read_tokens=2_000_000, cache_write_tokens=4_000_000
    )
    assert charge.compute_cost(Price(3, 15, 0.5, 6)) == 3 + 15 + 1 + 24


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        ({"cost": 3, "cost_details": {"upstream_inference_cost": 3}}, 3),
        ({"cost": 0, "cost_details": {"upstream_inference_cost": 3}}, 3),
        ({"cost": 0.5, "is_byok": True, "cost_details": {"upstream_inference_cost": 3}}, 3.5),
    ],
)
def test_the_cost_that_openrouter_reports_is_the_cost(run, use_provider, server, output_directory, usage, expected):
    use_provider("openrouter/toy")
    server.handle = lambda request: set_usage(prefer_last_option(request), **usage)
    assert run(*UNIT_PRICE, "--max-cost", 5) == 3
    assert sum_records(output_directory, "cost", "toy__text") == expected


def test_batch_mode_warns_first_and_sends_no_batch_of_one(run, use_provider, server, output_directory, capsys):
    use_provider("openai/gpt-4o")
    assert (run(*BATCH, "--dry-run"), server.requests) == (0, [])
    assert "resuming pays for it again" in capsys.readouterr().err
    assert run(*BATCH, *UNIT_PRICE, "--max-cost", 7) == 3
    assert (server.batch_sizes, len(server.requests)) == ([6], 7)
    assert (run(*BATCH, "--max-cost", 7), server.batch_sizes) == (0, [6, 5])
    assert len(read_entries(output_directory, "toy__text")) == EVENT_COUNT

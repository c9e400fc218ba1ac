"""Several models, conditions and prompts in one command, and few-shot examples."""

import json
from collections import Counter
from itertools import product

import pytest
from support import SAMPLE, read_csv

import sportsd
from sportsd.inference import runner
from sportsd.inference.examples import select_examples
from sportsd.inference.release import read_release

from .helpers import (
    list_run_names,
    read_entries,
    read_record,
)

ONE_EVENT = ("--split", "men", "--limit", 1)


def test_each_combination_is_a_run_with_its_factors_as_attributes(run, arguments, server, output_directory):
    arguments[:1], arguments[-2:] = ["openai-api/local/a", "openai-api/local/b"], []
    flags = ("--condition", "text", "--condition", "full", "--prompt", "default", "--prompt", "direct", *ONE_EVENT)
    assert run(*flags, "--max-frames", 2, "--attribute", "family=toy", "--attribute", "size=7B") == 0
    sent = Counter(
        (request.body["model"], len(request.images), "no explanation" in request.text) for request in server.requests
    )
    assert sent == Counter(product("ab", (0, 3), (False, True)))
    assert (run(*flags, "--max-frames", 2, "--attribute", "size="), server.requests) == (0, [])
    assert len(list_run_names(output_directory)) == 8
    assert read_record(output_directory, "openai-api-local-b-direct__text")["attributes"] == {
        "model": "openai-api/local/b",
        "prompt": "direct",
        "condition": "text",
        "perturb": "none",
        "examples": "0",
        "family": "toy",
    }


def test_a_run_is_not_paid_for_again_when_a_larger_grid_renames_it(run, arguments, server, output_directory, tmp_path):
    (tmp_path / "wings.txt").write_text('{% include "default.txt" %}\n\nThink of the wings.')
    assert run("--prompt", "wings.txt", *ONE_EVENT) == 0
    arguments.insert(1, "openai-api/local/b")
    assert (run("--prompt", "wings.txt", "--prompt", "direct", *ONE_EVENT), len(server.requests)) == (0, 3)
    assert read_entries(output_directory, "toy-openai-api-local-toy-wings") == read_entries(output_directory) != {}


@pytest.mark.parametrize("prompt", ["reasoning", "mine.txt"])
def test_a_prompt_that_requests_reasoning_leaves_room_for_it(run, server, tmp_path, prompt):
    (tmp_path / "mine.txt").write_text('Be bold.\n{% include "reasoning.txt" %}')
    assert run("--prompt", prompt, *ONE_EVENT) == 0
    [request] = server.requests
    assert "response_format" not in request.body and "nothing else" not in request.text
    assert (
        "The first 4 images" in request.text and "to number.\n\nBefore you answer, think step by step" in request.text
    )


def test_a_declared_condition_combines_inputs_or_has_its_own_template(run, server, output_directory, tmp_path):
    (tmp_path / "terse.txt").write_text('Decide.\n{% include "question.txt" %}')
    assert run("--condition", "both=maponly+text", "--condition", "terse=lastframe:terse.txt", *ONE_EVENT) == 0
    both, terse = server.requests
    assert len(both.images) == 1 and all(text in both.text for text in ("The image is", "The ball is", "Teammate A"))
    assert len(terse.images) == 2 and terse.text.startswith("Decide.\nThe player's options")
    assert list_run_names(output_directory) == ["toy__both", "toy__terse"]
    assert read_record(output_directory, "toy__both")["condition"] == "both"


@pytest.fixture
def sample_release(sample_db):
    with sportsd.connect(sample_db) as warehouse:
        return read_release(warehouse)


def test_examples_are_earlier_turns_with_the_best_action(
    run, release, sample_release, server, output_directory, monkeypatch
):
    monkeypatch.setattr(runner, "load_release", lambda path, *_, **__: sample_release if path == SAMPLE else release)
    flags = ("--condition", "text", "--protocol", "choice", "--examples-from", SAMPLE, *ONE_EVENT)
    assert run(*flags, "--examples", 0, "--examples", 2) == 0
    assert list_run_names(output_directory) == ["toy-2shot__text", "toy__text"]
    plain, (*examples, question) = (request.body["messages"] for request in server.requests)
    assert [question] == plain
    assert [message["role"] for message in examples] == ["user", "assistant"] * 2
    rows = [row for path in SAMPLE.glob("answer_key/*_options.csv") for row in read_csv(path)]
    for solved, answer in zip(select_examples(sample_release, release, 2), examples[1::2], strict=True):
        values = {row["action"]: float(row["ev"]) for row in rows if row["uid"] == solved.event.id.uid}
        assert answer["content"] == f"ANSWER: {max(values, key=values.get)}"
        assert json.loads(solved.format_answer("ratings"))["q3_ev"] == values


def test_no_example_is_from_a_game_of_the_scored_release(release, sample_release):
    def list_games(events):
        return {event.id.uid.partition("__")[0] for event in events}

    scored_games = list_games(release.events)
    assert scored_games <= list_games(sample_release.events)
    count = sum(list_games([event]).isdisjoint(scored_games) for event in sample_release.events)
    with pytest.raises(sportsd.SportsdError, match=f"has {count}\\."):
        select_examples(sample_release, release, count + 1)
    assert list_games(solved.event for solved in select_examples(sample_release, release, 30)).isdisjoint(scored_games)

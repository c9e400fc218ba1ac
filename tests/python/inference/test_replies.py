"""The parts of `sportsd run` that need neither a server nor Inspect: entries, names, subsets and requests."""

import json
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from sportsd.core.errors import SportsdError
from sportsd.inference.cost import Price, estimate_usage
from sportsd.inference.providers import get_server_urls, validate_media_support
from sportsd.inference.replies import Reply, create_entry
from sportsd.inference.run_config import RunName, get_experiment_name
from sportsd.prompts.events import Event, EventId, select_events
from sportsd.prompts.media import subsample_frames
from sportsd.prompts.requests import PromptTemplate

RATINGS = {"q3_ev": {"A": 0.5, "SHOOT": -1}}
FINAL = json.dumps(RATINGS)
OPTIONS = [{"action": "A", "is_shot": False}, {"action": "SHOOT", "is_shot": True}]
VARIABLES = {"minute": 9, "pitch_x": 80.0, "pitch_y": 30.0, "options": OPTIONS}
EVENT = Event(
    EventId("men", "u1"), "low", VARIABLES | dict.fromkeys(("teammates", "opponents", "keeper")), ("A", "SHOOT")
)


@pytest.mark.parametrize(
    ("protocol", "reply", "expected"),
    [
        ("ratings", Reply(FINAL, "stop"), RATINGS),
        ("ratings", Reply(FINAL, "content_filter"), {"unanswered": "refused"}),
        ("ratings", Reply('{"q3_ev": {"Z": 1}}', "stop"), {"unanswered": "unparsed"}),
        ("ratings", Reply(f"<think>{FINAL} no, let me redo", "max_tokens"), {"unanswered": "truncated"}),
        ("ratings", Reply(f"{FINAL} no, let me redo", "max_tokens"), {"unanswered": "truncated"}),
        ("ratings", Reply(f"{FINAL}\n\n\n", "max_tokens"), RATINGS),
        ("ratings", Reply(f"Hm.</think>{FINAL} because", "max_tokens"), RATINGS),
        ("ratings", Reply(f"{FINAL} because", "max_tokens", has_separate_reasoning=True), RATINGS),
        ("ratings", Reply("Let me", "unknown"), None),
        ("ratings", Reply("(no content)", "stop"), None),
        ("choice", Reply("A", "stop"), "A"),
        ("choice", Reply("A", "max_tokens"), {"unanswered": "truncated"}),
        ("choice", Reply("ANSWER: A\nno, let me", "max_tokens"), {"unanswered": "truncated"}),
        ("choice", Reply("ANSWER: A", "max_tokens"), "A"),
        ("choice", Reply("Hm.</think>ANSWER: A\nbecause", "max_tokens"), "A"),
    ],
)
def test_entries(protocol, reply, expected):
    assert create_entry(reply, EVENT, protocol) == expected


def create_name(model, condition="full", override=None):
    return str(RunName(get_experiment_name(model, override), condition))


def test_a_model_id_becomes_a_safe_name_that_hides_no_condition():
    assert create_name("openai-api/hub/Qwen/Qwen2.5-VL:7b") == "openai-api-hub-Qwen-Qwen2.5-VL-7b"
    assert create_name("vllm/run__text") == "vllm-run_text"
    assert create_name("vllm/../run_", "text") == "vllm-..-run__text"
    assert create_name("a/b", "lastframe", "mine") == "mine__lastframe"


@pytest.mark.parametrize("override", ["../up", "mine__text", "", "x" * 300])
def test_an_unsafe_name_is_an_error(override):
    with pytest.raises(SportsdError, match="cannot name a run"):
        create_name("a/b", override=override)


def test_the_server_comes_from_the_flag_or_the_providers_variable(monkeypatch):
    monkeypatch.setenv("MY_LAB_BASE_URL", "http://me:secret@lab.invalid/v1/?key=secret")
    monkeypatch.setenv("OTHER_BASE_URL", "http://other.invalid")
    assert get_server_urls("openai-api/my-lab/m", None) == ["http://lab.invalid/v1"]
    assert get_server_urls("openai-api/my-lab/m", "http://flag.invalid") == ["http://flag.invalid"]
    assert get_server_urls("elsewhere/m", None) == []


def test_a_text_only_provider_is_rejected_for_images():
    validate_media_support("hf/m", PromptTemplate("text"))
    with pytest.raises(SportsdError, match="--condition text"):
        validate_media_support("hf/m", PromptTemplate("lastframe"))


def test_an_empty_prompt_is_an_error(tmp_path):
    (tmp_path / "prompt.txt").write_text("\n")
    with pytest.raises(SportsdError, match="is empty"):
        PromptTemplate(prompt=tmp_path / "prompt.txt")


def test_a_subset_is_stratified_seeded_and_extends_a_smaller_one():
    sizes = {("men", "low"): 100, ("men", "high"): 20, ("women", "low"): 50, ("women", "high"): 30}
    events = [
        Event(EventId(split, f"{stratum}{index}"), stratum, {}, ())
        for (split, stratum), size in sizes.items()
        for index in range(size)
    ]
    for limit in range(1, 201, 7):
        counts = Counter((event.id.split, event.stratum) for event in select_events(events, limit=limit))
        assert counts.total() == limit
        assert all(abs(counts[group] - size * limit / 200) < 1.5 for group, size in sizes.items())
    trial = select_events(events, limit=20)
    assert trial == select_events(events[::-1], limit=60)[:20]
    assert {event.id for event in trial} != {event.id for event in select_events(events, limit=20, seed=1)}
    assert {event.id.split for event in select_events(events, splits=["women"])} == {"women"}


def test_frames_are_subsampled_evenly_and_keep_the_last():
    for frame_count in range(1, 25):
        for max_frames in range(1, 27):
            frames = subsample_frames(range(frame_count), max_frames)
            assert (len(set(frames)), frames[-1]) == (min(frame_count, max_frames), frame_count - 1)
            steps = [later - earlier for earlier, later in pairwise(frames)] or [1]
            assert 0 < min(steps) >= max(steps) - 1


def test_positions_change_the_prompt_and_its_hash_only_under_the_text_condition():
    positions = {
        "teammates": [{"action": "A", "x": 90.04, "y": 20.0}],
        "opponents": [{"x": 85.0, "y": 31.26}, {"x": 95.0, "y": 40.0}],
        "keeper": {"x": 104.0, "y": 34.0},
    }
    event = replace(EVENT, template_variables=VARIABLES | positions)
    template = PromptTemplate("text")
    listing = (
        "The visible players are at these (x, y) positions, in metres:\nTeammate A: (90.0, 20.0)\n"
        "Opponents: (85.0, 31.3), (95.0, 40.0)\nOpposing goalkeeper: (104.0, 34.0)\n\n"
    )
    before, after = template.create_request(event).text.split(listing)
    assert before + after == template.create_request(EVENT).text
    assert template.compute_hash([event]) != template.compute_hash([EVENT])
    assert PromptTemplate("full").compute_hash([event]) == PromptTemplate("full").compute_hash([EVENT])


def test_an_estimate_counts_images_and_respects_the_token_limit():
    request = PromptTemplate("text").create_request(EVENT)
    text_usage, image_usage = (
        estimate_usage([item] * 10, [], Price(2, 10), protocol="ratings", max_tokens=20)
        for item in (request, replace(request, image_paths=("a", "b")))
    )
    assert 1 < text_usage.input_tokens / 10 / len(request.text.split()) < 2
    assert image_usage.input_tokens - text_usage.input_tokens == 20 * 765
    assert text_usage.cost == pytest.approx((text_usage.input_tokens * 2 + 200 * 10) / 1e6)

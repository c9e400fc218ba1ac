"""The reward function, on a hand-written `options` table."""

import pickle
import subprocess
import sys

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sportsd
from sportsd.training import create_reward_function

# split, uid, action, action_type, regret, skill, accuracy
OPTIONS = [
    ("men", "e1", "A", "pass", 0.0, 1.0, 1.0),
    ("men", "e1", "B", "pass", 0.25, 0.25, 0.0),
    ("men", "e1", "SHOOT", "shot", 0.75, -1.25, 0.0),
    ("men", "shared", "A", "pass", 0.0, 1.0, 1.0),
    ("men", "shared", "B", "pass", 0.5, -1.0, 0.0),
    ("women", "shared", "A", "pass", 0.5, -1.0, 0.0),
    ("women", "shared", "B", "pass", 0.0, 1.0, 1.0),
    ("women", "tied", "A", "pass", 0.0, 1.0, 1.0),
    ("women", "tied", "S", "shot", 0.0, 1.0, 1.0),
]


@pytest.fixture(scope="module")
def options_db(tmp_path_factory):
    path = tmp_path_factory.mktemp("reward") / "options.duckdb"
    with duckdb.connect(path) as connection:
        connection.execute("""
            create table release as select '0.1.0' as package_version, '.' as folder, false as is_sample;
            create table events (uid text);
            create table options (
                split text, uid text, action text, action_type text, regret double, skill double, accuracy double
            )
        """)
        connection.executemany("insert into options values (?, ?, ?, ?, ?, ?, ?)", OPTIONS)
    return path


@pytest.fixture(scope="module")
def reward(options_db):
    return create_reward_function(options_db)


@pytest.mark.parametrize(
    ("metric", "expected"),
    [("skill", [1, 0.25, -1.25, -2.25]), ("accuracy", [1, 0, 0, -1]), ("regret", [0, -0.25, -0.75, -0.85])],
)
def test_each_completion_of_one_event_gets_its_own_reward(options_db, metric, expected):
    reward = create_reward_function(options_db, metric)
    assert reward(["A", "B", "SHOOT", "asdf"], ["e1"] * 4) == expected
    assert reward.__name__ == f"sportsd_{metric}"


@pytest.mark.parametrize(
    "completion",
    [
        " b.",
        "<think>ANSWER: A</think>\nANSWER: B",
        "A is covered, so I would pass to B.",
        [{"role": "assistant", "content": "B"}],
        {"role": "assistant", "content": "B"},
        [{"role": "assistant", "content": [{"type": "image"}, {"type": "text", "text": "ANSWER: B"}]}],
        [{"role": "assistant", "reasoning_content": "ANSWER: A", "content": "ANSWER: B"}],
        [
            {"role": "assistant", "content": "A"},
            {"role": "assistant", "content": "B"},
            {"role": "tool", "content": "A"},
        ],
    ],
)
def test_text_and_chat_completions_are_parsed(reward, completion):
    assert reward([completion], ["e1"]) == [0.25]


@pytest.mark.parametrize(
    "completion",
    [
        *("", "lorem ipsum", "Z", "ANSWER: C", "A or B", "ANSWER: A, B", "A\nB\nSHOOT", "<think>ANSWER: A", "\ud800"),
        *(None, 1, b"A", [], ["A"], [{"role": "user", "content": "A"}], [{"role": "assistant", "content": None}]),
        [{"role": "assistant", "tool_calls": []}],
    ],
    ids=ascii,
)
def test_invalid_completion_earns_less_than_the_worst_option(reward, completion):
    assert reward([completion], ["e1"]) == [-2.25]


def test_invalid_completion_is_penalized_where_all_options_are_equal(reward):
    assert reward(["A", "S", "shoot", "B"], ["tied"] * 4) == [1, 1, 1, 0]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.recursive(
        st.none() | st.integers() | st.text() | st.sampled_from(["assistant", "text", "A"]),
        lambda values: st.lists(values) | st.dictionaries(st.sampled_from(["role", "content", "type", "text"]), values),
        max_leaves=8,
    )
)
def test_no_completion_raises(reward, completion):
    assert reward([completion], ["e1"])[0] in (1, 0.25, -1.25, -2.25)


def test_trl_keyword_arguments_are_accepted(reward):
    extras = {"prompts": [[], []], "completion_ids": [[1], [2]], "trainer_state": None, "log_metric": print}
    assert reward(completions=["A", "A"], uid=["shared"] * 2, split=["men", "women"], **extras) == [1, -1]
    assert reward(["A", "B"], ["shared"] * 2, split="women") == [-1, 1]
    assert reward([], []) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["A"], ["e9"]), "'e9' is not in the answer key"),
        ((["asdf"], ["shared"]), "ambiguous: it is in the splits men, women"),
        ((["A"], ["e1"], ["women"]), "not in the split 'women'. It is in: men"),
        ((["A"], ["e1"], ["train"]), "no split 'train'"),
        ((["A", "B"], ["e1"]), "same length, not 2, 1"),
        (("AB", "e1"), "must be lists"),
    ],
)
def test_invalid_event_raises(reward, arguments, message):
    with pytest.raises(sportsd.SportsdError, match=message):
        reward(*arguments)


def test_unknown_metric_raises(options_db):
    with pytest.raises(sportsd.SportsdError, match="skill, accuracy, regret"):
        create_reward_function(options_db, "ev")


def test_pickle_needs_no_warehouse_and_no_heavy_import(options_db, tmp_path):
    copied_db = options_db.copy(tmp_path / "copy.duckdb")
    with sportsd.connect(copied_db) as warehouse:
        content = pickle.dumps(create_reward_function(warehouse))
    copied_db.unlink()
    script = """
import pickle, sys
reward = pickle.load(sys.stdin.buffer)
print(reward.__name__, reward(["A", "ANSWER: B", "?"], ["e1"] * 3))
print({"inspect_ai", "dbt", "torch", "trl", "pyarrow"} & set(sys.modules))
"""
    output = subprocess.run([sys.executable, "-c", script], input=content, capture_output=True, check=True).stdout
    assert output.decode().splitlines() == ["sportsd_skill [1.0, 0.25, -2.25]", "set()"]

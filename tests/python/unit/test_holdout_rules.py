"""The selection of holdout games, the entries of a cut run, and Parquet row groups."""

import pyarrow.parquet as pq
import pytest

from sportsd import SportsdError
from sportsd.training.games import select_holdout_games
from sportsd.training.holdout_runs import create_entries
from sportsd.training.parquet import write_examples

GAMES = {"men": [f"g{index}" for index in range(20)], "women": ["g0", "g1", "g2"], "friendly": ["g0"]}


def create_answer(uid, probe, status="answered", *, is_stray=False):
    return {
        "uid": uid,
        "probe": probe,
        "is_headline": probe == "q3_ev" and not is_stray,
        "is_stray": is_stray,
        "status": status,
        "shape": "object",
        "actions": ["A"],
        "by_option": [0.25],
        "first_pick": "A",
        "holds_ranks": False,
    }


@pytest.mark.parametrize(("share", "expected"), [(0.001, (1, 1)), (0.2, (4, 1)), (0.5, (10, 2)), (0.999, (19, 2))])
def test_each_split_has_games_on_both_sides(share, expected):
    selected = select_holdout_games(GAMES, share, 0)
    assert {split: len(games) for split, games in selected.items()} == {"men": expected[0], "women": expected[1]}


def test_selection_depends_on_the_seed_and_not_on_order():
    selected = select_holdout_games(GAMES, 0.2, 0)["men"]
    assert select_holdout_games({"men": GAMES["men"][::-1]}, 0.2, 0)["men"] == selected
    assert select_holdout_games(GAMES, 0.2, 1)["men"] != selected
    assert set(select_holdout_games(GAMES, 0.5, 0)["men"]) > set(selected)


@pytest.mark.parametrize("share", [-0.1, 1, 20, float("nan")])
def test_invalid_share_raises(share):
    with pytest.raises(SportsdError, match="at least 0 and less than 1"):
        select_holdout_games(GAMES, share, 0)


def test_single_game_cannot_be_held_out():
    with pytest.raises(SportsdError, match="--holdout 0"):
        select_holdout_games({"men": ["g0"]}, 0.2, 0)


def test_headline_probe_stays_present_where_the_cut_rarely_has_it():
    answers = [create_answer(uid, "q1_prob") for uid in "xyz"]
    answers += [create_answer("x", "q3_ev"), *(create_answer(uid, "q3_ev", "missing") for uid in "yz")]
    entries = create_entries(answers, first_tie_wins=False)
    assert [entry["q3_ev"] for entry in entries.values()] == [{"A": 0.25}, {}, {}]


def test_stray_probe_cannot_become_the_headline():
    answers = [create_answer("x", "q1_prob") | {"is_headline": True}, create_answer("x", "q3_ev", is_stray=True)]
    assert create_entries(answers, first_tie_wins=False) == {"x": {"q1_prob": {"A": 0.25}}}


def test_cut_with_no_valid_answer_is_written_as_unanswered():
    entries = create_entries([create_answer("x", "q3_ev", "invalid")], first_tie_wins=False)
    assert entries == {"x": {"unanswered": "unparsed"}}


def test_row_groups_are_bounded_by_image_bytes(tmp_path):
    example = {"uid": "x", "split": "men", "images": [{"bytes": bytes(2**23), "path": None}]}
    assert write_examples(tmp_path / "train.parquet", [example] * 5, [], has_images=True) == 5
    assert pq.read_metadata(tmp_path / "train.parquet").num_row_groups == 3

"""The selection of holdout games, and Parquet row groups."""

import pyarrow.parquet as pq
import pytest

from sportsd import SportsdError
from sportsd.training.games import select_holdout_games
from sportsd.training.parquet import write_examples

GAMES = {"men": [f"g{index}" for index in range(20)], "women": ["g0", "g1", "g2"], "friendly": ["g0"]}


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


def test_row_groups_are_bounded_by_image_bytes(tmp_path):
    example = {"uid": "x", "split": "men", "images": [{"bytes": bytes(2**23), "path": None}]}
    assert write_examples(tmp_path / "train.parquet", [example] * 5, [], has_images=True) == 5
    assert pq.read_metadata(tmp_path / "train.parquet").num_row_groups == 3

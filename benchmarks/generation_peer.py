"""silly-kicks' pipeline from StatsBomb's files to VAEP ratings, with its defaults and five folds by game.

python benchmarks/generation_peer.py EVENTS_FILE...
"""

import gzip
import json
import sys
import warnings
from pathlib import Path

import pandas as pd
from silly_kicks import spadl
from silly_kicks.spadl import statsbomb
from silly_kicks.vaep import VAEP

FOLD_COUNT = 5


def read_actions(path: Path) -> pd.DataFrame:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        events = json.load(file)
    table = pd.DataFrame(
        {
            "game_id": int(path.name.split(".")[0]),
            "event_id": event["id"],
            "period_id": event["period"],
            "timestamp": event["timestamp"],
            "team_id": event["team"]["id"],
            "player_id": event.get("player", {}).get("id"),
            "type_name": event["type"]["name"],
            "location": event.get("location"),
            "extra": event,
        }
        for event in events
    )
    with warnings.catch_warnings(action="ignore"):
        actions, _ = statsbomb.convert_to_actions(table, home_team_id=events[0]["team"]["id"])
    return actions


def count_differing_actions(peer_actions: list[pd.DataFrame], actions: pd.DataFrame) -> int:
    """The number of rows in which sportsd's `actions` differ in type, result, body part, time or location."""
    expected = spadl.add_names(pd.concat(peer_actions, ignore_index=True))
    both = expected.merge(
        actions, "outer", left_on=["game_id", "action_id"], right_on=["game_id", "action_index"], suffixes=("_peer", "")
    )
    is_same = (
        (both.type_name == both.action_type)
        & (both.result_name == both.result)
        & (both.bodypart_name == both.body_part)
    )
    coordinates = [(f"{name}_peer", name) for name in ("start_x", "start_y", "end_x", "end_y")]
    for peer_name, name in [("period_id", "period"), ("time_seconds", "seconds"), *coordinates]:
        is_same &= (both[peer_name].fillna(-1) - both[name].fillna(-1)).abs() < 1e-6
    return int((~is_same).sum())


def rate_actions(paths: list[Path]) -> int:
    games = [(pd.Series({"home_team_id": actions.team_id[0]}), actions) for actions in map(read_actions, paths)]
    features = [VAEP().compute_features(*game) for game in games]
    labels = [VAEP().compute_labels(*game) for game in games]
    rating_count = 0
    for fold in range(FOLD_COUNT):
        training = [index for index in range(len(games)) if index % FOLD_COUNT != fold]
        model = VAEP().fit(
            pd.concat([features[index] for index in training]),
            pd.concat([labels[index] for index in training]),
            fit_params={"verbose": False},
            random_state=0,
        )
        for index in range(fold, len(games), FOLD_COUNT):
            rating_count += len(model.rate(*games[index], features[index]))
    return rating_count


if __name__ == "__main__":
    print(rate_actions([Path(argument) for argument in sys.argv[1:]]))

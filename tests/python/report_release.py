"""A small generated release for the report's event page: names, option features, a crowd, replies and partial runs."""

import json
import random

from support import create_event, read_csv, write_csv, write_key, write_responses

from sportsd.core.reply_files import ReplyRecord, get_replies_path, serialize_replies

RISKY_UID, CROWDED_UID, RULED_OUT_UID = "g0__risky", "g0__crowded", "g0__ruled_out"
VALUE_DEFINITION = "A value is the net expected goals of the next 20 seconds."
MARKUP_REPLY = "<img src=x onerror=alert(1)></pre> **B** is\n  open.\nANSWER: B"
OFFSIDE_LINE = 90
# Each option is (success_probability, success_value, failure_value, target_x, target_y).
RISKY_OPTIONS = {
    "A": (0.11, 0.5, 0.0, 90.4, 34),
    "B": (0.95, 0.02, -0.02, 75, 20),
    "C": (1.0, 0.001, 0.0, 60, 34),
    "SHOOT": (0.02, 1.0, 0.0, 105, 34),
}


def _create_features():
    generator = random.Random(0)
    crowd = {
        letter: (0.5, 0.1 + index / 100, 0.0, 82 + generator.random(), 31 + generator.random())
        for index, letter in enumerate("ABCDEFGHIJ")
    }
    other_uids = [f"g{index % 8 + 1}__{index}" for index in range(37)]
    return {
        RISKY_UID: RISKY_OPTIONS,
        CROWDED_UID: crowd,
        RULED_OUT_UID: RISKY_OPTIONS | {"A": (0.0, 0.5, 0.0, 95, 34)},
    } | dict.fromkeys(other_uids, RISKY_OPTIONS)


def _write_key(release, features):
    def get_values(options):
        return {
            action: round(p * success + (1 - p) * failure, 8) for action, (p, success, failure, *_) in options.items()
        }

    events = [create_event(uid, get_values(features[uid]), game=uid.partition("__")[0], human="B") for uid in features]
    key = write_key(release, men=events) / "answer_key"
    names = {"game_name": "South Korea v Ghana", "team_name": "South Korea", "player_name": "Son Heung-min"}
    ground_truth = read_csv(key / "men_ground_truth.csv")
    write_csv(
        key / "men_ground_truth.csv",
        [row | (names if row["uid"] == RISKY_UID else dict.fromkeys(names, "")) for row in ground_truth],
    )
    columns = ("success_probability", "success_value", "failure_value", "target_x", "target_y")
    feature_rows = [
        {"uid": uid, "action": action, **dict(zip(columns, values, strict=True))}
        | {"offside_line": OFFSIDE_LINE if uid == RISKY_UID and action != "SHOOT" else ""}
        for uid, options in features.items()
        for action, values in options.items()
    ]
    write_csv(key / "men_option_features.csv", feature_rows)
    # The other events have option features but no positions.
    players = [
        ("actor", "", 80.5, 30.5, False),
        ("opponent", "", OFFSIDE_LINE, 30, False),
        ("keeper", "", 103, 34, True),
        *(("teammate", letter, *RISKY_OPTIONS[letter][3:], letter == "C") for letter in "ABC"),
    ]
    columns = ("role", "action", "x", "y", "is_keeper")
    write_csv(
        key / "men_positions.csv", [{"uid": RISKY_UID, **dict(zip(columns, row, strict=True))} for row in players]
    )


def _write_release(release):
    features = _create_features()
    _write_key(release, features)
    (release / "GENERATED.txt").write_text("Generated for a test.")
    (release / "generation.json").write_text(json.dumps({"value_definition": VALUE_DEFINITION}))
    uids = list(features)[:20]
    for name, actions in {"bold": "AAB", "timid": "BCC"}.items():
        path = write_responses(release, name, {uid: actions[index % 3] for index, uid in enumerate(uids)})
    replies = [ReplyRecord(uid, MARKUP_REPLY, "A looks offside.", "stop", 1234) for uid in uids]
    get_replies_path(path).write_bytes(serialize_replies(replies))
    return release


def build_explained_database(build_once):
    """Its runs `bold` and `timid` are partial, on the same 20 of 40 events. Only `timid` has replies."""
    return build_once("explained", _write_release)

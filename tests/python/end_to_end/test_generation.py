"""`sportsd generate` from files to a built warehouse, on simulated games and, where they are present, on real ones."""

import json
import math
import os
import shutil
import signal
import threading
from collections import Counter, defaultdict
from functools import partial
from statistics import fmean

import pytest
from PIL import Image, ImageColor
from support import SHARED, read_csv, run_sportsd
from synthetic_matches import MEN, WOMEN, simulate_game, write_json, write_open_data

import sportsd
from sportsd.cli.main import main
from sportsd.core.errors import SportsdError
from sportsd.core.pitch import Point
from sportsd.generation import generate_release, inputs, valuation
from sportsd.release_format import action_map
from sportsd.warehouse import get_release_info


def create_games():
    return {MEN: [*map(simulate_game, range(1, 6))], WOMEN: [simulate_game(6), simulate_game(7)]}


@pytest.fixture(scope="module", autouse=True)
def use_two_refits():
    # Each refit costs about 0.2 s, however small the games are.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(valuation, "REFIT_COUNT", 2)
        yield


@pytest.fixture(scope="module")
def open_data(tmp_path_factory):
    """Seven usable games, and one each with no 360 file, an empty list in it, no events file, and a corrupt file."""
    games = create_games()
    games[MEN] += [simulate_game(game_id, 5) for game_id in (8, 9, 10, 11)]
    directory = write_open_data(tmp_path_factory.mktemp("open_data") / "[data] o'clock", games)
    (directory / "three-sixty/8.json").unlink()
    write_json(directory / "three-sixty/9.json", [])
    (directory / "events/10.json").unlink()
    (directory / "three-sixty/11.json").write_text('[{"event_uuid": \0\0}]')
    return directory


@pytest.fixture(scope="module")
def full_release(open_data, tmp_path_factory):
    release = tmp_path_factory.mktemp("full")
    generate_release(open_data, release, min_stability=0, media=False)
    return release


@pytest.fixture(scope="module")
def media_release(open_data, tmp_path_factory):
    release = tmp_path_factory.mktemp("media") / "release"

    def check_unpublished(stage, completed, total):
        assert not release.exists()

    generate_release(open_data, release, events=30, on_progress=check_unpublished)
    return release


def read_table(release, table):
    return [row for path in sorted(release.glob(f"answer_key/*_{table}.csv")) for row in read_csv(path)]


def group_by_uid(rows):
    groups = defaultdict(dict)
    for row in rows:
        groups[row["uid"]][row["action"]] = row
    return groups


def read_files(release):
    return {path.relative_to(release): path.read_bytes() for path in release.rglob("*") if path.is_file()}


def get_target(row):
    return float(row["target_x"]), float(row["target_y"])


@pytest.mark.slow
def test_the_release_builds_with_no_warning_and_is_marked(media_release, tmp_path):
    result = run_sportsd("build", media_release, "--db", tmp_path / "generated.duckdb")
    output = result.stdout + result.stderr
    assert result.returncode == 0 and "warn" not in output.lower(), output
    assert "not comparable with SportsD" in output
    summary = json.loads((media_release / "generation.json").read_text())
    with sportsd.connect(tmp_path / "generated.duckdb") as warehouse:
        assert get_release_info(warehouse).is_generated
        assert warehouse.rows("select count(*) as n from events where has_map") == [{"n": 30}]
        assert warehouse.rows("select count(*) as n from positions where role = 'actor'") == [{"n": 30}]
        incomplete = """
            select uid from positions where is_keeper is null
            union all select uid from option_features where (offside_margin is null) <> (action = 'SHOOT')
        """
        assert warehouse.rows(incomplete) == []
        rows = warehouse.rows("select model, accuracy from leaderboard where split = 'all'")
    accuracies = {row["model"]: row["accuracy"] for row in rows}
    assert accuracies["players"] == pytest.approx(summary["quality"]["player_accuracy"], abs=1e-4)
    assert accuracies["random"] == pytest.approx(summary["quality"]["random_accuracy"], abs=1e-4)
    assert "rule_shoot_or_forward" in accuracies
    assert all(text in (media_release / "GENERATED.txt").read_text() for text in ("StatsBomb", "user agreement"))


def test_games_are_counted_and_split_by_competition(full_release):
    summary = json.loads((full_release / "generation.json").read_text())
    assert summary["game_ids"] == {
        "used": [1, 2, 3, 4, 5, 6, 7],
        "without_frames": [8, 9],
        "without_events": [10],
        "corrupt": [11],
        "excluded": [],
    }
    games = {row["game"] for row in read_csv(full_release / "answer_key/women_ground_truth.csv")}
    assert games == {"CotedAvrenna_BrixoliaNorth_6_GAME", "CotedAvrenna_BrixoliaNorth_7_GAME"}
    uids = [row["uid"] for row in read_table(full_release, "ground_truth")]
    assert len(set(uids)) == len(uids) == summary["counts"]["event_count"] > 1500
    assert not (full_release / "data").exists()
    assert list(summary["corrupt_files"]) == ["three-sixty/11.json"]
    assert summary["warnings"][0].startswith("Skipped the corrupt file three-sixty/11.json: ")
    assert summary["bad_frames"]["rotated"] > 0
    names = {(row["game_name"], row["player_name"]) for row in read_table(full_release, "ground_truth")}
    assert names == {("Côte d'Avrenna v Brixolia / North", name) for name in ("Zozo O'Hara", "Ann ../Üx", "山田 花子")}


def test_the_players_choice_is_the_simulated_receiver(full_release):
    targets = {
        uuid: target for games in create_games().values() for game in games for uuid, target in game.targets.items()
    }
    features = group_by_uid(read_table(full_release, "option_features"))
    for row in read_table(full_release, "ground_truth"):
        assert (row["human_took"] == "pass") == (row["event_uuid"] in targets)
        if row["human_letter"]:
            x, y = targets[row["event_uuid"]]
            expected = (x * 105 / 120, 68 - y * 68 / 80)
            assert get_target(features[row["uid"]][row["human_letter"]]) == pytest.approx(expected, abs=0.006)


def test_the_ev_follows_from_the_features_and_the_positions_agree(full_release):
    features = group_by_uid(read_table(full_release, "option_features"))
    for row in read_table(full_release, "options"):
        parts = features[row["uid"]][row["action"]]
        probability, success, failure = (
            float(parts[name]) for name in ("success_probability", "success_value", "failure_value")
        )
        assert 0 <= probability <= 1
        assert float(row["ev"]) == pytest.approx(probability * success + (1 - probability) * failure, abs=6e-7)
    for row in read_table(full_release, "positions"):
        position = float(row["x"]), float(row["y"])
        assert (row["is_keeper"] == "True") == (row["role"] == "keeper" or position == (0.88, 34))
        if row["role"] == "teammate":
            assert position == get_target(features[row["uid"]][row["action"]])
        elif row["role"] == "actor":
            assert ("SHOOT" in features[row["uid"]]) == (math.dist(position, (105, 34)) <= 35)


def test_the_rule_shoots_or_passes_onside_and_an_offside_pass_has_its_fitted_probability(full_release):
    picks = {}
    for path in full_release.glob("responses/*/responses_rule_shoot_or_forward.json"):
        picks |= json.loads(path.read_text())
    features = group_by_uid(read_table(full_release, "option_features"))
    scenes = defaultdict(lambda: defaultdict(list))
    for row in read_table(full_release, "positions"):
        scenes[row["uid"]][row["role"]].append((float(row["x"]), float(row["y"]), row["action"]))
    offside_probabilities = []
    for uid, scene in scenes.items():
        [ball] = scene["actor"]
        line = max(ball[0], 52.5, *(x for x, _, _ in scene["opponent"]))
        offside = [letter for x, _, letter in scene["teammate"] if x > line]
        assert float(features[uid]["A"]["offside_line"]) == line
        offside_probabilities += [float(features[uid][letter]["success_probability"]) for letter in offside]
        nearest = min(scene["teammate"], key=lambda player: (player[2] in offside, math.dist(player[:2], (105, 34))))
        assert picks[uid] == ("SHOOT" if math.dist(ball[:2], (105, 34)) <= 25 else nearest[2])
    # The simulation has no offside rule, so such passes usually succeed.
    assert len(offside_probabilities) > 20 and fmean(offside_probabilities) > 0.5


def test_letters_say_nothing_of_value_or_position(full_release):
    options, features = (group_by_uid(read_table(full_release, name)) for name in ("options", "option_features"))
    events = [uid for uid in options if {"A", "B"} <= options[uid].keys()]
    for table, column in ((options, "ev"), (features, "target_x"), (features, "target_y")):
        share = fmean(float(table[uid]["A"][column]) > float(table[uid]["B"][column]) for uid in events)
        assert share == pytest.approx(0.5, abs=0.05)


def test_a_sample_is_even_over_the_strata_and_stable(media_release, full_release):
    rows = read_table(media_release, "ground_truth")
    assert Counter(row["stratum"] for row in rows) == {"low_vaep": 10, "medium_vaep": 10, "high_vaep": 10}
    stable_uids = {row["uid"] for row in read_table(full_release, "stability") if row["stability"] == "1.0"}
    assert {row["uid"] for row in rows} < stable_uids
    assert len(stable_uids) < len(read_table(full_release, "stability"))


def test_the_media_match_the_manifest_and_the_positions(media_release):
    manifest = {row["uid"]: row for row in read_csv(media_release / "manifest.csv")}
    assert max(row["n_frames"] for row in manifest.values()) == "4"
    for row in read_table(media_release, "ground_truth"):
        map_path = media_release / manifest[row["uid"]]["map_path"]
        frames = {path.read_bytes() for path in map_path.parent.glob("frames/*.jpg")}
        assert len(frames) == int(manifest[row["uid"]]["n_frames"])
        x, y = action_map.project_overhead(Point(float(row["actor_x"]), float(row["actor_y"])))
        with Image.open(map_path) as image:
            assert image.getpixel((round(x) + 5, round(y))) == ImageColor.getrgb(action_map.ACTOR_COLOUR)


@pytest.mark.slow
def test_gzipped_input_with_duplicated_events_gives_the_same_files(media_release, tmp_path):
    games = create_games()
    for game in games[MEN]:
        game.events += game.events[::2]
        game.frames += game.frames[::3]
    generate_release(write_open_data(tmp_path / "data", games, compress=True), tmp_path / "release", events=30)
    expected, actual = read_files(media_release), read_files(tmp_path / "release")
    assert expected.keys() == actual.keys()
    # The summary differs because this input has none of the unusable games.
    assert [path.name for path in expected if expected[path] != actual[path]] == ["generation.json"]


@pytest.mark.slow
def test_a_games_own_outcomes_do_not_change_its_values(full_release, tmp_path):
    games = create_games()
    for event in games[MEN][0].events:
        event.get("pass", {}).pop("outcome", None)
        event.get("shot", {})["statsbomb_xg"] = 0.9
    generate_release(write_open_data(tmp_path / "data", games), tmp_path / "release", min_stability=0, media=False)
    before, after = (read_table(release, "option_features") for release in (full_release, tmp_path / "release"))
    changed_games = {old["uid"].split("__")[0] for old, new in zip(before, after, strict=True) if old != new}
    assert "CotedAvrenna_BrixoliaNorth_1_GAME" not in changed_games and len(changed_games) >= 5


def test_the_command_excludes_a_releases_games_and_prints_the_quality(open_data, full_release, tmp_path, capsys):
    (tmp_path / "used/answer_key").mkdir(parents=True)
    shutil.copy(full_release / "answer_key/women_ground_truth.csv", tmp_path / "used/answer_key")
    options = ["--exclude-release", tmp_path / "used", "--no-media", "--seed", 1, "--events", 10**6]
    assert main(["generate", *map(str, [open_data, tmp_path / "release", *options])]) == 0
    output = capsys.readouterr()
    assert "Games: 5 used; skipped 2 without frames, 1 without events, 1 corrupt, 2 excluded" in output.out
    assert "2 matched by event uuid" in output.out and "three-sixty/11.json" in output.err
    assert all(
        text in output.out for text in ("not comparable", "StatsBomb", "AUC", "into the box", "realised", "Stability")
    )
    assert "1000000 events were requested" in output.err
    assert not (tmp_path / "release/answer_key/women_options.csv").exists()
    old, new = (
        group_by_uid(read_table(release, "option_features")) for release in (full_release, tmp_path / "release")
    )
    # Another seed and other games change the values, and no letter.
    assert any(old[uid] != new[uid] for uid in new)
    assert all(get_target(row) == get_target(old[uid][action]) for uid in new for action, row in new[uid].items())


def test_too_few_games_or_outcomes_is_an_error(open_data, tmp_path):
    with pytest.raises(SportsdError, match=r"Too few games.*2 of 2 can be used"):
        generate_release(open_data, tmp_path / "release", competitions=["Women's Test Cup"])
    short_games = write_open_data(tmp_path / "data", {MEN: [simulate_game(game_id, 12) for game_id in range(5)]})
    with pytest.raises(SportsdError, match=r"Too few games.*20 are needed"):
        generate_release(short_games, tmp_path / "release")
    assert list(tmp_path.iterdir()) == [short_games]


def test_an_interrupt_leaves_nothing_and_a_directory_in_use_is_rejected(open_data, tmp_path):
    def interrupt(stage, completed, total):
        assert list(tmp_path.rglob("*.parquet"))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        generate_release(open_data, tmp_path / "release", media=False, on_progress=interrupt)
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(SportsdError, match="not an empty directory"):
        generate_release(open_data, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_during_a_query_is_an_interrupt(open_data, tmp_path, monkeypatch, capsys, request, signal_number):
    # Under nohup, SIGHUP starts out ignored.
    request.addfinalizer(partial(signal.signal, signal_number, signal.signal(signal_number, signal.SIG_DFL)))

    def run_slow_query(connection, *arguments):
        threading.Timer(0.1, os.kill, (os.getpid(), signal_number)).start()
        connection.execute("select count(md5(range::varchar)) from range(1000000000)")

    monkeypatch.setattr(inputs, "read_catalog", run_slow_query)
    assert main(["generate", str(open_data), str(tmp_path / "release")]) == 130
    assert "interrupted" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
@pytest.mark.skipif(not (SHARED / "statsbomb").is_dir(), reason="needs StatsBomb's data")
def test_real_games_reach_the_quality_targets(tmp_path):
    result = run_sportsd("generate", SHARED / "statsbomb", tmp_path, "--no-media", "--events", 3000)
    assert result.returncode == 0 and "Warning" not in result.stderr, result.stderr
    quality = json.loads((tmp_path / "generation.json").read_text())["quality"]
    assert quality["pass_auc"] >= 0.90 and quality["xg_auc"] >= 0.80 and quality["fresh_stability"] >= 0.95
    assert quality["pass_calibration_error"] < 0.02
    assert json.loads((tmp_path / "generation.json").read_text())["bad_frames"]["keeper_at_wrong_end"] > 40
    assert quality["player_accuracy"] > 1.5 * quality["random_accuracy"]
    shares = defaultdict(list)
    for row in read_table(tmp_path, "ground_truth"):
        distance = math.dist((float(row["actor_x"]), float(row["actor_y"])), (105, 34))
        shares["near" if distance < 16 else "far" if 30 < distance < 35 else "other"].append(
            row["astar_type"] == "shot"
        )
    assert fmean(shares["near"]) > 0.7 and fmean(shares["far"]) < 0.2

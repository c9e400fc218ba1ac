"""The sample generator, checked from its files alone with the standard library."""

import argparse
import json
from collections import Counter, defaultdict
from statistics import fmean

import pytest
from PIL import Image, ImageColor
from support import SAMPLE, read_csv

from sportsd.cli.commands import sample as command
from sportsd.core.errors import SportsdError
from sportsd.core.pitch import Point
from sportsd.release_format.action_map import ACTOR_COLOUR, project_overhead
from sportsd.sample import write_sample

SPLITS = ("men", "women")


def read_files(directory):
    return {str(path.relative_to(directory)): path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def read_key(directory, split):
    options = defaultdict(list)
    for row in read_csv(directory / "answer_key" / f"{split}_options.csv"):
        options[row["uid"]].append(row)
    return read_csv(directory / "answer_key" / f"{split}_ground_truth.csv"), options


def read_run(name, split):
    return json.loads((SAMPLE / "responses" / split / f"responses_{name}.json").read_bytes())


def test_defaults_reproduce_the_committed_sample(tmp_path):
    write_sample(tmp_path)
    assert read_files(tmp_path) == read_files(SAMPLE)
    assert sum(map(len, read_files(SAMPLE).values())) < 2_000_000
    assert "not the SportsD release" in (SAMPLE / "SYNTHETIC.txt").read_text()


@pytest.mark.parametrize(
    ("seed", "games", "events"), [(0, 30, 150), (1, 1, 400), (2, 300, 310), (3, 30, 7), (-4, 1, 1)]
)
def test_the_answer_key_keeps_every_invariant(tmp_path, seed, games, events):
    write_sample(tmp_path, seed=seed, games=games, events=events, runs=0)
    manifest = read_csv(tmp_path / "manifest.csv")
    for split in SPLITS:
        truth, options = read_key(tmp_path, split)
        assert len(truth) == len(options) == events
        assert len({row["game"] for row in truth}) == min(games, events)
        assert [row["uid"] for row in manifest if row["split"] == split] == [row["uid"] for row in truth]
        for row in truth:
            check_event(row, options[row["uid"]])


def check_event(row, options):
    ev = {option["action"]: float(option["ev"]) for option in options}
    ranked = sorted(ev.values(), reverse=True)
    (best,) = (option for option in options if option["is_a_star"] == "True")
    v_optimal, v_human, delta = (float(row[column]) for column in ("V_optimal", "V_human", "Delta"))
    assert len(ev) == len(options)
    assert row["uid"] == f"{row['game']}__{row['stem']}"
    assert {(option["game"], option["stratum"]) for option in options} == {(row["game"], row["stratum"])}
    assert (row["astar_type"], row["astar_letter"] or "SHOOT") == (best["type"], best["action"])
    assert float(best["ev"]) == ranked[0]
    assert delta == pytest.approx(v_optimal - v_human)
    assert delta == pytest.approx(ranked[0] - ev[row["human_letter"] or "SHOOT"])
    assert delta == 0 or v_optimal == ranked[0]
    assert row["stratum"] == ("low_vaep", "medium_vaep", "high_vaep")[(delta > 0.005) + (delta > 0.03)]
    assert int(row["n_pass_options"]) == sum(option["type"] == "pass" for option in options)
    assert 0 <= float(row["actor_x"]) <= 105 and 0 <= float(row["actor_y"]) <= 68
    if len(ranked) == 1:
        assert row["margin"] == ""
    else:
        assert float(row["margin"]) == pytest.approx(ranked[0] - ranked[1])


@pytest.mark.parametrize("split", SPLITS)
def test_the_sample_has_the_edge_cases_of_a_real_release(split):
    truth, options = read_key(SAMPLE, split)
    assert any(row["margin"] == "" for row in truth)
    assert any(row["margin"] == "0.0" for row in truth)
    assert any(not row["uid"].isascii() for row in truth)
    assert any(float(row["V_optimal"]) != max(float(o["ev"]) for o in options[row["uid"]]) for row in truth)
    assert 0.95 < len(read_run("toy_sharp__text", split)) / len(truth) < 1
    ratings = [list(entry["q3_ev"].values()) for entry in read_run("toy_sharp", split).values()]
    assert any(rating.count(max(rating)) > 1 for rating in ratings)


@pytest.mark.parametrize("split", SPLITS)
def test_option_features_give_each_ev_and_target_the_teammate(split):
    _, options = read_key(SAMPLE, split)
    evs = {(uid, row["action"]): float(row["ev"]) for uid, rows in options.items() for row in rows}
    positions = read_csv(SAMPLE / "answer_key" / f"{split}_positions.csv")
    teammates = {(row["uid"], row["action"]): (row["x"], row["y"]) for row in positions if row["role"] == "teammate"}
    features = read_csv(SAMPLE / "answer_key" / f"{split}_option_features.csv")
    assert [(row["uid"], row["action"]) for row in features] == list(evs)
    for row in features:
        key, probability = (row["uid"], row["action"]), float(row["success_probability"])
        ev = probability * float(row["success_value"]) + (1 - probability) * float(row["failure_value"])
        assert ev == pytest.approx(evs[key], abs=1e-4)
        assert (row["target_x"], row["target_y"]) == teammates.get(key, ("105", "34.0"))


def test_runs_csv_lists_each_response_file_of_the_experiments():
    rows = read_csv(SAMPLE / "experiments" / "runs.csv")
    for split in SPLITS:
        file_names = {path.name for path in (SAMPLE / "experiments" / split).iterdir()}
        assert file_names == {f"responses_{row['contestant']}.json" for row in rows}
    repeat_counts = Counter(row["checkpoint_step"] for row in rows if row["experiment"] == "toy_rl")
    assert repeat_counts == {"100": 3, "200": 3, "400": 3, "800": 3}


def test_one_game_code_is_in_both_splits():
    men, women = ({row["game"] for row in read_key(SAMPLE, split)[0]} for split in SPLITS)
    assert len(men & women) == 1


@pytest.mark.parametrize("split", SPLITS)
def test_each_toy_model_has_its_bias(split):
    truth, options = read_key(SAMPLE, split)
    players = {row["uid"]: row["human_letter"] or "SHOOT" for row in truth}

    def read_picks(name):
        return {uid: next(iter(entry["q3_ev"])) for uid, entry in read_run(name, split).items()}

    def get_mean_regret(chosen):
        evs = {uid: {row["action"]: float(row["ev"]) for row in options[uid]} for uid in chosen}
        return fmean(max(evs[uid].values()) - evs[uid][action] for uid, action in chosen.items())

    assert (
        get_mean_regret(read_picks("toy_sharp"))
        < 0.6 * get_mean_regret(players)
        < get_mean_regret(read_picks("toy_sharp__text"))
    )
    assert get_mean_regret(read_picks("toy_steady")) == pytest.approx(get_mean_regret(players), rel=0.35)
    assert Counter(read_picks("toy_shooter").values())["SHOOT"] > 2 * Counter(players.values())["SHOOT"]
    assert Counter(read_picks("toy_picks_a").values())["A"] > 2 * Counter(players.values())["A"]
    assert fmean(action == players[uid] for uid, action in read_picks("toy_mimic").items()) > 0.8
    for entry in read_run("toy_steady", split).values():
        assert sum(entry["q1_prob"].values()) == pytest.approx(1, abs=0.04)
    for entry in read_run("toy_sharp", split).values():
        for action, ev in entry["q3_ev"].items():
            assert entry["q1_prob"][action] * entry["q2_value"][action] == pytest.approx(ev, abs=0.02)


def test_more_runs_change_no_file_and_another_seed_changes_all(tmp_path):
    write_sample(tmp_path / "few", events=20, runs=9)
    write_sample(tmp_path / "many", events=20, runs=20)
    write_sample(tmp_path / "other", events=20, runs=9, seed=1)
    few, many, other = (read_files(tmp_path / name) for name in ("few", "many", "other"))
    assert few.items() < many.items()
    assert len({content for name, content in many.items() if name.startswith("responses")}) == 40
    assert sorted(name for name in few if few[name] == other[name]) == ["SYNTHETIC.txt", "experiments/runs.csv"]


def test_a_non_empty_directory_is_not_modified(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(SportsdError, match="not empty"):
        write_sample(tmp_path)
    with pytest.raises(SportsdError, match="Cannot write"):
        write_sample(tmp_path / "notes.txt")
    assert read_files(tmp_path) == {"notes.txt": b"mine"}


@pytest.mark.parametrize("counts", [{"games": 0}, {"events": 0}, {"runs": -1}, {"games": 1, "events": 10**6}])
def test_impossible_counts_are_rejected(tmp_path, counts):
    with pytest.raises(SportsdError, match="at least"):
        write_sample(tmp_path / "new", **counts)
    assert not (tmp_path / "new").exists()


def test_the_command_draws_the_media_that_the_manifest_lists(tmp_path):
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    assert command.run(parser.parse_args([str(tmp_path), "--events", "4", "--runs", "1", "--media"])) == 0
    truth = {(split, row["uid"]): row for split in SPLITS for row in read_key(tmp_path, split)[0]}
    manifest = read_csv(tmp_path / "manifest.csv")
    assert len(manifest) == 8
    for row in manifest:
        frames = (tmp_path / row["map_path"]).parent.glob("frames/*.jpg")
        assert len({frame.read_bytes() for frame in frames}) == int(row["n_frames"])
        event = truth[row["split"], row["uid"]]
        with Image.open(tmp_path / row["map_path"]) as image:
            x, y = project_overhead(Point(float(event["actor_x"]), float(event["actor_y"])))
            assert image.getpixel((round(x) + 5, round(y))) == ImageColor.getrgb(ACTOR_COLOUR)

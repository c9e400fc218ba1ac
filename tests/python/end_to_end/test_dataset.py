"""`export_dataset` on a release with irregular files and non-default settings, and its holdout, rebuilt."""

import io
import json
import random
import shlex

import pyarrow.parquet as pq
import pytest
from PIL import Image
from support import create_event, create_key_rows, read_csv, write_csv, write_responses

import sportsd
from sportsd.cli.main import main
from sportsd.prompts.events import load_events
from sportsd.prompts.requests import PromptTemplate
from sportsd.training import create_reward_function, examples, export_dataset
from sportsd.training.games import select_holdout_games

pytestmark = pytest.mark.slow

SPLITS = ("men", "women")
GAMES = [f"g{index}" for index in range(5)]
HOLDOUT_GAMES = select_holdout_games(dict.fromkeys(SPLITS, GAMES), 0.2, 0)
ACTIONS = ("A", "B", "C", "SHOOT")
SETTINGS = {
    "aliases": {"S": "shoot", "left": "A", "hold": None},
    "ties": "first",
    "rank_order": "low",
    "probe_path": "$.ranking",
    "exclude": ["excluded"],
}


def write_split(release, split, generator):
    """Return the uids. The attack is towards x = 0 on StatsBomb's grid, which only the training games show."""
    events = []
    for game in GAMES:
        for index in range(6):
            values = {action: 0.5 if index == 5 else generator.randrange(4) / 8 for action in ACTIONS}
            has_shot = index == 0 and game not in HOLDOUT_GAMES[split]
            events.append(create_event(f"{game}__e{index}", values, game=game, human="SHOOT" if has_shot else "A"))
    options, truth = create_key_rows(events)
    for index, row in enumerate(truth):
        is_shot = row["human_took"] == "shot"
        row |= {"actor_x": 10 if is_shot else 15 * (index % 6), "actor_y": 75 if is_shot else 20, "note": 'a, "b"'}
        row["human_letter"] = "left" if index % 6 == 1 else row["human_letter"]
    uids = [row["uid"] for row in truth]
    key = release / "answer_key"
    write_csv(key / f"{split}_ground_truth.csv", truth)
    path = write_csv(key / f"{split}_options.csv", options)
    path.write_text("Title\n" + path.read_text().replace(",", ";").replace(".", ","))
    write_csv(key / f"{split}_stability.csv", [{"uid": uid, "stability": 1} for uid in uids])
    features = [{"uid": uid, "action": "A", "success_probability": generator.random()} for uid in uids]
    write_csv(key / f"{split}_option_features.csv", features)
    positions = [
        {"uid": uid, "role": role, "action": action, "x": generator.randrange(105), "y": 30}
        for uid in uids
        for role, action in (("teammate", "A"), ("opponent", ""))
    ]
    write_csv(key / f"{split}_positions.csv", positions)
    for uid in uids:
        (release / "data" / split / uid / "frames").mkdir(parents=True)
        for name in ("anon_map.png", "frames/1.jpg", "frames/2.jpg", "frames/10.jpg"):
            Image.new("RGB", (2, 2), generator.randrange(2**24)).save(release / "data" / split / uid / name)
    return uids


def write_runs(release, split, uids, generator):
    def create_ratings(labels=("C", "left", "S", "B", "hold")):
        return {label: generator.choice([0.1, 0.2, None]) for label in labels}

    holdout_uids = [uid for uid in uids if uid.partition("__")[0] in HOLDOUT_GAMES[split]]
    rated = {uid: {"q3_ev": {"ranking": create_ratings()}, "q1_prob": create_ratings()} for uid in uids}
    del rated[holdout_uids[0]], rated[holdout_uids[1]]["q1_prob"]
    rated |= {holdout_uids[2]: {"unanswered": "refused"}, holdout_uids[3]: {"q3_ev": {"Z": 1}, "q1_prob": {"A": 0.5}}}
    write_responses(release, "rated", rated, split)
    ranks = {uid: {"q3_ev": dict(zip(ACTIONS, generator.sample([1, 1, 3, 4], 4), strict=True))} for uid in uids}
    write_responses(release, "ranks__text", ranks, split)
    # In the holdout alone, q3_ev would be the headline of the first run and would not be that of the second.
    for name, rated_uids in (("promoted", holdout_uids), ("demoted", set(uids) - set(holdout_uids[1:]))):
        entries = {uid: {"q1_prob": {"A": 0.5}} | ({"q3_ev": {"B": 0.5}} if uid in rated_uids else {}) for uid in uids}
        write_responses(release, name, entries, split)
    write_responses(release, "unusable", dict.fromkeys(uids, "A") | dict.fromkeys(holdout_uids, "hold"), split)
    write_responses(release, "excluded", dict.fromkeys(uids, "A"), split)
    write_responses(release, "partial", dict.fromkeys(holdout_uids[:2] + uids[::7], "B"), split)
    write_responses(release, "training_only", {uid: "B" for uid in uids if uid not in holdout_uids}, split)

    directory = release.parent / "runs" / split
    picks = [{"uid": uid, "answer": generator.choice(["left", "b", "S", "hold"])} for uid in uids]
    write_csv(directory / "responses_picks.csv", picks)
    records = [json.dumps({"uid": uid, "q3_ev": generator.sample(ACTIONS, 3)}) for uid in uids]
    (directory / "responses_lines.jsonl").write_text("\n".join(records))
    replies = [json.dumps({"uid": uid, "text": "C", "reasoning": uid, "output_tokens": 3}) for uid in uids]
    (directory / "replies_lines.jsonl").write_text("\n".join(replies))
    (directory / "run_lines.json").write_text(json.dumps({"experiment": "sweep", "repeat_index": 2, "cost": 1.5}))


def write_release(release):
    generator = random.Random(0)
    manifest = []
    for split in SPLITS:
        uids = write_split(release, split, generator)
        write_runs(release, split, uids, generator)
        manifest += [{"uid": uid, "split": split, "map": f"data/{split}/{uid}/anon_map.png"} for uid in uids]
    write_csv(release / "manifest.csv", manifest)
    (release / "GENERATED.txt").write_text("Generated for a test.\n")
    attributes = [{"contestant": name, "checkpoint_step": "1.5k", "size": "7B"} for name in ("picks", "training_only")]
    write_csv(release.parent / "runs" / "runs.csv", attributes)
    return release


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    directory = tmp_path_factory.mktemp("source")
    release = write_release(directory / "release")
    with sportsd.build(
        release, db=directory / "source.duckdb", responses=[directory / "runs"], settings=SETTINGS
    ) as db:
        yield db


@pytest.fixture(scope="module")
def dataset_directory(source, tmp_path_factory):
    directory = tmp_path_factory.mktemp("dataset")
    export_dataset(source, directory)
    return directory


@pytest.fixture(scope="module")
def holdout(dataset_directory, tmp_path_factory):
    """Built with default settings."""
    with sportsd.build(dataset_directory / "holdout", db=tmp_path_factory.mktemp("holdout") / "holdout.duckdb") as db:
        yield db


def read_examples(directory, names=("train", "test")):
    return [row for name in names for row in pq.read_table(directory / f"{name}.parquet").to_pylist()]


def assert_rows_match(source, holdout, relation):
    """`relation` in the holdout must equal its rows for the holdout games in the source."""
    expected = [
        row
        for row in source.rows(f"{relation} order by all")
        if row["uid"].partition("__")[0] in HOLDOUT_GAMES[row["split"]]
    ]
    assert expected
    assert holdout.rows(f"{relation} order by all") == expected


@pytest.mark.parametrize(
    "relation",
    [
        "from scores where model not in ('promoted', 'demoted')",
        "select split, uid, contestant, probe, answer, regret from scores where is_headline",
        "from options",
        "from option_features",
        "from positions",
        "from events",
        "from replies",
        "select * from ratings where model in ('lines', 'picks')",
    ],
)
def test_holdout_matches_the_source(source, holdout, relation):
    assert_rows_match(source, holdout, relation)


def test_holdout_keeps_each_stimulus_hash(source, holdout):
    assert_rows_match(source, holdout, "select split, uid, stimulus_hash from events where len(stimulus_hash) = 16")


def test_holdout_states_the_normalised_positions(source, dataset_directory):
    rows = read_csv(dataset_directory / "holdout/answer_key/men_ground_truth.csv")
    assert [float(row["pitch_x"]) for row in rows] == [105 - 15 * index * 105 / 120 for index in range(6)]


def test_holdout_keeps_metadata_and_provenance(source, holdout, dataset_directory):
    query = "from runs where model <> 'training_only' order by contestant"
    assert holdout.rows(query) == source.rows(query)
    query = (
        "select experiment, repeat_index, checkpoint_step from runs where model in ('lines', 'picks') order by model"
    )
    assert holdout.fetch(query)[1] == [("sweep", 2, None), ("picks", None, 1500)]
    assert holdout.rows("select is_generated from release") == [{"is_generated": True}]
    assert holdout.rows("select distinct contestant from response_problems where problem = 'refused'")
    release = dataset_directory / "holdout"
    assert (release / "GENERATED.txt").read_text() == "Generated for a test.\n"
    assert len(read_csv(release / "answer_key/men_stability.csv")) == 6
    assert len(read_csv(release / "manifest.csv")) == 12
    assert {"V_optimal", "Delta", "note"} < set(read_csv(release / "answer_key/men_ground_truth.csv")[0])


def test_no_game_is_on_both_sides(source, holdout, dataset_directory):
    train, test = (
        {(row["split"], row["uid"]) for row in read_examples(dataset_directory, [name])} for name in ("train", "test")
    )
    assert test == set(holdout.fetch("select split, uid from events")[1])
    assert train == set(source.fetch("select split, uid from events")[1]) - test
    train_games, test_games = ({(split, uid.partition("__")[0]) for split, uid in side} for side in (train, test))
    assert not train_games & test_games
    assert sorted(split for split, _ in test_games) == ["men", "women"]
    assert {(path.parent.name, path.name) for path in dataset_directory.glob("holdout/data/*/*")} == test


@pytest.mark.parametrize(
    ("condition", "max_frames", "image_count"),
    [("full", None, 4), ("full", 2, 3), ("lastframe", None, 2), ("text", None, 0)],
)
def test_prompts_are_those_of_run(source, tmp_path, monkeypatch, condition, max_frames, image_count):
    monkeypatch.setattr(examples, "_EVENTS_PER_BATCH", 25)
    export_dataset(source, tmp_path, condition=condition, max_frames=max_frames, holdout=0)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["README.md", "train.parquet"]
    requests = map(
        PromptTemplate(condition, protocol="choice", max_frames=max_frames).create_request, load_events(source)
    )
    for row, request in zip(read_examples(tmp_path, ["train"]), requests, strict=True):
        assert (row.pop("split"), row.pop("uid")) == request.event.id
        assert len(request.image_paths) == image_count
        images = [{"bytes": path.read_bytes(), "path": None} for path in request.image_paths]
        assert row == {"prompt": [{"role": "user", "content": request.text}]} | ({"images": images} if images else {})
        assert "__e" not in request.text


def test_parquet_declares_its_images(dataset_directory):
    features = json.loads(pq.read_schema(dataset_directory / "test.parquet").metadata[b"huggingface"])["info"][
        "features"
    ]
    assert list(features) == ["prompt", "images", "uid", "split"]
    assert features["images"] == [{"_type": "Image"}]
    images = read_examples(dataset_directory)[0]["images"]
    assert [Image.open(io.BytesIO(image["bytes"])).format for image in images] == ["JPEG"] * 3 + ["PNG"]


def test_sft_completions_are_optimal_and_ties_are_drawn(source, tmp_path):
    export_dataset(source, tmp_path, format="sft", condition="text")
    rows = read_examples(tmp_path)
    columns = ([row[name] for row in rows] for name in ("completion", "uid", "split"))
    assert create_reward_function(source, "regret")(*columns) == [0] * 60
    assert len({row["completion"][0]["content"] for row in rows if row["uid"].endswith("e5")}) > 1


def test_dpo_prefers_the_better_option(source, tmp_path):
    summary = export_dataset(source, tmp_path, format="dpo", condition="text")
    values = {
        row[:3]: row[3] for row in source.fetch("select split, uid, 'ANSWER: ' || action, regret from options")[1]
    }
    rows = read_examples(tmp_path)
    assert {(row["split"], row["uid"]) for row in rows} == {key[:2] for key, regret in values.items() if regret}
    for row in rows:
        chosen, rejected = (
            values[row["split"], row["uid"], row[name][0]["content"]] for name in ("chosen", "rejected")
        )
        assert chosen == 0 < rejected
    assert summary.warnings == [f"Skipped {60 - len(rows)} events whose options all have the same value."]


def test_command_is_reproducible_and_prints_the_settings(source, dataset_directory, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["dataset", "my data", "--db", str(source.path)]) == 0
    output = capsys.readouterr()
    assert "GENERATED RELEASE" in output.err
    assert shlex.split(output.out.splitlines()[-1]) == [
        *("sportsd", "build", "my data/holdout", "--db", "my data/holdout.duckdb"),
        *("--probe=q3_ev", "--ties=first", "--probe-path=$.ranking", "--rank-order=low"),
        *("--alias=S=shoot", "--alias=hold=", "--alias=left=A"),
    ]
    for path in dataset_directory.rglob("*.*"):
        assert (tmp_path / "my data" / path.relative_to(dataset_directory)).read_bytes() == path.read_bytes()

"""One build of the sample on a subset, with replies, a recorded condition and Git LFS pointers added."""

import json
import shutil

import pytest
from pytest import approx
from support import SAMPLE, read_csv

import sportsd

KEY_UIDS = {
    split: [row["uid"] for row in read_csv(SAMPLE / "answer_key" / f"{split}_ground_truth.csv")]
    for split in ("men", "women")
}
LISTED_UIDS = KEY_UIDS["men"][::2] + KEY_UIDS["women"][::3]
EXCLUDED_UID = KEY_UIDS["men"][1]
WHERE = "n_options > 5 or split = 'men'"
REPLY = {"text": 'It\'s "A".\n<b>é</b>', "reasoning": "Open.", "stop_reason": "stop", "output_tokens": 12}


def write_release(release):
    shutil.copytree(SAMPLE, release)
    men = release / "responses" / "men"
    replies = [json.dumps({"uid": uid, **REPLY}) for uid in (LISTED_UIDS[0], EXCLUDED_UID, "unknown")]
    (men / "replies_toy_sharp.jsonl").write_text("\n".join(replies))
    (men / "replies_toy_steady.jsonl").write_text(replies[0][:-5])

    entries = json.loads((men / "responses_toy_mimic.json").read_text())
    entries[LISTED_UIDS[1]]["reasoning"] = "In the response file."
    entries[EXCLUDED_UID] = {"q3_ev": {"Z": "high"}}
    (men / "responses_toy_mimic.json").write_text(json.dumps(entries))

    for path in [*release.glob("responses/*/responses_toy_steady__text.json")]:
        path.rename(path.with_name("responses_toy_steady__blur.json"))
        path.with_name("run_toy_steady__blur.json").write_text('{"condition": "blur"}')

    for uid, content in zip(LISTED_UIDS, [b"\x89PNG", *[b"version https://git-lfs.github.com/spec/v1\n"] * 2]):  # noqa: B905
        (release / "data" / "men" / uid).mkdir(parents=True)
        (release / "data" / "men" / uid / "anon_map.png").write_bytes(content)
    return release


@pytest.fixture(scope="module")
def db(build_once, tmp_path_factory):
    subset = tmp_path_factory.mktemp("subset") / "listed.txt"
    subset.write_text("\n".join(LISTED_UIDS), encoding="utf-8")
    return build_once("subset", write_release, subset=str(subset), where=WHERE)


@pytest.fixture
def warehouse(db):
    with sportsd.connect(db) as opened:
        yield opened


def test_the_leaderboard_equals_rank_subset_on_the_full_warehouse(warehouse, sample):
    columns = "split, rank, rank_best, rank_worst, n_events, n_games, coverage, regret, regret_se, skill, accuracy"
    expected = sample.rows(
        f"""
        with chosen as (from events where list_contains(?, uid) and ({WHERE}))
        select replace(contestant, 'steady__text', 'steady__blur') as contestant, {columns}
        from rank_subset('chosen') where kind <> 'baseline' order by all
        """,
        [LISTED_UIDS],
    )
    assert len(expected) == 27
    actual = warehouse.rows(f"select contestant, {columns} from leaderboard where kind <> 'baseline' order by all")
    assert actual == [approx(row) for row in expected]


def test_the_release_states_its_subset(warehouse, sample):
    _, events = sample.fetch(f"select uid from events where list_contains(?, uid) and ({WHERE})", [LISTED_UIDS])
    assert len(events) < len(LISTED_UIDS)
    assert sorted(warehouse.fetch("select uid from events")[1]) == sorted(events)
    [release] = warehouse.rows("from release")
    assert (release["n_events"], release["n_release_events"]) == (len(events), 300)
    assert f"SUBSET of {len(events)} of 300 events: those in listed.txt and where {WHERE}" in release["notice"]


def test_entries_outside_the_subset_are_not_problems(warehouse, db):
    assert warehouse.rows("from response_problems anti join events using (split, uid)") == []
    score = warehouse.score(db.parent / "release" / "responses" / "men" / "responses_toy_mimic.json")
    [row] = warehouse.rows("from leaderboard where contestant = 'toy_mimic' and split = 'men'")
    assert (score.n_events, score.coverage, score.rank, score.problems) == (75, 1, row["rank"], {})
    assert score.regret == approx(row["regret"])


def test_a_later_build_remembers_the_subset_and_repeats_the_warnings(db):
    messages = []
    with sportsd.build(db=db, on_message=messages.append) as warehouse:
        assert warehouse.rows("from release")[0]["subset"] == f"in listed.txt and where {WHERE}"
    output = "\n".join(messages)
    assert output.count("WARNING") == 2, output
    assert "assert_media_are_not_lfs_pointers" in output and "is one of 2 pointers" in output
    assert "assert_replies_are_readable" in output and "replies_toy_steady.jsonl: is not valid JSON" in output


def test_an_lfs_pointer_is_not_a_map(warehouse):
    assert warehouse.fetch("select uid from events where has_map")[1] == [(LISTED_UIDS[0],)]


def test_replies_come_from_a_replies_file_or_a_reasoning_field(warehouse):
    assert warehouse.rows("select * exclude (model, condition, split) from replies order by contestant") == [
        {
            "contestant": "toy_mimic",
            "uid": LISTED_UIDS[1],
            **dict.fromkeys(REPLY),
            "reasoning": "In the response file.",
        },
        {"contestant": "toy_sharp", "uid": LISTED_UIDS[0], **REPLY},
    ]


def test_a_run_record_declares_a_condition(warehouse, db):
    query = "select distinct model, condition from leaderboard where contestant = 'toy_steady__blur'"
    assert warehouse.fetch(query)[1] == [("toy_steady", "blur")]
    score = warehouse.score(db.parent / "release" / "responses" / "men" / "responses_toy_steady__blur.json")
    assert (score.model, score.condition) == ("toy_steady", "blur")


@pytest.mark.slow
def test_an_unknown_uid_and_an_empty_subset_fail_the_build(tmp_path):
    (tmp_path / "listed.txt").write_text("unknown")
    with pytest.raises(sportsd.SportsdError, match="assert_subset_selects_events") as caught:
        sportsd.build(SAMPLE, db=tmp_path / "w.duckdb", settings={"subset": str(tmp_path / "listed.txt")})
    assert "listed.txt: unknown: is not an event" in str(caught.value)
    assert "the subset has none of the 300 events" in str(caught.value)
    assert not (tmp_path / "w.duckdb").exists()

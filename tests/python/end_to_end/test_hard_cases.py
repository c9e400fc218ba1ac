"""Small response files that broke similar tools. Every event has A .10, B .04 and SHOOT .01."""

import gzip
import json
import re

import pytest
from pytest import approx
from support import create_event, write_key, write_responses

import sportsd

UIDS = [f"g{i % 10}__{i}" for i in range(100)]
U1 = UIDS[0]
MANY = [f"g{i % 10}__m{i}" for i in range(726)]
RIGHT = {"q3_ev": {"A": 0.9, "B": 0.1}}


def write_answer_key(directory):
    def create_events(uids):
        return [create_event(uid, game=uid.partition("__")[0]) for uid in uids]

    flat = create_event("g1__flat", {"A": 0.7, "B": 0.7, "C": 0.7})
    return write_key(
        directory, men=create_events(UIDS), women=[*create_events(["g1__w", U1]), flat], many=create_events(MANY)
    )


def create_file_with_entry(entry):
    """A file that is right everywhere but in its first entry, which is given as JSON text."""
    return f'{{"{U1}": {entry}, ' + json.dumps(dict.fromkeys(UIDS[1:], RIGHT))[1:]


def create_file_with_probe(text):
    return create_file_with_entry(f'{{"q3_ev": {text}}}')


# name: (file, status, answer, regret, problems) of the first entry
ENTRIES = {
    "two_spellings": (
        create_file_with_probe('{"A": 0.2, "a": 0.8, "B": 0.1}'),
        "answered",
        "B",
        0.06,
        ["rated_twice"] * 2,
    ),
    "repeated_key": (
        create_file_with_probe('{"A": 0.2, "A": 0.8, "B": 0.1}'),
        "answered",
        "B",
        0.06,
        ["rated_twice"] * 2,
    ),
    "nan": (create_file_with_probe('{"A": NaN, "B": 0.7}'), "answered", "B", 0.06, ["not_a_number"]),
    "infinite": (create_file_with_probe('{"A": Infinity, "B": 0.7}'), "answered", "B", 0.06, ["not_a_number"]),
    "boolean": (create_file_with_probe('{"A": true, "B": 0.7}'), "answered", "B", 0.06, ["not_a_number"]),
    "null_rating": (create_file_with_probe('{"A": null, "B": -0.7}'), "answered", "B", 0.06, ["not_a_number"]),
    "tie": (create_file_with_probe('{"A": 0.5, "B": 0.5}'), "answered", "A,B", 0.03, []),
    "tie_reversed": (create_file_with_probe('{"B": 0.5, "A": 0.5}'), "answered", "A,B", 0.03, []),
    "quoted": (create_file_with_probe('{"A": "9", "B": "10"}'), "answered", "B", 0.06, []),
    "spellings": (
        create_file_with_probe('{" pass to a ": 0.1, "pass_B": 0.2, "Shot": 0.3}'),
        "answered",
        "SHOOT",
        0.09,
        [],
    ),
    "not_offered": (create_file_with_probe('{"C": 0.9, "B": 0.1}'), "answered", "B", 0.06, ["not_offered"]),
    "unknown_label": (create_file_with_probe('{"Z": 0.9}'), "invalid", None, 0.05, ["unknown_label"]),
    "order": (create_file_with_probe('["b", "A"]'), "answered", "B", 0.06, []),
    "pairs": (create_file_with_probe('[["A", 0.1], ["B", 0.2]]'), "answered", "B", 0.06, []),
    "objects": (
        create_file_with_probe('[{"action": "A", "ev": 0.1, "why": "x"}, {"ev": 0.2, "action": "B"}]'),
        "answered",
        "B",
        0.06,
        [],
    ),
    "two_numbers": (
        create_file_with_probe('[{"action": "A", "ev": 0.1, "rank": 1}]'),
        "invalid",
        None,
        0.05,
        ["not_a_number"],
    ),
    "empty_probe": (create_file_with_probe("{}"), "invalid", None, 0.05, ["unreadable"]),
    "prose_probe": (create_file_with_probe('"B is best"'), "invalid", None, 0.05, ["unreadable"]),
    "prose_entry": (create_file_with_entry('"Based on the clip I cannot tell"'), "invalid", None, 0.05, ["unreadable"]),
    "null_entry": (create_file_with_entry("null"), "missing", None, 0.05, ["missing_probe"]),
    "null_probe": (create_file_with_probe("null"), "missing", None, 0.05, ["missing_probe"]),
    "other_keys": (
        create_file_with_entry('{"why": {"q3_ev": {"A": 1}}, "q3_ev": {"B": 1}}'),
        "answered",
        "B",
        0.06,
        [],
    ),
    "byte_order_mark": ("\ufeff" + create_file_with_probe('{"B": 1}'), "answered", "B", 0.06, []),
    "long_reasoning": (create_file_with_entry(json.dumps({"why": "é" * 3_000_000, **RIGHT})), "answered", "A", 0, []),
    "deep": (
        create_file_with_entry('{"q3_ev": {"B": 1}, "x": ' + "[" * 200_000 + "]" * 200_000 + "}"),
        "answered",
        "B",
        0.06,
        [],
    ),
    "percentages": (create_file_with_probe('{"A": "70%", "B": "30%", "SHOOT": 0}'), "answered", "A", 0, []),
    "percentage_and_fraction": (
        create_file_with_probe('{"A": "30 %", "B": 0.4, "SHOOT": "1/3"}'),
        "answered",
        "B",
        0.06,
        [],
    ),
    "decimal_comma": (
        create_file_with_probe('{"A": "0,25", "B": "0,3", "SHOOT": "\u22121"}'),
        "answered",
        "B",
        0.06,
        [],
    ),
    "thousands": (create_file_with_probe('{"A": "900", "B": "1,200.5"}'), "answered", "B", 0.06, []),
    "ambiguous_comma": (create_file_with_probe('{"A": "1,000", "B": 0.5}'), "answered", "B", 0.06, ["not_a_number"]),
    "typed_pairs": (
        create_file_with_probe('[["A", "10%"], {"action": "B", "p": "20%", "why": "2 free"}]'),
        "answered",
        "B",
        0.06,
        [],
    ),
    "repeat_in_order": (create_file_with_probe('["B", "A", "SHOOT", "b"]'), "answered", "B", 0.06, []),
    "truncated": (create_file_with_entry('{"unanswered": "truncated"}'), "invalid", None, 0.05, ["truncated"]),
    "refused_pick": (
        {U1: {"unanswered": "refused"}} | dict.fromkeys(UIDS[1:], "A"),
        "invalid",
        None,
        0.05,
        ["refused"],
    ),
    "pick_objects": (
        {uid: {"answer": "B" if uid == U1 else "A", "reasoning": "Answer: C"} for uid in UIDS},
        "answered",
        "B",
        0.06,
        [],
    ),
    **{
        f"decorated{index}": ({U1: pick} | dict.fromkeys(UIDS[1:], "A"), "answered", "B", 0.06, [])
        for index, pick in enumerate(["(B)", "B.", "**B**", "b)", '"B"', "Answer: B", "Pass to teammate B."])
    },
    "plain_pick": ({U1: " b\n"} | dict.fromkeys(UIDS[1:], "A"), "answered", "B", 0.06, []),
    "plain_prose": (
        {U1: "Based on it"} | dict.fromkeys(UIDS[1:], "A"),
        "invalid",
        None,
        0.05,
        ["unknown_label"],
    ),
}

RUNS = {
    "two_absent": dict.fromkeys(UIDS[:98], RIGHT),
    "five_absent": dict.fromkeys(UIDS[:95], RIGHT),
    "six_absent": dict.fromkeys(UIDS[:94], RIGHT),
    "trial": dict.fromkeys(UIDS[:8], "A") | {UIDS[8]: "B"},
    "stray": dict.fromkeys([*UIDS, "nobody"], RIGHT | {"q1_prob": ["B"]}),
    "no_headline": dict.fromkeys(UIDS, {"q2_value": ["A"], "q1_prob": ["B"]}),
    "nothing": {},
    "all_refused": dict.fromkeys(UIDS, {"unanswered": "refused"}),
    "stray_headline": dict.fromkeys(UIDS, {"q1_prob": ["B"]}) | {U1: {"q1_prob": ["B"], **RIGHT}},
    "stray_among_picks": dict.fromkeys(UIDS, "B") | {U1: {"q3_ev": ["B"]}},
    "one_hot": dict.fromkeys(UIDS, {"q3_ev": {"A": 0, "B": 1, "SHOOT": 0}}),
    "marks_out_of_ten": dict.fromkeys(UIDS, {"q3_ev": {"A": 2, "B": 7, "SHOOT": 1}}),
    "marks_out_of_three": dict.fromkeys(UIDS, {"q3_ev": {"A": 2, "B": 3, "SHOOT": 3}}),
    **dict.fromkeys(
        ["longcontext", "m__text", "Qwen__Qwen2.5-VL", "run__step500", "players", "a\\b"], dict.fromkeys(UIDS, "A")
    ),
}

# B is ranked first in each.
TIED_RANKS = {
    "competition_ranks": {"B": 1, "A": 2, "C": 2, "SHOOT": 4},
    "modified_ranks": {"B": 1, "A": 3, "SHOOT": 3},
    "dense_ranks": {"B": 1, "A": 2, "SHOOT": 2},
    "fractional_ranks": {"B": 1, "A": 2.5, "SHOOT": 2.5},
    "ranks_with_null": {"B": 1, "A": None, "SHOOT": 3},
    "ordinal_ranks": {"B": "1st", "A": "2nd", "SHOOT": "3rd"},
    "named_ranks": [{"action": "B", "rank": 10}, {"action": "A", "rank": 20}],
}

# name: (file, what the message must say)
REJECTED = {
    "cut_off": (create_file_with_entry("{}")[:-20], "not valid JSON"),
    "lines": (f'{{"{U1}": "A"}}\n{{"{UIDS[1]}": "A"}}', "has no uid in record 1"),
    "twice": (f'{{"{U1}": "A", "{UIDS[1]}": "A", "{U1}": "B"}}', f'uid "{U1}" more than once'),
    "probe_twice": (create_file_with_entry('{"q3_ev": ["A"], "q3_ev": ["B"]}'), "q3_ev more than once in one entry"),
    "number": ("7", "one JSON object from uid to entry"),
    "two_answers": (dict.fromkeys(UIDS, {"answer": "A", "prediction": "SHOOT"}), "answer, prediction"),
    "words": (dict.fromkeys(UIDS, {"q3_ev": {"A": "high", "B": 0.1}}), '"high" in'),
    "gzip": (gzip.compress(b"{}"), "gzip file"),
    "parquet": (b"PAR1\x15\x00\xff", "Parquet file"),
    "zip": (b"PK\x03\x04\x14\x00\x00", "zip archive"),
    "huge_probe": (create_file_with_probe(json.dumps(["A"] * 300_000)), "limit of 1000"),
    **{name: (dict.fromkeys(UIDS, {"q3_ev": ranks}), "Which end is best") for name, ranks in TIED_RANKS.items()},
    "wrapped_file": ({"responses": dict.fromkeys(UIDS, RIGHT)}, "One of its keys is: responses"),
    "wrapped_probe": (dict.fromkeys(UIDS, {"q3_ev": {"ranking": ["A"]}}), "sportsd_probe_path"),
    "no_probe": (dict.fromkeys(UIDS, {"A": 0.25}), '{"A":0.25}'),
    "shot_as_s": (dict.fromkeys(UIDS, {"q3_ev": {"A": 0.1, "S": 0.5}}), '--alias "S=shoot"'),
    "ranks": (dict.fromkeys(UIDS, {"q3_ev": {"B": 1, "A": 2, "SHOOT": 3}}), "Which end is best"),
    "ranks_from_0": (dict.fromkeys(UIDS, {"q3_ev": [["B", 0], ["A", 1], ["SHOOT", 2]]}), "Which end is best"),
    "wrong_split": (dict.fromkeys([*MANY, U1], RIGHT), "belong to many"),
    "utf16": (json.dumps({U1: "A"}).encode("utf-16"), "not UTF-8"),
    "lfs": ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS pointer"),
    "zero_bytes": ("", "is empty"),
    "too_many_ratings": (create_file_with_probe(json.dumps(["A"] * 1001)), "limit of 1000"),
}


def write_imperfect_release(directory):
    for name, (entries, *_) in ENTRIES.items():
        write_responses(directory, name, entries)
    for name, entries in RUNS.items():
        write_responses(directory, name, entries)
    for size in (1, 199, 200, 726):
        write_responses(directory, f"size{size}", dict.fromkeys(MANY[:size], {"q3_ev": {"B": 0.5}}), "many")
    for split, entries in [
        ("men", dict.fromkeys(UIDS[:3], "A")),
        ("women", {U1: "B"}),
        ("many", {MANY[0]: "A"}),
    ]:
        write_responses(directory, "pooled", entries, split)
    for clutter in [
        "men/._responses_x.json",
        "men/.ipynb_checkpoints/responses_x.json",
        ".ipynb_checkpoints/responses_x.json",
        "../answer_key/._men_options.csv",
    ]:
        (directory / "responses" / clutter).parent.mkdir(parents=True, exist_ok=True)
        (directory / "responses" / clutter).write_bytes(b"\x00\x05\x16\x07")
    return write_answer_key(directory)


@pytest.fixture(scope="module")
def warehouse(build_once):
    with sportsd.connect(build_once("hard_cases", write_imperfect_release)) as opened:
        yield opened


def get_leaderboard_row(warehouse, name, split="men"):
    [row] = warehouse.rows("from leaderboard where contestant = ? and split = ?", [name, split])
    return row


@pytest.mark.parametrize("name", ENTRIES)
def test_an_imperfect_entry(warehouse, name):
    _, status, answer, regret, problems = ENTRIES[name]
    [row] = warehouse.rows("from scores where model = ? and uid = ?", [name, U1])
    assert (row["status"], row["answer"], row["regret"]) == (status, answer, approx(regret))
    found = warehouse.rows("from response_problems where model = ?", [name])
    assert [(row["problem"], row["uid"]) for row in found] == [(problem, U1) for problem in problems]
    assert get_leaderboard_row(warehouse, name)["regret"] == approx(regret / 100)


def test_a_tie_is_half_right(warehouse):
    assert warehouse.fetch("select n_tied, accuracy from scores where model = 'tie' and uid = ?", [U1])[1] == [(2, 0.5)]


def test_a_loose_file_gets_the_results_of_a_build(warehouse):
    files = sorted((warehouse.path.parent / "release" / "responses" / "men").glob("responses_*.json"))
    loose = warehouse.score_files(files).to_pylist()
    assert len(loose) == len(files)
    query = """
        from leaderboard inner join versus_players using (contestant, probe, split)
        where leaderboard.kind = 'model' and split = 'men'
    """
    built = {(row["model"], row["condition"]): row for row in warehouse.rows(query)}
    for row in loose:
        if row["model"] != "nothing":
            expected = built[row["model"], row["condition"]]
            shared = (row.keys() & expected.keys()) - {"contestant"}
            assert len(shared) > 40
            assert {name: row[name] for name in shared} == approx({name: expected[name] for name in shared}, abs=1e-13)


def test_missing_entries_score_as_a_random_pick(warehouse):
    row = get_leaderboard_row(warehouse, "two_absent")
    assert row["rank"] and (row["coverage"], row["regret"], row["regret_answered"]) == (
        0.98,
        approx(0.001),
        0,
    )


def test_under_95_percent_is_partial(warehouse):
    assert not get_leaderboard_row(warehouse, "five_absent")["is_partial"]
    assert get_leaderboard_row(warehouse, "six_absent")["is_partial"]
    row = get_leaderboard_row(warehouse, "trial")
    assert (row["rank"], row["n_events"], row["accuracy"], row["probe"]) == (None, 9, approx(8 / 9), "choice")


@pytest.mark.parametrize("size", [1, 199, 200, 726])
def test_any_number_of_uids_loads_alike(warehouse, size):
    row = get_leaderboard_row(warehouse, f"size{size}", "many")
    assert (row["n_events"], row["regret"]) == (size, approx(0.06))


def test_a_whole_entry_problem_is_listed_once(warehouse):
    _, rows = warehouse.fetch("select model, uid, problem from response_problems where model in ('stray', 'nothing')")
    assert sorted(rows) == [("nothing", None, "empty_file"), ("stray", "nobody", "unknown_uid")]


def test_a_run_without_the_headline_probe_falls_back(warehouse):
    row = get_leaderboard_row(warehouse, "no_headline")
    assert (row["probe"], row["regret"]) == ("q1_prob", approx(0.06))


@pytest.mark.parametrize(
    ("name", "probe_name", "regret"),
    [
        ("stray_headline", "q1_prob", 0.06),
        ("stray_among_picks", "choice", 0.0599),
        ("one_hot", "q3_ev", 0.06),
        ("marks_out_of_ten", "q3_ev", 0.06),
        ("marks_out_of_three", "q3_ev", 0.075),
        ("all_refused", "choice", 0.05),
    ],
)
def test_the_headline_probe_and_its_direction(warehouse, name, probe_name, regret):
    row = get_leaderboard_row(warehouse, name)
    assert (row["probe"], row["regret"]) == (probe_name, approx(regret))


def test_only_a_listed_suffix_is_a_condition(warehouse):
    names = ["longcontext", "m__text", "Qwen__Qwen2.5-VL", "run__step500", "model:players"]
    assert [
        (get_leaderboard_row(warehouse, name)["model"], get_leaderboard_row(warehouse, name)["condition"])
        for name in names
    ] == [
        ("longcontext", "full"),
        ("m", "text"),
        ("Qwen__Qwen2.5-VL", "full"),
        ("run__step500", "full"),
        ("players", "full"),
    ]


def test_all_pools_events_and_needs_every_split(warehouse):
    row = get_leaderboard_row(warehouse, "pooled", "all")
    # g0 is a game of each split, and its first uid is in two of them.
    assert (row["accuracy"], row["n_events"], row["n_games"]) == (0.8, 5, 5)
    assert warehouse.rows("select model from leaderboard where kind = 'model' and split = 'all'") == [
        {"model": "pooled"}
    ]


def test_equal_options_are_all_optimal(warehouse):
    _, rows = warehouse.fetch("select distinct regret, skill, accuracy from scores where uid = 'g1__flat'")
    assert rows == [(0, 1, 1)]


@pytest.fixture(scope="module")
def rejected(tmp_path_factory):
    directory = write_answer_key(tmp_path_factory.mktemp("rejected") / "release")
    files = {name: write_responses(directory, name, entries) for name, (entries, _) in REJECTED.items()}
    return directory, files


@pytest.mark.parametrize("name", REJECTED)
def test_a_misunderstood_loose_file_is_rejected(warehouse, rejected, name):
    with pytest.raises(sportsd.SportsdError) as caught:
        warehouse.score(rejected[1][name])
    assert f"responses_{name}.json" in str(caught.value)
    assert REJECTED[name][1] in str(caught.value)


@pytest.mark.slow
def test_misunderstood_files_fail_the_build_until_the_remedy_is_set(rejected):
    directory, _ = rejected
    db = directory.parent / "w.duckdb"
    with pytest.raises(sportsd.SportsdError) as caught:
        sportsd.build(directory, db=db)
    assert f"ERROR assert_responses_are_understood ({len(REJECTED)} found)" in str(caught.value)
    assert "responses/men/responses_cut_off.json: is not valid JSON" in str(caught.value)
    assert "sportsd_exclude" in str(caught.value)
    assert not db.exists()

    write_responses(directory, "ratings", dict.fromkeys(UIDS, {"q3_ev": {"B": 0.1, "A": 0.2, "hold": 3}}))
    fixed = {"wrapped_probe": 0, "shot_as_s": 0.09, "ranks": 0.06, "ranks_from_0": 0.06, "ratings": 0}
    fixed |= dict.fromkeys(TIED_RANKS, 0.06)
    settings = {
        "exclude": ["no_such_run", *(f"responses_{name}.*" for name in REJECTED if name not in fixed)],
        "aliases": {"s": "shot", "hold": None, "C": None},
        "rank_order": "low",
        "probe_path": "$.ranking",
    }
    checkpoints = [directory.parent / "ck1", directory.parent / "ck2"]
    write_responses(checkpoints[0], "ft", dict.fromkeys(UIDS, "B"))
    write_responses(checkpoints[1], "ft", {U1: "B"}, "women")
    messages = []
    with sportsd.build(directory, db=db, responses=checkpoints, settings=settings, on_message=messages.append) as built:
        regrets = dict(built.fetch("select model, regret from leaderboard where kind = 'model'")[1])
        assert regrets == approx(fixed | {"ft": 0.06})
        assert 'the exclusion "no_such_run" matches no file' in "".join(messages)
        assert re.search(r"the run ft pools files from different directories: .*ck1.* and .*ck2", "".join(messages))
        problems = built.fetch("select distinct problem from response_problems where model not like '%ranks%'")[1]
        assert problems == [("ignored_label",)]
        assert built.score(rejected[1]["ranks"]).regret == approx(0.06)


def test_the_split_of_a_loose_file_comes_from_its_uids(warehouse, tmp_path):
    path = tmp_path / "mine.json"
    path.write_text(json.dumps(dict.fromkeys(UIDS, "A")))
    assert warehouse.score(path).split == "men"
    path.write_text(json.dumps({U1: "A"}))
    with pytest.raises(sportsd.SportsdError, match="in more than one split"):
        warehouse.score(path)
    assert warehouse.score(path, split="women").coverage == approx(1 / 3)

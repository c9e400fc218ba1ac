"""Each data test has a broken input that makes it, by name, fail.

A failure stops the tests behind it, so the inputs come in stages. In a stage each defect has a split or an
event of its own, and must be reported under the right test and nowhere else. The stages of bad rows run the tests'
compiled SQL, with no dbt process.
"""

import re

import pytest
from compiled_data_tests import run_key_tests
from support import ROOT, create_event, create_key_rows, write_csv, write_key, write_responses

import sportsd

EVENTS = [create_event(f"g{i}__e", game=f"g{i}", human="B" if i % 2 else "A") for i in range(4)]
ZERO_DELTA, POSITIVE_DELTA = "g0__e", "g1__e"


def write_broken(release, split, edit, events=EVENTS):
    options, truth = create_key_rows(events)
    edit(options, truth)
    write_csv(release / "answer_key" / f"{split}_options.csv", options)
    write_csv(release / "answer_key" / f"{split}_ground_truth.csv", truth)


def edit_option(uid, action, /, **cells):
    return lambda options, truth: next(o for o in options if (o["uid"], o["action"]) == (uid, action)).update(cells)


def edit_event(uid, /, **cells):
    return lambda options, truth: next(row for row in truth if row["uid"] == uid).update(cells)


def combine_edits(*edits):
    return lambda options, truth: [edit(options, truth) for edit in edits]


def move_star_to_b(uid):
    return combine_edits(
        edit_option(uid, "A", is_a_star=False),
        edit_option(uid, "B", is_a_star=True),
        edit_event(uid, astar_letter="B"),
    )


def set_stratum(uid, stratum):
    return lambda options, truth: [row.update(stratum=stratum) for row in options + truth if row["uid"] == uid]


def break_file_names(release):
    write_key(release, men=EVENTS, lonely=EVENTS)
    (release / "answer_key" / "lonely_ground_truth.csv").unlink()
    with write_responses(release, "huge", "{}").open("r+b") as file:
        file.truncate(20 * 2**30)
    write_responses(release, "lost", {}, "mens")
    write_responses(release, "m", {ZERO_DELTA: "A"}).with_suffix(".csv").write_text(f"uid,answer\n{ZERO_DELTA},B\n")
    return {
        "ERROR release_has_an_answer_key": ["lonely_options.csv"],
        "ERROR response_files_are_usable": [
            "responses_huge.json: is larger than the limit",
            "responses_m.csv: is the same run as",
            "mens/responses_lost.json: is in mens",
        ],
    }


def break_csv_files(release):
    write_key(release, lfs=EVENTS, latin=[create_event("g1__Acuña")], wide=EVENTS)
    (release / "answer_key" / "lfs_options.csv").write_text("version https://git-lfs.github.com/spec/v1\n")
    latin = release / "answer_key" / "latin_options.csv"
    latin.write_bytes(latin.read_text(encoding="utf-8").encode("cp1252"))
    write_broken(release, "missing", lambda options, truth: [row.pop("ev") for row in options])
    write_broken(release, "repeated", lambda options, truth: [row.update(EV=0) for row in options])
    wide = release / "answer_key" / "wide_options.csv"
    header, *rows = wide.read_text().splitlines()
    wide.write_text("\n".join([header, *(f"{i},{row}" for i, row in enumerate(rows))]))
    return {
        "ERROR key_files_are_readable": [
            "latin_options.csv: is not UTF-8",
            "lfs_options.csv: is a Git LFS pointer",
            "missing_options.csv: has no column ev",
            "repeated_options.csv: has more than one column ev",
            "wide_options.csv: has 8 fields at line 2 and 7 in its header",
        ]
    }


def remove_rows(release):
    bare = write_key(release, bare=EVENTS) / "answer_key" / "bare_options.csv"
    bare.write_text(bare.read_text().splitlines()[0] + "\n")
    return {"ERROR key_files_are_readable": ["bare_options.csv: has no rows"]}


def break_rows(release):
    write_broken(release, "blank", edit_option(ZERO_DELTA, "B", type=""))
    write_broken(release, "doubled", edit_option(ZERO_DELTA, "B", action=" a"))
    write_broken(release, "twice", lambda options, truth: truth.append(truth[0]))
    write_broken(
        release, "nan", combine_edits(edit_option(ZERO_DELTA, "B", ev="nan"), edit_option(POSITIVE_DELTA, "B", ev=""))
    )
    write_broken(release, "stratum", set_stratum(ZERO_DELTA, ""))
    write_key(release, oversized=[create_event("g1__e", {"A": 1} | {f"P{i}": 0 for i in range(100)})])
    features = [{"uid": ZERO_DELTA, "action": "A", "success_probability": p} for p in ("high", 70, 0.7)]
    write_csv(release / "answer_key" / "nan_option_features.csv", features)
    return {
        "ERROR annotations_are_valid": ["no finite number", "outside 0 to 1", "repeats the action A"],
        "ERROR options_are_unique_and_complete": ["blank_options.csv: g0__e", "doubled_options.csv: g0__e"],
        "ERROR events_are_unique_and_complete": ["twice_ground_truth.csv: g0__e"],
        "ERROR ev_is_finite": ["nan_options.csv: g0__e", "nan_options.csv: g1__e"],
        "ERROR stratum_is_known": ["stratum_ground_truth.csv: g0__e", "stratum_options.csv: g0__e"],
        "ERROR options_are_within_the_limit": ["oversized_options.csv: g1__e"],
    }


def make_files_disjoint(release):
    write_broken(
        release,
        "men",
        lambda options, truth: [row.update(uid=row["uid"] + "x", stem="ex") for row in truth],
        EVENTS[:1],
    )
    return {
        "ERROR each_split_has_events_in_both_files": ["men_options.csv"],
        "ERROR both_files_hold_the_same_events": ["men_ground_truth.csv: g0__ex", "men_options.csv: g0__e"],
    }


def break_stated_facts(release):
    write_broken(release, "extra", lambda options, truth: truth.pop())
    write_broken(release, "game", edit_option(ZERO_DELTA, "B", game="g9"))
    write_broken(release, "starless", edit_option(ZERO_DELTA, "A", is_a_star=False))
    write_broken(release, "star", move_star_to_b(POSITIVE_DELTA))
    write_broken(release, "delta", edit_event(POSITIVE_DELTA, V_human=0.05))
    write_broken(release, "choice", edit_event(ZERO_DELTA, human_letter="Q"))
    return {
        "ERROR both_files_hold_the_same_events": ["extra_options.csv: g3__e"],
        "ERROR both_files_agree_on_game_and_stratum": ["game_options.csv: g0__e"],
        "ERROR each_event_has_an_a_star": ["starless_options.csv: g0__e"],
        "ERROR a_star_has_the_top_ev": ["star_options.csv: g1__e"],
        "ERROR delta_is_the_difference": ["delta_ground_truth.csv: g1__e"],
        "ERROR nearly_all_player_choices_are_options": ["choice_ground_truth.csv: g0__e"],
        "WARNING every_player_choice_is_an_option": ["choice_ground_truth.csv: g0__e"],
    }


def break_inferred_facts(release):
    hundred = [create_event(f"g{i}__e", game=f"g{i}") for i in range(100)]
    write_broken(release, "choice", edit_event(ZERO_DELTA, human_letter="Q"), hundred)
    write_broken(release, "star", move_star_to_b(ZERO_DELTA))
    write_broken(release, "stem", edit_event(ZERO_DELTA, stem="other"))
    write_broken(release, "letter", edit_event(ZERO_DELTA, astar_letter="B"))
    write_broken(release, "optimal", edit_event(POSITIVE_DELTA, V_optimal=0.2, V_human=0.14))
    write_broken(release, "negative", edit_event(ZERO_DELTA, V_human=0.11, Delta=-0.01))
    write_broken(release, "passes", edit_event(ZERO_DELTA, n_pass_options=3))
    write_broken(release, "margin", edit_event(ZERO_DELTA, margin=0.09))
    write_broken(release, "strata", set_stratum(ZERO_DELTA, "high_vaep"))
    write_broken(release, "pitch", edit_event(ZERO_DELTA, actor_x=805))
    listed = [{"uid": item["uid"], "map": ""} for item in hundred[:-1]] + [{"uid": "g98__e", "map": "data/gone.png"}]
    write_csv(release / "manifest.csv", [row for row in listed if row != {"uid": "g98__e", "map": ""}])
    write_csv(release / "data" / "star" / ZERO_DELTA / "anon_map.png", [{"not": "a picture"}])
    write_responses(release, "m", {ZERO_DELTA: "A", POSITIVE_DELTA: "Z"}, "star")
    write_responses(release, "leak", {item["uid"]: "A" for item in hundred}, "choice")
    write_broken(
        release, "direction", lambda options, truth: [row.update(attack_dir="left", actor_x=20) for row in truth]
    )
    write_csv(release / "answer_key" / "star_option_features.csv", [{"uid": ZERO_DELTA, "action": "Q"}])
    (release / "responses" / "star" / "responses_org").mkdir()
    for name in ("responses_m.parquet", "responses_org/m.json", "results.json"):
        (release / "responses" / "star" / name).write_text("{}")
    (release / "responses" / "star" / "responses_link.json").symlink_to("missing")
    (release / "responses" / "star" / "run_m.json").write_text('{"release_key_hash": "0123456789abcdef"}')
    return {
        "WARNING runs_record_what_they_were_shown": ["run_m.json: is from a run on the release with key_hash 0123"],
        "WARNING no_run_is_the_answer_key": ["leak is right on every event"],
        "WARNING positions_are_known": [
            "4 events: the shots do not show the direction of attack for attack_dir = left"
        ],
        "WARNING annotations_match_the_options": ['star_option_features.csv: g0__e: line 2 names "Q"'],
        "WARNING no_response_file_is_overlooked": [
            "responses_link.json: was skipped: it is a dangling symbolic link",
            "responses_m.parquet: was skipped. Convert it with `sportsd import`",
            "responses_org/m.json: was skipped",
            "results.json: was skipped",
        ],
        "WARNING every_player_choice_is_an_option": ["choice_ground_truth.csv: g0__e"],
        "WARNING a_star_has_the_top_ev_at_zero_delta": ["star_options.csv: g0__e"],
        "WARNING uid_is_game_and_stem": ["stem_ground_truth.csv: g0__e"],
        "WARNING astar_columns_match_the_options": ["letter_ground_truth.csv: g0__e"],
        "WARNING v_optimal_is_the_top_ev": ["optimal_ground_truth.csv: g1__e"],
        "WARNING delta_is_not_negative": ["negative_ground_truth.csv: g0__e"],
        "WARNING n_pass_options_counts_the_passes": ["passes_ground_truth.csv: g0__e"],
        "WARNING margin_is_the_gap_to_second_best": ["margin_ground_truth.csv: g0__e"],
        "WARNING strata_rise_with_delta": ["strata_ground_truth.csv: g0__e"],
        "WARNING coordinates_lie_on_a_pitch": ["pitch_ground_truth.csv: g0__e"],
        "WARNING manifest_covers_the_key": ["manifest.csv: g99__e"],
        "WARNING listed_media_exist": ["g98__e: no data/gone.png"],
        "WARNING responses_have_no_problems": ["responses_m.json: g1__e"],
    }


ROW_STAGES = [break_csv_files, remove_rows, break_rows, make_files_disjoint, break_stated_facts]


def parse_reports(output):
    """{"ERROR name": [offending lines]} from a build's output."""
    reports = {}
    for severity, name, lines in re.findall(r"(ERROR|WARNING) assert_(\w+) \(.*\n((?:  .*\n)*)", output):
        reports[f"{severity} {name}"] = [line for line in lines.splitlines() if "sportsd_warn_only" not in line]
    return reports


def run_build(directory, **arguments):
    messages = []
    try:
        sportsd.build(directory / "release", db=directory / "w.duckdb", on_message=messages.append, **arguments).close()
    except sportsd.SportsdError as error:
        messages.append(str(error))
    return "\n".join(messages) + "\n"


def assert_reports(reports, expected):
    assert reports.keys() == expected.keys(), reports
    for test, offenders in expected.items():
        assert len(reports[test]) == len(offenders), reports[test]
        assert all(offender in line for offender, line in zip(offenders, reports[test], strict=True)), reports[test]


@pytest.mark.parametrize("stage", ROW_STAGES)
def test_a_bad_row_fails_its_own_test(sample_db, tmp_path, stage):
    expected = stage(tmp_path)
    assert_reports(run_key_tests(sample_db, tmp_path), expected)


def test_a_valid_key_passes_every_test(sample_db, tmp_path):
    assert run_key_tests(sample_db, write_key(tmp_path, men=EVENTS)) == {}


def test_warnings_are_reported_and_the_warehouse_is_published(build_once, tmp_path):
    def write_release(directory):
        break_inferred_facts(directory)
        return directory

    # A build with nothing to do repeats the warnings of the last one.
    messages = []
    sportsd.build(db=build_once("warnings", write_release), on_message=messages.append).close()
    assert_reports(parse_reports("\n".join(messages) + "\n"), break_inferred_facts(tmp_path))


@pytest.mark.slow
def test_a_bad_file_fails_the_build(tmp_path):
    expected = break_file_names(tmp_path / "release")
    output = run_build(tmp_path)
    assert_reports(parse_reports(output), expected)
    assert "Nothing was published" in output and not (tmp_path / "w.duckdb").exists()


def test_the_stages_cover_every_data_test(tmp_path):
    stages = [*ROW_STAGES, break_file_names, break_inferred_facts]
    # test_hard_cases.py, test_subset_builds.py and test_run_records.py cover these.
    covered = {"responses_are_understood", "runs_were_shown_this_release"}
    covered |= {"subset_selects_events", "media_are_not_lfs_pointers", "replies_are_readable"}
    covered |= {test.split()[1] for stage in stages for test in stage(tmp_path / stage.__name__)}
    paths = [path for name in ("answer_key", "files", "responses") for path in ROOT.glob(f"tests/{name}/assert_*.sql")]
    assert covered == {path.stem.removeprefix("assert_") for path in paths}


@pytest.mark.slow
def test_errors_that_scoring_does_not_need_can_be_lowered(tmp_path):
    lowered = ["assert_" + test.split()[1] for test in break_stated_facts(tmp_path / "release") if "ERROR" in test]
    assert "--warn-only assert_delta_is_the_difference" in run_build(tmp_path, settings={"warn_only": lowered[:1]})
    output = run_build(tmp_path, settings={"warn_only": ["assert_ev_is_finite"]})
    assert "'assert_ev_is_finite' cannot be a name in sportsd_warn_only" in output
    assert "WARNING assert_delta_is_the_difference" in run_build(tmp_path, settings={"warn_only": lowered})
    with sportsd.connect(tmp_path / "w.duckdb") as warehouse:
        assert warehouse.rows("select warn_only from release") == [{"warn_only": lowered}]
        query = "select n_events, n_games from leaderboard where model = 'players' and split in ('extra', 'game')"
        assert warehouse.fetch(query)[1] == [(3, 3), (4, 4)]

"""Which games a release is made from: corrupt files, excluded releases, and the leftovers of a killed run."""

import subprocess
import sys

import pytest
from support import write_csv
from synthetic_matches import MEN, WOMEN, GameBuilder, simulate_game, write_open_data

from sportsd.core.atomic_write import write_directory_atomically
from sportsd.core.errors import SportsdError
from sportsd.generation.catalog import read_catalog
from sportsd.generation.database import open_database
from sportsd.generation.exclusion import match_games, read_release_games
from sportsd.generation.inputs import load_games
from sportsd.generation.settings import ignore_progress

TEAMS = {
    1: ("Argentina", "Croatia"),
    2: ("Croatia", "Morocco"),
    3: ("Morocco", "Croatia"),
    4: ("Saudi Arabia", "Mexico"),
    5: ("Spain", "Federal Republic of Germany"),
    6: ("Argentina Women's", "Croatia Women's"),
}


def write_ground_truth(release, split, *events):
    """Each event is (uid, event_uuid)."""
    rows = [{"uid": uid, "game": uid.split("__")[0], "event_uuid": uuid} for uid, uuid in events]
    write_csv(release / "answer_key" / f"{split}_ground_truth.csv", rows)
    return str(release)


@pytest.fixture(scope="module")
def catalog_connection(tmp_path_factory):
    directory = tmp_path_factory.mktemp("catalog")
    with open_database(directory) as connection:
        games = {MEN: [*map(GameBuilder, range(1, 6))], WOMEN: [GameBuilder(6)]}
        read_catalog(connection, write_open_data(directory, games, teams=TEAMS))
        yield connection


@pytest.mark.parametrize(
    ("split", "events", "expected"),
    [
        ("men", [("g__a", "UUID-2")], ("event_uuid", [2])),
        ("men", [("g__a", "uuid-2"), ("g__b", "replaced")], ("event_uuid", [2])),
        ("men", [("CRO_MOR_2_GAME__a", "replaced")], ("match_id", [2])),
        ("men", [("3__a", "")], ("match_id", [3])),
        ("men", [("CRO_ARG_GAME__a", "replaced")], ("teams", [1])),
        ("women", [("ARG_CRO_GAME__a", "replaced")], ("teams", [6])),
        ("test", [("ARG_CRO_GAME__a", "replaced")], ("teams", [1, 6])),
        ("men", [("CRO_MAR_GAME__a", "replaced")], ("teams", [2, 3])),
        ("men", [("CRO_MAR_GAME__a", "uuid-2"), ("CRO_MAR_GAME__b", "replaced")], ("teams", [2, 3])),
        ("men", [("SAU_MEX_999_GAME__a", "replaced")], ("teams", [4])),
        ("men", [("g__001m00_Saudi_Arabia_X", ""), ("g__002m00_Mexico_Y", "")], ("teams", [4])),
        ("men", [("ARG_FRA_GAME__a", "other")], ("absent", [])),
        ("men", [("Lyon_Nice_999_GAME__a", "other")], ("absent", [])),
        ("men", [("group_stage_17__a", "replaced")], None),
        ("men", [("g7__a", "replaced")], None),
        ("men", [("ARG_HRV_GAME__a", "replaced")], None),
        ("men", [("ESP_GER_GAME__a", "replaced")], None),
    ],
)
def test_an_excluded_game_is_matched_or_shown_absent_or_named(catalog_connection, tmp_path, split, events, expected):
    games = read_release_games([write_ground_truth(tmp_path, split, *events)])
    arguments = catalog_connection, games, [(2, "uuid-2")], TEAMS.keys()
    if expected is None:
        with pytest.raises(SportsdError, match=f"(?s)Cannot exclude.*{games[0].code} \\({split} split"):
            match_games(*arguments)
    else:
        assert [(row.matched_by, row.game_ids) for row in match_games(*arguments)] == [expected]


def test_an_excluded_key_is_read_as_people_save_it(tmp_path):
    with pytest.raises(SportsdError, match="has no answer_key"):
        read_release_games([str(tmp_path)])
    path = tmp_path / "answer_key" / "men_ground_truth.csv"
    path.parent.mkdir()
    path.write_text("\ufeffuid;Event_UUID\r\ng__a; AB-1 \ng__b;cd-2\r\n;\r\n", encoding="utf-8")
    assert [(game.code, game.event_uuids) for game in read_release_games([str(tmp_path)])] == [("g", {"ab-1", "cd-2"})]
    for content in ("", "uid,event_uuid\n", "uid,event_uuid\n,ab-1\n", "a,b,c\n1,2,3\n"):
        path.write_text(content)
        with pytest.raises(SportsdError, match=r"men_ground_truth\.csv"):
            read_release_games([str(tmp_path)])


def test_corrupt_and_excluded_games_reach_no_view(tmp_path):
    games = {MEN: [simulate_game(game_id, 8) for game_id in range(1, 10)], WOMEN: [simulate_game(10, 8)]}
    directory = write_open_data(tmp_path / "data", games, teams={4: TEAMS[4]})
    corrupt_names = ["events/1.json", "lineups/5.json", "matches/902/7.json", "three-sixty/2.json"]
    for name in corrupt_names:
        (directory / name).write_bytes((directory / name).read_bytes()[:100])
    release = write_ground_truth(tmp_path, "men", ("g__a", games[MEN][2].events[1]["id"]), ("KSA_MEX_GAME__a", "old"))

    def load(scratch_name):
        (scratch_directory := tmp_path / scratch_name).mkdir()
        with open_database(scratch_directory) as connection:
            options = {"competitions": [], "excluded_releases": [release], "media": False}
            record = load_games(connection, directory, scratch_directory, on_progress=ignore_progress, **options)
            query = "select game_id from cell_labels union select game_id from candidates order by all"
            return record, [game_id for (game_id,) in connection.execute(query).fetchall()]

    record, view_ids = load("first")
    assert (record.game_ids["corrupt"], record.game_ids["excluded"]) == ([1, 2], [3, 4])
    assert record.game_ids["used"] == view_ids == [5, 6, 7, 8, 9]
    assert list(record.corrupt_files) == corrupt_names
    for path in directory.glob("three-sixty/*"):
        path.write_text("")
    with pytest.raises(SportsdError, match=r"(?s)Too few games.*9 corrupt.*three-sixty/9\.json"):
        load("second")


def test_the_next_write_removes_what_a_killed_process_left_and_nothing_else(tmp_path):
    script = """
import os, pathlib, sys
from sportsd.core.atomic_write import write_directory_atomically
with write_directory_atomically(pathlib.Path(sys.argv[1])) as directory:
    (directory / "part").touch()
    os._exit(1)
"""
    (tmp_path / ".mine.tmp").mkdir()
    with write_directory_atomically(tmp_path / "running") as running_directory:
        subprocess.run([sys.executable, "-c", script, tmp_path / "killed"], check=False)
        assert list(tmp_path.rglob("part"))
        with write_directory_atomically(tmp_path / "next"):
            pass
        (running_directory / "file").touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == [".mine.tmp", "file", "next", "running"]

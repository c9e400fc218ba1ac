"""The SQL that reads a game, on small constructed games whose results are known."""

import gzip
import math

import pytest
from synthetic_matches import MEN, WOMEN, GameBuilder, name_fields, write_open_data

from sportsd.core.errors import SportsdError
from sportsd.generation import generate_release
from sportsd.generation.catalog import read_catalog
from sportsd.generation.database import fetch_rows, open_database, read_files, run_sql

TEAMMATES, OPPONENTS = [[80, 20], [80, 60], [40, 40]], [[70, 40], [100, 40]]


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    with open_database(tmp_path_factory.mktemp("scratch")) as connection:
        yield connection


@pytest.fixture
def extract(connection, tmp_path):
    """extract(game, query) runs the SQL files up to the table that `query` reads."""

    def extract_rows(game, query):
        [found] = read_catalog(connection, write_open_data(tmp_path, {MEN: [game]})).games
        for name, path in zip(("events", "frames", "lineups"), found[1:], strict=True):
            assert read_files(connection, name, [path]) == {}
        run_sql(connection, "moments", passes_and_shots_only=False)
        for name in ("actions", "labels", "decisions", "choices", "candidates"):
            run_sql(connection, name)
            if f"from {name}" in query.replace("open_play", "decisions"):
                return connection.execute(query).fetchall()
        raise ValueError(f"{query!r} reads no known table")

    return extract_rows


def test_events_become_spadl_actions(extract):
    game = GameBuilder(1)
    game.add_event("Half Start")
    game.add_pass([60.05, 40.05], [72.05, 20.05], type="Interception")
    game.add_pass([96.05, 20.05], [110, 40], outcome="Pass Offside")
    game.add_pass([10, 10], [30, 30], team=1, type="Free Kick", height="High Pass")
    game.add_pass([30, 30], [30, 0], team=1, outcome="Injury Clearance")
    game.add_event("Duel", [90, 50], duel=name_fields(type="Aerial Lost"))
    game.add_event("Duel", [90, 50], duel=name_fields(type="Tackle", outcome="Lost Out"))
    game.add_event("Foul Committed", [30, 30], team=1, foul_committed=name_fields(card="Second Yellow"))
    game.add_shot([108, 40], 0.78, type="Penalty", outcome="Goal")
    game.add_event("Goal Keeper", team=1, goalkeeper=name_fields(type="Shot Saved", outcome="No Touch"))
    game.add_event("Own Goal Against", [2, 40])
    rows = extract(game, "select action_type, result, body_part, start_x, start_y from actions order by action_index")
    assert [row[:3] for row in rows] == [
        ("interception", "success", "foot"),
        ("pass", "success", "foot_right"),
        ("dribble", "success", "foot"),
        ("pass", "offside", "foot_right"),
        ("freekick_crossed", "success", "foot_right"),
        ("tackle", "fail", "foot"),
        ("foul", "yellow_card", "foot"),
        ("shot_penalty", "success", "foot_left"),
        ("keeper_save", "fail", "other"),
        ("bad_touch", "owngoal", "foot"),
    ]
    assert rows[2][3:] == pytest.approx((63, 51))
    assert rows[8][3:] == (None, None)


def test_a_label_counts_the_next_three_actions_of_the_same_period(extract):
    game = GameBuilder(1)
    first = game.add_pass([60, 40], [100, 40])
    game.add_shot([100, 40], 0.5)
    game.add_event("Clearance", [10, 40], team=1)
    game.add_shot([100, 40], 0.2)
    game.add_shot([100, 40], 0.1, team=1)
    last = game.add_shot([100, 40], 0.9)
    game.period = 2
    game.add_shot([100, 40], 0.3)
    labels = {
        uuid: values
        for uuid, *values in extract(game, "select event_uuid, scoring, conceding, ends_with_team from labels")
    }
    assert labels[first["id"]] == pytest.approx([1 - 0.5 * 0.8, 0.1, True])
    assert labels[last["id"]] == [0, 0, False]


def test_only_open_play_with_the_foot_and_a_usable_frame_is_a_decision(extract):
    game = GameBuilder(1)

    def add_decision(teammates=TEAMMATES, actor=None, **fields):
        event = game.add_pass([30, 30], [80, 20], **fields)
        game.add_frame(event, teammates, OPPONENTS, actor=actor)
        return event["id"]

    expected = [add_decision(), add_decision(type="Recovery"), add_decision(actor=[38, 36])]
    game.frames.append(game.frames[0])
    del game.frames[1]["visible_area"]
    add_decision(type="Corner")
    add_decision(body_part="Head")
    add_decision(outcome="Injury Clearance")
    add_decision(teammates=[[80, 20], [80, 20]])
    add_decision(actor=[90, 50])
    add_decision()
    del game.frames[-1]["freeze_frame"][0]
    add_decision()
    game.frames[-1]["freeze_frame"] = None
    game.add_pass([30, 30], [80, 20])
    game.add_frame(game.add_shot([60, 40], 0.01), TEAMMATES, OPPONENTS)
    game.period, game.seconds = 4, 0.0
    expected.append(add_decision())
    game.period = 5
    add_decision()
    rows = extract(game, "select event_uuid, stem from decisions order by decision_index")
    assert [uuid for uuid, _ in rows] == expected
    assert [stem for _, stem in rows[:3]] == [
        "000m00_CotedAvrenna_Zozo_OHara",
        "000m01_CotedAvrenna_Ann_Ux",
        "000m02_CotedAvrenna_山田_花子",
    ]
    assert len({stem for _, stem in rows}) == 4


def rotate(location):
    return [120 - location[0], 80 - location[1]]


def test_a_bad_frame_is_dropped_with_its_cause(extract):
    game, expected = GameBuilder(1), []

    def add_decision(error, ball=(90, 30), teammates=((85, 20), (95, 50)), opponents=((92, 35), (100, 40)), **players):
        game.add_frame(game.add_pass(ball, [80, 20]), teammates, opponents, **players)
        expected.append((error,))
        return game.frames[-1]

    add_decision(None, keeper=[118, 40], own_keeper=[30, 40], actor=[84, 33])
    add_decision("keeper_at_wrong_end", own_keeper=[114, 37])
    add_decision("keeper_at_wrong_end", keeper=[50, 40])
    add_decision("actor_far_from_ball", actor=[70, 45])
    add_decision("rotated", actor=rotate((90, 30)))
    add_decision("too_many_players", opponents=[[100, 30 + index] for index in range(12)])
    del add_decision("no_actor")["freeze_frame"][0]
    for player in add_decision("rotated")["freeze_frame"][1:]:
        player["location"] = rotate(player["location"])
    # Near the centre spot, only the visible area shows that the players, or they and that area, are rotated.
    area = [(40, 0), (80, 0), (80, 38), (40, 38)]
    for error, rotates_players, rotates_area in (
        (None, False, False),
        ("rotated", True, False),
        ("rotated", True, True),
    ):
        frame = add_decision(error, (60, 36), [[55, 33], [65, 34]], [[56, 35], [65, 32]])
        frame["visible_area"] = [value for vertex in area for value in (rotate(vertex) if rotates_area else vertex)]
        for player in frame["freeze_frame"][1:] if rotates_players else ():
            player["location"] = rotate(player["location"])
    assert extract(game, "select frame_error from open_play order by event_index") == expected
    assert extract(game, "select count(*) from decisions") == [(2,)]


def test_the_realized_value_is_the_net_xg_of_20_seconds_of_the_period(extract):
    game = GameBuilder(1)
    for seconds, xg, team in ((0, 0.5, 0), (10, 0.125, 1), (20, 0.25, 0), (31, 0.0625, 0)):
        game.seconds = seconds
        game.add_shot([100, 40], xg, team=team)
    game.period = 2
    game.add_shot([100, 40], 0.75, team=1)
    rows = extract(game, "select realized_value from labels inner join events using (event_uuid) order by event_index")
    assert rows == [(0.625,), (-0.125,), (0.3125,), (0.0625,), (0.75,)]


def test_an_offside_margin_counts_less_where_defenders_can_be_out_of_view(extract):
    game = GameBuilder(1)
    for defender_count, visible_width in ((4, 80), (4, 20), (10, 20)):
        game.add_frame(
            game.add_pass([80, 10], [70, 5], receipt=[70, 5]),
            [[70, 5], [104, 10]],
            [[96, 1 + index] for index in range(defender_count)],
        )
        game.frames[-1]["visible_area"] = [60, 0, 120, 0, 120, visible_width, 60, visible_width, 60, 0]
    rows = extract(game, "select seen_offside_margin, unseen_offside_margin from candidates where offside_margin > 0")
    confidence = math.exp(-6 * 0.75)
    assert rows == [(2, 0), pytest.approx((2 * confidence, 4 * (1 - confidence))), (2, 0)]


def test_a_game_has_codes_and_a_name_that_people_know(connection, tmp_path):
    teams = {
        1: ("South Korea", "Ghana"),
        2: ("United States Women's", "WNT Finland"),
        3: ("=Bayer Leverkusen", "Borussia Mönchengladbach"),
    }
    read_catalog(connection, write_open_data(tmp_path, {MEN: [*map(GameBuilder, teams)]}, teams=teams))
    assert connection.execute("select game, game_name from matches order by game_id").fetchall() == [
        ("KOR_GHA_1_GAME", "South Korea v Ghana"),
        ("USA_FIN_2_GAME", "United States v Finland"),
        ("BayerLeverkusen_BorussiaMonchengladbach_3_GAME", "Bayer Leverkusen v Borussia Mönchengladbach"),
    ]


def test_the_target_comes_from_the_receipt_or_else_the_direction(extract):
    game = GameBuilder(1)
    for end, fields in (
        ([79, 58], {"receipt": [79, 58]}),
        ([65, 45], {"receipt": [81, 21], "outcome": "Incomplete"}),
        ([55, 40], {"outcome": "Incomplete"}),
        ([115, 5], {"receipt": [115, 5]}),
        ([60, 0], {"outcome": "Out"}),
    ):
        game.add_frame(game.add_pass([60, 40], end, **fields), TEAMMATES, OPPONENTS)
    query = "select target_x, target_y, weight from candidates inner join choices using (decision_index, option_index)"
    assert extract(game, f"{query} order by decision_index") == [(70, 17, 2), (70, 51, 1.5), (35, 34, 1.5)]


@pytest.mark.parametrize(("keeper", "offside_line"), [(None, 100), ([118, 40], 100), ([90, 40], 90)])
def test_offside_is_measured_from_the_second_last_opponent(extract, keeper, offside_line):
    game = GameBuilder(1)
    game.add_frame(game.add_shot([84, 40], 0.02), [[96, 20], [108, 60]], OPPONENTS, keeper=keeper)
    rows = extract(game, "select offside_margin, goal_distance from candidates")
    assert rows[0] == (0, 31.5)
    assert [margin for margin, _ in rows[1:]] == pytest.approx([(x - offside_line) * 105 / 120 for x in (96, 108)])


def test_features_do_not_depend_on_the_outcome(extract):
    game = GameBuilder(1)
    for end, outcome in (([81, 21], None), ([62, 39], "Incomplete")):
        game.add_frame(game.add_pass([60, 40], end, receipt=[81, 21], outcome=outcome), TEAMMATES, OPPONENTS)
    rows = extract(game, "select * exclude (decision_index) from candidates")
    assert len(rows) == 6 and rows[:3] == rows[3:]


def test_earlier_moments_are_rotated_into_the_direction_of_the_deciding_team(extract, connection):
    game = GameBuilder(1)
    game.add_frame(game.add_pass([20, 20], [30, 30], team=1, outcome="Incomplete"), [[24, 0], [0, 40]], [[48, 0]])
    game.frames[0]["freeze_frame"][2]["keeper"] = True
    for _ in range(2):
        game.add_frame(game.add_pass([90, 50], [80, 20]), TEAMMATES, OPPONENTS)
    extract(game, "from decisions")
    connection.execute("create or replace table sampled_events as select 1 as game_id, 2 as decision_index")
    [moment] = fetch_rows(run_sql(connection, "earlier_moments", game_ids=[1]))
    assert (moment["age"], moment["ball_holder"], moment["ball"]) == (1, "opponent", {"x": 87.5, "y": 17})
    assert (moment["teammates"], moment["opponents"]) == ([{"x": 63, "y": 0}], [{"x": 84, "y": 0}])
    assert (moment["keeper"], moment["own_keeper"]) == ({"x": 105, "y": 34}, None)


def test_competitions_are_selected_by_name_or_id_with_an_optional_season(connection, tmp_path):
    seasons = {MEN: [GameBuilder(1)], (*MEN[:2], 2, "2034", "male"): [GameBuilder(2)], WOMEN: [GameBuilder(3)]}
    root = tmp_path / "open [data] o'clock"
    write_open_data(root / "data", seasons)
    for selectors, expected in (
        ([], [1, 2, 3]),
        (["test cup"], [1, 2]),
        (["901/2", "902"], [2, 3]),
        (["Test Cup 2030", "Women's Test Cup/2030/2031"], [1, 3]),
    ):
        assert [game.game_id for game in read_catalog(connection, root, selectors).games] == expected
    with pytest.raises(SportsdError, match=r"(?s)no competition 'Absent'.*Test Cup/2034 \(901/2\)"):
        read_catalog(connection, root, ["Absent"])
    with pytest.raises(SportsdError, match="not in StatsBomb's open-data layout"):
        read_catalog(connection, tmp_path)


@pytest.mark.parametrize("kind", ["events", "three-sixty"])
@pytest.mark.parametrize(
    ("suffix", "corrupt"),
    [
        (".json", lambda data: b""),
        (".json", lambda data: data[: len(data) // 2]),
        (".json", lambda data: data[:-2]),
        (".json", lambda data: data[:-2] + b","),
        (".json.gz", lambda data: b""),
        (".json", lambda data: data[:200] + bytes(64) + data[264:]),
        (".json", lambda data: b"<html>503</html>"),
        (".json", lambda data: b'[{"message": "Not Found"}]'),
        (".json", lambda data: data.replace(b'"location": [', b'"location": ["left",')),
        (".json.gz", lambda data: gzip.compress(data)[:-40]),
        (".json.gz", lambda data: gzip.compress(data)[:12]),
        (".json.gz", lambda data: data),
    ],
)
def test_a_corrupt_file_is_named_and_skipped(connection, tmp_path, kind, suffix, corrupt):
    games = [GameBuilder(1), GameBuilder(2)]
    for game in games:
        game.add_frame(game.add_pass([60, 40], [80, 20]), TEAMMATES, OPPONENTS)
    directory = write_open_data(tmp_path, {MEN: games}) / kind
    path = directory / f"2{suffix}"
    path.write_bytes(corrupt((directory / "2.json").read_bytes()))
    table = "events" if kind == "events" else "frames"
    assert list(read_files(connection, table, [directory / "1.json", path])) == [path]
    assert connection.execute(f"select game_id from {table}").fetchall() == [(1,)]


@pytest.mark.parametrize("arguments", [{"events": 0}, {"min_stability": 95}, {"min_stability": float("nan")}])
def test_an_argument_out_of_range_is_rejected(tmp_path, arguments):
    with pytest.raises(SportsdError, match=f"{next(iter(arguments))} must be"):
        generate_release(tmp_path, tmp_path / "release", **arguments)

"""Small simulated games in StatsBomb's open-data layout. Locations are on its 120 x 80 grid."""

import gzip
import json
import math
from random import Random
from uuid import UUID

MEN = (901, "Test Cup", 1, "2030", "male")
WOMEN = (902, "Women's Test Cup", 7, "2030/2031", "female")
TEAMS = ("Côte d'Avrenna", "Brixolia / North")
PLAYERS = ("Zoë O'Hara-Øst", "=Ann ../Üx", "山田 花子")
NICKNAMES = {PLAYERS[0]: "Zozo O'Hara"}


class GameBuilder:
    """Collects one game's events and frames. `targets` maps a pass's uuid to the location of its intended receiver."""

    def __init__(self, game_id):
        self.game_id, self.random = game_id, Random(game_id)
        self.events, self.frames, self.targets = [], [], {}
        self.period, self.seconds = 1, 0.0

    def add_event(self, type_name, location=None, *, team=0, duration=1.0, **fields):
        minute, second = divmod(self.seconds, 60)
        event = {
            "id": str(UUID(int=self.random.getrandbits(128))),
            "index": len(self.events) + 1,
            "period": self.period,
            "timestamp": f"00:{minute:02.0f}:{second:06.3f}",
            "minute": int(minute),
            "second": int(second),
            "type": {"name": type_name},
            "team": {"id": team + 1, "name": TEAMS[team]},
            "player": {"id": 1, "name": PLAYERS[len(self.events) % 3]},
            "duration": duration,
            **({"location": location} if location else {}),
            **fields,
        }
        self.events.append(event)
        self.seconds += duration
        return event

    def add_frame(self, event, teammates, opponents, *, keeper=None, own_keeper=None, actor=None):
        players = [
            (actor or event["location"], True, True, False),
            *((location, True, False, False) for location in teammates),
            *((location, False, False, False) for location in opponents),
            *([(keeper, False, False, True)] if keeper else []),
            *([(own_keeper, True, False, True)] if own_keeper else []),
        ]
        self.frames.append(
            {
                "event_uuid": event["id"],
                "visible_area": [10, 0, 120, 0, 120, 80, 20, 80, 10, 0],
                "freeze_frame": [
                    dict(zip(("location", "teammate", "actor", "keeper"), player, strict=True)) for player in players
                ],
            }
        )

    def add_pass(self, start, end, *, receipt=None, team=0, outcome=None, body_part="Right Foot", **names):
        details = {"end_location": end} | name_fields(outcome=outcome, body_part=body_part, **names)
        event = self.add_event("Pass", start, team=team, **{"pass": details})
        if receipt:
            result = name_fields(outcome=outcome and "Incomplete")
            receipt_event = self.add_event("Ball Receipt*", receipt, team=team, ball_receipt=result)
            event["related_events"] = [receipt_event["id"]]
        return event

    def add_shot(self, start, xg, *, team=0, outcome="Saved", type="Open Play"):
        details = {"end_location": [120, 40, 1], "statsbomb_xg": xg}
        details |= name_fields(outcome=outcome, type=type, body_part="Left Foot")
        return self.add_event("Shot", start, team=team, shot=details)


def name_fields(**names):
    return {field: {"name": name} for field, name in names.items() if name}


def simulate_game(game_id, action_count=260):
    """Players prefer open teammates near the goal, and a pass to a marked teammate usually fails."""
    game = GameBuilder(game_id)
    random = game.random

    def draw_location(x, spread):
        return [round(min(max(random.gauss(x, spread), 2), 117), 1), round(random.uniform(8, 72), 1)]

    game.add_event("Starting XI", tactics={"formation": 442})
    team, ball = 0, [60.1, 40.1]
    for index in range(action_count):
        if index == action_count // 2:
            game.period, game.seconds = 2, 0.0
        teammates = [draw_location(ball[0] + 6, 14) for _ in range(random.randint(2, 7))]
        opponents = [draw_location(ball[0] + 18, 14) for _ in range(7)]
        spaces = [min(math.dist(teammate, opponent) for opponent in opponents) for teammate in teammates]
        xg = 0.8 * math.exp(-math.dist(ball, (120, 40)) / 11)
        if random.random() < 5 * xg - 0.15:
            event = game.add_shot(ball, xg, team=team, outcome="Goal" if random.random() < xg else "Saved")
            team, ball = 1 - team, draw_location(50, 10)
        else:
            space, target = max(
                zip(spaces, teammates, strict=True),
                key=lambda pair: pair[0] - math.dist(pair[1], (120, 40)) / 2 + random.gauss(0, 8),
            )
            is_complete = random.random() < 1 / (1 + math.exp(3 - space / 1.5))
            event = game.add_pass(
                ball, target, receipt=target, team=team, outcome=None if is_complete else "Incomplete"
            )
            game.targets[event["id"]] = target
            team, ball = (team, target) if is_complete else (1 - team, [120 - target[0], 80 - target[1]])
        x = event["location"][0]
        game.add_frame(
            event, teammates, opponents, keeper=[118, 40] if x > 80 else None, own_keeper=[1, 40] if x < 25 else None
        )
    game.period, game.seconds = 5, 0.0
    game.add_frame(game.add_shot([108, 40], 0.78, type="Penalty"), [[60, 40], [60, 42]], [[60, 38]])
    return game


def write_json(path, content, *, compress=False):
    path.parent.mkdir(parents=True, exist_ok=True)
    data = json.dumps(content, indent=1, ensure_ascii=False).encode()
    if compress:
        path, data = path.with_suffix(".json.gz"), gzip.compress(data, 1)
    path.write_bytes(data)


def write_open_data(directory, games_by_season, *, compress=False, teams=None):
    """`teams` maps a game id to two names (default: TEAMS). competitions.json also lists a season with no files."""
    fields = ("competition_id", "competition_name", "season_id", "season_name", "competition_gender")
    seasons = [
        dict(zip(fields, season, strict=True)) for season in (*games_by_season, (9, "Absent", 9, "1999", "male"))
    ]
    write_json(directory / "competitions.json", seasons)
    for season, games in zip(seasons, games_by_season.values(), strict=False):
        matches = [
            {
                "match_id": game.game_id,
                "competition": season,
                "season": season,
                "home_team": {
                    "home_team_name": (teams or {}).get(game.game_id, TEAMS)[0],
                    "managers": [{"name": "A Manager"}],
                },
                "away_team": {"away_team_name": (teams or {}).get(game.game_id, TEAMS)[1]},
            }
            for game in games
        ]
        write_json(directory / "matches" / str(season["competition_id"]) / f"{season['season_id']}.json", matches)
        for game in games:
            write_json(directory / "events" / f"{game.game_id}.json", game.events, compress=compress)
            write_json(directory / "three-sixty" / f"{game.game_id}.json", game.frames, compress=compress)
            lineup = [{"player_name": name, "player_nickname": NICKNAMES.get(name)} for name in PLAYERS]
            write_json(directory / "lineups" / f"{game.game_id}.json", [{"lineup": lineup}] * 2, compress=compress)
    return directory

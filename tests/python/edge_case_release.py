"""One release with a split for each case that is worked by hand, and for each implausible input."""

import json
import math
from random import Random

from support import create_event, create_key_rows, write_csv, write_key, write_responses

MARKUP_NAME = "<img src=x onerror=alert(1)>$icon {{7}} &amp;"


def build_edge_case_database(build_once):
    def write_release(directory):
        write_worked_splits(directory)
        write_implausible_splits(directory)
        return directory

    return build_once("edge_cases", write_release)


def write_worked_splits(release):
    def add_split(split, events, **runs):
        events = [
            create_event(f"{item['game']}__{split}{number}", item["options"], game=item["game"], human=item["human"])
            for number, item in enumerate(events)
        ]
        write_key(release, **{split: events})
        for name, entries in runs.items():
            write_responses(release, name, dict(zip([item["uid"] for item in events], entries, strict=True)), split)
        return events

    add_split(
        "one",
        [create_event("")],
        weights=[{"q1_prob": {"A": 0.5, "B": 0.3, "SHOOT": 0.2}}],
        omits=[{"q1_prob": {"A": 0.76, "B": 0.19}}],
        negative=[{"q1_prob": {"A": 1.2, "B": -0.2}}],
        infinite=[{"q1_prob": {"A": 0.6, "B": 0.4, "SHOOT": math.inf}}],
        zeros=[{"q1_prob": {"A": 0, "B": 0}}],
        ordered=[{"q1_prob": ["A", "SHOOT", "B"]}],
        flat=[{"q2_value": {"A": 0.5, "B": 0.5, "SHOOT": 0.5}, "q3_ev": {"B": 0.3, "A": 0.3, "SHOOT": 0.1}}],
        huge=[{probe: {"A": 1e308, "B": 9e307, "SHOOT": -1e308} for probe in ("q1_prob", "q2_value", "q3_ev")}],
        twice=[{"q3_ev": {"A": 0.2, "a": 0.8, "B": 0.1, "SHOOT": 0.05}}],
    )
    add_split(
        "tie",
        [create_event("", {"A": 0.1, "B": 0.1, "SHOOT": 0.01})],
        m=[{"q1_prob": {"A": 0.5, "B": 0.3, "SHOOT": 0.2}}],
    )
    add_split(
        "ranks",
        [create_event("", {"A": 0.05, "B": 0.03, "C": 0.03, "D": 0.01})],
        m=[{"q3_ev": {"A": 0.4, "B": 0.4, "C": 0.1, "D": 0.1}}],
    )
    add_split(
        "letters",
        [create_event("", {a: 0.01 * i for i, a in enumerate("ABCDE"[:k])}, game=f"g{k}") for k in (2, 4, 5)],
        m=["A", "A", "C"],
        silent=["A", "A", "I cannot tell"],
    )
    ten_passes = {action: 0.01 * index for index, action in enumerate("ABCDEFGHIJ")}
    add_split(
        "rare_letter", [create_event("", ten_passes, game=f"g{i // 2}") for i in range(14)], m=list("ABCDEFGHIABCDE")
    )
    add_split("repeated", [create_event("")], seed_0=["B"], seed_1=["SHOOT"])
    repeats = [{"contestant": f"seed_{index}", "experiment": "seeds", "repeat_index": index} for index in (0, 1)]
    write_csv(release / "responses" / "runs.csv", repeats)
    add_split("shot", [create_event("", {"A": 0.04, "B": 0.01, "SHOOT": 0.1})], m=["B"])
    add_split("strata", [create_event("", human=action, game=action) for action in ("A", "B", "SHOOT")])

    rng = Random(0)
    events = [create_event("", {a: rng.random() for a in "ABCD"}, game=f"g{i % 3}") for i in range(12)]
    chances = [{a: rng.randrange(1, 100) for a in "ABCD"} for _ in events]
    distributions = [dict(zip("ABCD", rng.sample([50, 30, 15, 5], 4), strict=True)) for _ in events]
    others = [{probe: {a: rng.random() for a in "ABCD"} for probe in ("q2_value", "q3_ev")} for _ in events]
    runs = {
        f"{name}_{divisor}": [
            {"q1_prob": {a: value / divisor for a, value in q1.items()}} | other
            for q1, other in zip(percentages, others, strict=True)
        ]
        for name, percentages in [("chances", chances), ("distributions", distributions)]
        for divisor in (1, 100)
    }
    add_split("percentages", events, **runs)

    ratings = {"A": 0.5, "B": 0.3, "SHOOT": 0.2}
    add_split(
        "ablated",
        [create_event("", game="g1"), create_event("", game="g2")],
        crossed=[{"q3_ev": ratings}] * 2,
        crossed__text=["B", "SHOOT"],
        fallback=[{"q3_ev": ratings, "q1_prob": ratings}] * 2,
        fallback__text=[{"q1_prob": {"B": 1}}] * 2,
    )
    add_split("equal", [create_event("", {"A": 0.1, "B": 0.1}), create_event("", {"A": 0.2}), create_event("")])

    # The player always takes B, which gives up .06, except in the last event.
    options, truth = create_key_rows(
        add_split("delta", [create_event("", human="B")] * 199 + [create_event("", human="A")])
    )
    truth[0] |= {"V_optimal": 0.9, "V_human": 0.9, "Delta": 0}
    truth[1] |= {"V_human": 0.08, "Delta": 0.02}
    truth[2] |= {"V_human": 0.0399, "Delta": 0.0601}
    truth[3] |= {"human_letter": "Z"}
    truth[199] |= {"V_human": 0.07, "Delta": 0.03}
    write_csv(release / "answer_key" / "delta_options.csv", options)
    write_csv(release / "answer_key" / "delta_ground_truth.csv", truth)


def create_events(split, *, n_options=5, scale=1, n_games=12, is_player_right=None):
    rng = Random(split)
    events = []
    for number in range(60):
        actions = [*"ABCDEFGHIJKLMN"[: n_options - 1], "SHOOT"]
        options = {action: round(rng.uniform(0, 0.15) * scale, 5) for action in actions}
        human = max(options, key=options.get) if is_player_right or number < 9 else rng.choice(actions)
        game = f"g{number % n_games}"
        events.append(create_event(f"{game}__{split}{number}", options, game=game, human=human))
    return events


def write_split(directory, split, events, **truth_columns):
    options, truth = create_key_rows(events)
    write_csv(directory / "answer_key" / f"{split}_options.csv", options)
    write_csv(directory / "answer_key" / f"{split}_ground_truth.csv", [row | truth_columns for row in truth])


def write_implausible_splits(directory):
    """Each split and each run is named after the one thing that is wrong with it."""
    keys = {
        "good": create_events("good"),
        "other": create_events("other"),
        "percent": create_events("percent", scale=100),
        "crowded": create_events("crowded", n_options=13),
        "one_game": create_events("one_game", n_games=1),
        "perfect": create_events("perfect", is_player_right=True),
        "flat": create_events("flat"),
    }
    for item in keys["flat"][:20]:
        item["options"] = dict.fromkeys(item["options"], 0.1)
    for split, events in keys.items():
        write_split(directory, split, events)
    write_split(directory, "seconds", create_events("seconds"), minute=3000)

    def add_run(name, rate, *, split="good", n_events=60, seed=None, probe="q3_ev", record=None):
        rng = Random(seed or name)
        entries = {
            item["uid"]: {probe: {action: rate(action, ev, rng.random()) for action, ev in item["options"].items()}}
            for item in keys[split][:n_events]
        }
        path = write_responses(directory, name, entries, split)
        if record is not None:
            path.with_name(f"run_{name}.json").write_text(json.dumps(record | {"n_entries": len(entries)}))

    def rate_sensibly(action, ev, noise):
        return ev + noise / 5

    add_run("sensible", rate_sensibly, probe="q1_prob")
    add_run("stopped", rate_sensibly, n_events=40)
    add_run("interrupted", rate_sensibly, n_events=10, record={"limit": None, "subset": None})
    add_run("limited", rate_sensibly, n_events=10, record={"limit": 10, "subset": None})
    add_run("limited_and_interrupted", rate_sensibly, n_events=11, record={"limit": 20, "subset": None})
    add_run("limit_above_release", rate_sensibly, record={"limit": 5000, "subset": None})
    add_run("subset", rate_sensibly, n_events=12, record={"limit": 50, "subset": "12 of 60 events"})
    add_run("format_2_trial", rate_sensibly, n_events=13, record={"sportsd_version": "0.2.0"})
    add_run("trial_a", rate_sensibly, n_events=14)
    add_run("trial_b", rate_sensibly, n_events=14)
    for split in ("good", "other"):
        add_run("limited_in_two_splits", rate_sensibly, split=split, n_events=15, record={"limit": 30, "subset": None})
    add_run("logits", lambda action, ev, noise: 8 * noise - 4, probe="q1_prob")
    add_run(MARKUP_NAME, lambda action, ev, noise: (action == "A") + noise / 2)
    add_run("constant", lambda action, ev, noise: 0.5)
    add_run("percent", lambda action, ev, noise: 100 * noise, probe="q1_prob")
    add_run("leak", lambda action, ev, noise: ev)
    add_run("backwards", lambda action, ev, noise: -ev)
    add_run("original", rate_sensibly, seed=1)
    add_run("copy", rate_sensibly, seed=1)
    add_run("inconsistent", lambda action, ev, noise: ev + noise / 12)
    add_run("inconsistent", lambda action, ev, noise: noise - ev, split="other")

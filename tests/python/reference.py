"""The scoring rules and statistics in plain Python and statsmodels: an oracle that shares nothing with the SQL."""

import json
import math
import re
from collections import defaultdict
from statistics import fmean

import numpy as np
import statsmodels.api as sm
from support import read_csv

PROBES = ("q3_ev", "q1_prob", "q2_value")
MEASURES = ("regret", "skill", "accuracy")


class Pairs(list):
    """A JSON object as written, with any repeated keys."""


def read_key(release):
    """{split: {uid: event}}, where an event has options, shot, game, stratum and human."""
    key = defaultdict(dict)
    for path in sorted(release.glob("answer_key/*_options.csv")):
        split = path.name.removesuffix("_options.csv")
        for row in read_csv(path):
            event = key[split].setdefault(row["uid"], {**row, "options": {}, "shot": None})
            event["options"][row["action"]] = float(row["ev"])
            if row["type"] == "shot":
                event["shot"] = row["action"]
        for row in read_csv(path.with_name(f"{split}_ground_truth.csv")):
            event = key[split][row["uid"]]
            event["human"] = event["shot"] if row["human_took"] == "shot" else row["human_letter"]
    return key


def score_actions(event, actions):
    values = event["options"]
    best, chance = max(values.values()), fmean(values.values())
    chosen = [values[action] for action in actions or values]
    return {
        "regret": fmean(best - ev for ev in chosen),
        "skill": 1.0 if min(values.values()) == best else fmean((ev - chance) / (best - chance) for ev in chosen),
        "accuracy": fmean(ev == best for ev in chosen),
    }


def number(value):
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        return float(value) if math.isfinite(float(value)) else None
    except ValueError:
        return None


def normalize_label(label):
    return re.sub(r"^PASS(_| TO )", "", label.strip().upper()).replace("SHOT", "SHOOT")


def stated_ratings(probe):
    if isinstance(probe, Pairs):
        return [(label, number(value)) for label, value in probe]
    if not isinstance(probe, list):
        return []
    if all(isinstance(item, str) for item in probe):
        first_mentions = dict.fromkeys(map(normalize_label, probe))
        return [(label, -index) for index, label in enumerate(first_mentions)]
    ratings = []
    for item in probe:
        label, rest = (
            (dict(item)["action"], [v for k, v in item if k != "action"])
            if isinstance(item, Pairs)
            else (item[0], item[1:])
        )
        numbers = [n for n in map(number, rest) if n is not None]
        ratings.append((label, numbers[0] if len(numbers) == 1 else None))
    return ratings


def top_actions(event, probe):
    by_action = defaultdict(list)
    for label, rating in stated_ratings(probe):
        label = normalize_label(label)
        by_action[event["shot"] if label == "SHOOT" else label].append(rating)
    usable = {
        action: ratings[0]
        for action, ratings in by_action.items()
        if action in event["options"] and len(ratings) == 1 and ratings[0] is not None
    }
    return [action for action, rating in usable.items() if rating == max(usable.values())]


def score_file(events, text, probe):
    """{uid: scores} on the file's own events if it is partial, and otherwise on all."""
    entries = {uid: entry for uid, entry in json.loads(text, object_pairs_hook=Pairs) if uid in events}
    scores = {}
    for uid in entries if len(entries) < 0.95 * len(events) else events:
        entry = entries.get(uid)
        if probe == "choice":
            stated = [entry] if isinstance(entry, str) else None
        else:
            stated = dict(entry).get(probe) if isinstance(entry, Pairs) else None
        actions = top_actions(events[uid], stated)
        scores[uid] = {**score_actions(events[uid], actions), "is_answered": bool(actions)}
    return scores


def score_release(release):
    """{(contestant, probe): {(split, uid): scores}} for every response file and the players."""
    key = read_key(release)
    runs = defaultdict(dict)
    for split, events in key.items():
        for uid, event in events.items():
            runs["players", "choice"][split, uid] = {**score_actions(event, [event["human"]]), "is_answered": True}
        for path in release.glob(f"responses/{split}/responses_*.json"):
            text = path.read_text(encoding="utf-8")
            for probe in [probe for probe in PROBES if f'"{probe}"' in text] or ["choice"]:
                for uid, scores in score_file(events, text, probe).items():
                    runs[path.stem.removeprefix("responses_"), probe][split, uid] = scores
    return key, runs


def fit_clustered_mean(values, games):
    groups = np.unique([str(game) for game in games], return_inverse=True)[1]
    fit = sm.OLS(np.array(values, float), np.ones(len(values))).fit(
        cov_type="cluster", cov_kwds={"groups": groups}, use_t=True
    )
    low, high = fit.conf_int()[0]
    return {
        "": fit.params[0],
        "_se": fit.bse[0],
        "_low": low,
        "_high": high,
        "p": fit.pvalues[0],
        "df": groups.max(),
    }

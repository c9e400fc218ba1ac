"""The explanation marts against scipy, statsmodels, scikit-learn and plain Python, with ties and missing values."""

import math
from collections import defaultdict
from functools import cache
from itertools import combinations, pairwise
from random import Random
from statistics import fmean

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.metrics import brier_score_loss
from statsmodels.stats.multitest import multipletests
from support import ROOT, create_event, create_key_rows, write_csv, write_responses

import sportsd

MARTS = sorted(path.stem for path in (ROOT / "models" / "marts" / "explanations").glob("*.sql"))
PROBES = ["q1_prob", "q2_value", "q3_ev"]
SPLITS = ["men", "women", "all"]
RANGES = {
    **dict.fromkeys(["copy_rate", "same_top_rate", "shot_rate", "agreement"], (0, 1)),
    **dict.fromkeys(["regret", "expected_regret", "realized_delta"], (0, None)),
    **dict.fromkeys(["wrong_shot", "wrong_pass", "wrong_teammate"], (0, None)),
    **dict.fromkeys(["spearman", "kendall"], (-1, 1)),
    "brier": (0, 2),
}


def create_events(split, rng):
    """Both splits use the same game codes and uids. Coarse values make ties."""
    for number in range(120 if split == "men" else 90):
        game = f"g{rng.randrange(9 if split == 'men' else 6)}"
        actions = list("ABCDE"[: rng.randrange(6)])
        actions += ["SHOOT"] * (not actions or rng.random() < 0.7)
        options = {action: rng.choice([-0.02, 0, 0.003, 0.01, 0.03, 0.05, 0.2]) for action in actions}
        yield create_event(f"{game}__{number}", options, game=game, human=rng.choice(actions)) | {
            "split": split,
            "minute": rng.choice(["", 0, 14, 15, 44, 60, 89, 90, 121]),
            "actor_x": rng.choice(["", 0, 17.5, 60, 87.4, 105]),
            "actor_y": rng.choice([0, 22, 23, 50, 68]),
        }


def create_entry(item, rng, *, is_distribution):
    entry = {}
    for probe in PROBES:
        ratings = {
            action: round(abs(ev * 3 + rng.gauss(0.3, 0.2)), 1)
            for action, ev in item["options"].items()
            if rng.random() < 0.93
        }
        if probe == "q1_prob" and is_distribution and sum(ratings.values()):
            ratings = {action: round(value / sum(ratings.values()), 2) for action, value in ratings.items()}
        if ratings and rng.random() < 0.02:
            ratings[rng.choice(list(ratings))] = rng.choice([math.nan, -0.01])
        if rng.random() < 0.98:
            entry[probe] = dict(rng.sample(list(ratings.items()), len(ratings)))
    return entry


def create_runs(rng):
    runs = {}
    for name in ["weights", "success", "success__text", "trial", "men_only", "uneven"]:
        chosen = [item for item in EVENTS if name != "men_only" or item["split"] == "men"]
        runs[name] = {
            (item["split"], item["uid"]): create_entry(item, rng, is_distribution=name == "weights")
            for position, item in enumerate(chosen)
            if position % (2 if name == "trial" else 50) != 1
        }
    # Its headline is q3_ev among the men, and q1_prob among the women and in `all`.
    for (split, _), entry in runs["uneven"].items():
        if split == "women":
            entry.pop("q3_ev", None)
    return runs


EVENTS = [item for split in ("men", "women") for item in create_events(split, Random(split))]
for item, row in zip(EVENTS, create_key_rows(EVENTS)[1], strict=True):
    item["stratum"] = row["stratum"]
    # The direction of attack is inferred from where the shots are.
    if item["human"] == "SHOOT" and item["actor_x"] in (0, 17.5):
        item["actor_x"] = 87.4
RUNS = create_runs(Random(3))
CASES = [(name, split) for name in RUNS for split in SPLITS if name != "men_only" or split == "men"]


def write_release(release):
    for split in ("men", "women"):
        events = [item for item in EVENTS if item["split"] == split]
        options, truth = create_key_rows(events)
        for item, row in zip(events, truth, strict=True):
            row.update({name: item[name] for name in ("minute", "actor_x", "actor_y")})
        write_csv(release / "answer_key" / f"{split}_options.csv", options)
        write_csv(release / "answer_key" / f"{split}_ground_truth.csv", truth)
        for name, entries in RUNS.items():
            if own := {uid: entry for (where, uid), entry in entries.items() if where == split}:
                write_responses(release, name, own, split)
    return release


@pytest.fixture(scope="module")
def rows(build_once):
    with sportsd.connect(build_once("explanations", write_release)) as warehouse:
        read = cache(lambda mart: warehouse.rows(f"from {mart}"))
        yield lambda mart, **where: [row for row in read(mart) if where.items() <= row.items()]


def get_probes(name, split):
    return PROBES[:2] if name == "uneven" and split != "men" else PROBES


def get_headline(name, split):
    return "q3_ev" if "q3_ev" in get_probes(name, split) else "q1_prob"


def get_scored_events(name, split):
    return [
        item
        for item in EVENTS
        if split in (item["split"], "all") and (name != "trial" or (item["split"], item["uid"]) in RUNS[name])
    ]


def get_stated_ratings(name, item, probe):
    return RUNS[name].get((item["split"], item["uid"]), {}).get(probe, {})


def get_usable_ratings(name, item, probe):
    return {action: value for action, value in get_stated_ratings(name, item, probe).items() if math.isfinite(value)}


def get_top_actions(values):
    return [action for action, value in values.items() if value == max(values.values())]


def get_answers(name, split):
    """Each scored event, with the actions picked. They are empty where the run gave no answer."""
    return [
        (item, get_top_actions(get_usable_ratings(name, item, get_headline(name, split))))
        for item in get_scored_events(name, split)
    ]


def compute_regret(item, picks=()):
    values = item["options"]
    return fmean(max(values.values()) - values[action] for action in picks or values)


def compute_share(action, picks):
    return (action in picks) / len(picks)


def estimate_mean(column, pairs, chance_variances=()):
    """A mean with its error and interval, from statsmodels. `pairs` holds an event and a value."""
    values = np.array([value for _, value in pairs], dtype=float)
    _, games = np.unique([item["split"] + item["game"] for item, _ in pairs], return_inverse=True)
    columns = [values.mean(), None, None, None]
    if games.max() > 0:
        fit = sm.OLS(values, np.ones(len(values))).fit(cov_type="cluster", cov_kwds={"groups": games}, use_t=True)
        error = max(fit.bse[0], math.sqrt(sum(chance_variances)) / len(values))
        interval = values.mean() + stats.t.ppf([0.025, 0.975], games.max()) * error
        interval = np.clip(interval, *RANGES.get(column, (-np.inf, np.inf)))
        columns[1:] = [error, *interval] if error > 1e-13 else [0, None, None]
    names = [column + suffix for suffix in ("", "_se", "_low", "_high")]
    return dict(zip(names, columns, strict=True)) | {"n_events": len(values), "n_games": games.max() + 1}


def compute_p_value(columns, column):
    return 2 * stats.t.sf(abs(columns[column] / columns[f"{column}_se"]), columns["n_games"] - 1)


def assert_row(found, expected):
    [row] = found
    for name, value in expected.items():
        assert row[name] == (None if value is None else pytest.approx(value, rel=1e-9, abs=1e-13)), name


def correlate_events(events, left, right):
    """The events where both rank correlations are defined, and the columns that they give."""
    defined = []
    for item in events:
        x, y = left(item), right(item)
        pairs = [(x[action], y[action]) for action in x if action in y]
        if len({a for a, _ in pairs}) > 1 and len({b for _, b in pairs}) > 1:
            defined.append((item, list(zip(*pairs, strict=True))))
    return [item for item, _ in defined], {
        **estimate_mean("spearman", [(item, stats.spearmanr(*xy).statistic) for item, xy in defined]),
        **estimate_mean("kendall", [(item, stats.kendalltau(*xy, variant="b").statistic) for item, xy in defined]),
        "n_undefined": len(events) - len(defined),
    }


@pytest.mark.parametrize("mart", ["regret_parts", "imitation", "letter_bias", "regret_by_context"])
def test_headline_marts_have_the_rows_of_the_leaderboard(rows, mart):
    def get_keys(relation):
        return {
            (row["contestant"], row["split"], row["probe"], row["is_partial"]) for row in rows(relation, kind="model")
        }

    assert get_keys(mart) == get_keys("leaderboard")
    assert get_keys(mart) == {(name, split, get_headline(name, split), name == "trial") for name, split in CASES}


@pytest.mark.parametrize(("name", "split"), CASES)
def test_regret_parts(rows, name, split):
    measured = defaultdict(list)
    for item, picks in get_answers(name, split):
        values = item["options"]
        picks = picks or list(values)
        best = max(values.values())
        best_pass = max((ev for action, ev in values.items() if action != "SHOOT"), default=None)
        passes = [action for action in picks if action != "SHOOT"]
        for column, total in {
            "wrong_shot": best - values["SHOOT"] if "SHOOT" in picks else 0,
            "wrong_pass": sum(best - best_pass for _ in passes),
            "wrong_teammate": sum(best_pass - values[action] for action in passes),
            "shot_rate": "SHOOT" in picks,
        }.items():
            measured[column].append((item, total / len(picks)))
    events = get_scored_events(name, split)
    expected = {
        "player_shot_rate": fmean(item["human"] == "SHOOT" for item in events),
        "optimal_shot_rate": fmean(compute_share("SHOOT", get_top_actions(item["options"])) for item in events),
        "chance_shot_rate": fmean(compute_share("SHOOT", item["options"]) for item in events),
    }
    for column, pairs in measured.items():
        expected |= estimate_mean(column, pairs)
    assert_row(rows("regret_parts", contestant=name, split=split), expected)


def test_the_parts_sum_to_the_leaderboards_regret_for_every_contestant(rows):
    assert {row["kind"] for row in rows("regret_parts")} == {"model", "human", "baseline"}
    for row in rows("regret_parts"):
        total = row["wrong_shot"] + row["wrong_pass"] + row["wrong_teammate"]
        assert_row(rows("leaderboard", contestant=row["contestant"], split=row["split"]), {"regret": total})
        assert_row([row], {"regret": total})


@pytest.mark.parametrize(("name", "split"), CASES)
def test_imitation(rows, name, split):
    cases = [
        (item, picks) for item, picks in get_answers(name, split) if picks and compute_regret(item, [item["human"]])
    ]
    copies = [(item, compute_share(item["human"], picks)) for item, picks in cases]
    excesses = [(item, value - 1 / len(item["options"])) for item, value in copies]
    chances = np.array([1 / len(item["options"]) for item, _ in cases])
    excess = estimate_mean("excess", excesses, chances * (1 - chances))
    mistakes = [fmean(compute_regret(item, [action]) > 0 for action in picks) for item, picks in cases]
    n_wrong = [len(item["options"]) - len(get_top_actions(item["options"])) for item, _ in cases]
    expected = estimate_mean("copy_rate", copies) | excess
    expected |= {
        "chance_copy_rate": fmean(1 / len(item["options"]) for item, _ in cases),
        "p_value": compute_p_value(excess, "excess"),
        "shared_mistake_rate": sum(value for _, value in copies) / sum(mistakes),
        "chance_shared_mistake_rate": np.average(1 / np.array(n_wrong), weights=mistakes),
    }
    assert_row(rows("imitation", contestant=name, split=split), expected)


@pytest.mark.parametrize(("name", "split"), CASES)
def test_probe_quality(rows, name, split):
    assert len(rows("probe_quality", contestant=name, split=split)) == len(get_probes(name, split))
    for probe in get_probes(name, split):
        _, expected = correlate_events(
            get_scored_events(name, split),
            lambda item, probe=probe: get_usable_ratings(name, item, probe),
            lambda item: item["options"],
        )
        expected["is_headline"] = probe == get_headline(name, split)
        assert_row(rows("probe_quality", contestant=name, split=split, probe=probe), expected)


@pytest.mark.parametrize(("name", "split"), CASES)
def test_probe_agreement(rows, name, split):
    pairs = list(combinations(get_probes(name, split), 2))
    assert len(rows("probe_agreement", contestant=name, split=split)) == len(pairs)
    for a, b in pairs:
        events, expected = correlate_events(
            get_scored_events(name, split),
            lambda item, a=a: get_usable_ratings(name, item, a),
            lambda item, b=b: get_usable_ratings(name, item, b),
        )
        same = [
            (
                item,
                fmean(
                    x == y
                    for x in get_top_actions(get_usable_ratings(name, item, a))
                    for y in get_top_actions(get_usable_ratings(name, item, b))
                ),
            )
            for item in events
        ]
        expected |= estimate_mean("same_top_rate", same)
        expected["chance_same_top_rate"] = fmean(1 / len(item["options"]) for item in events)
        assert_row(rows("probe_agreement", contestant=name, split=split, probe_a=a, probe_b=b), expected)


@pytest.mark.parametrize("split", SPLITS)
def test_a_distribution_gets_expected_regret_and_a_brier_score(rows, split):
    def compute_brier(item, weights):
        best = [
            position for position, action in enumerate(item["options"]) if action in get_top_actions(item["options"])
        ]
        if len(best) == 1 < len(weights):
            return brier_score_loss(best, [weights], labels=range(len(weights)), scale_by_half=False)
        return sum((weight - compute_share(position, best)) ** 2 for position, weight in enumerate(weights))

    weighted = []
    for item in get_scored_events("weights", split):
        weights = np.array(
            [get_stated_ratings("weights", item, "q1_prob").get(action, 0) for action in item["options"]]
        )
        if weights.min() >= 0 and weights.sum() > 0:
            weighted.append((item, weights / weights.sum()))
    regrets = [
        (item, np.average([compute_regret(item, [action]) for action in item["options"]], weights=weights))
        for item, weights in weighted
    ]
    expected = estimate_mean("expected_regret", regrets) | estimate_mean(
        "brier", [(i, compute_brier(i, w)) for i, w in weighted]
    )
    expected |= {
        "is_distribution": True,
        "n_undefined": len(get_scored_events("weights", split)) - len(weighted),
        "uniform_regret": fmean(compute_regret(item) for item, _ in weighted),
        "uniform_brier": fmean(compute_brier(item, np.full(len(w), 1 / len(w))) for item, w in weighted),
        "product_spearman": None,
        "product_spearman_se": None,
        "product_error": None,
    }
    assert_row(rows("probability_quality", contestant="weights", split=split), expected)


@pytest.mark.parametrize("split", SPLITS)
def test_a_chance_of_success_is_multiplied_out(rows, split):
    def compute_products(item):
        chances, values = (
            get_usable_ratings("success", item, "q1_prob"),
            get_usable_ratings("success", item, "q2_value"),
        )
        return {action: round(chances[action] * values[action], 12) for action in chances.keys() & values.keys()}

    def get_evs(item):
        return get_usable_ratings("success", item, "q3_ev")

    events, columns = correlate_events(get_scored_events("success", split), compute_products, get_evs)
    totals = [sum(q1.values()) for item in EVENTS if (q1 := get_usable_ratings("success", item, "q1_prob"))]
    expected = {f"product_{name}": value for name, value in columns.items() if name.startswith("spearman")}
    expected |= {
        "is_distribution": False,
        "sums_to_one_share": fmean(0.8999 < total < 1.1001 for total in totals),
        "n_events": len(events),
        "product_error": fmean(
            fmean(
                abs(product - get_evs(item)[action])
                for action, product in compute_products(item).items()
                if action in get_evs(item)
            )
            for item in events
        ),
        **dict.fromkeys(["expected_regret", "expected_regret_se", "brier", "uniform_regret", "uniform_brier"]),
    }
    assert_row(rows("probability_quality", contestant="success", split=split), expected)


@pytest.mark.parametrize(("name", "split"), CASES)
def test_letter_bias(rows, name, split):
    letters = {}
    for letter in "ABCDE":
        cases = [(item, picks) for item, picks in get_answers(name, split) if picks and letter in item["options"]]
        chances = [1 / len(item["options"]) for item, _ in cases]
        excesses = [(item, compute_share(letter, picks) - 1 / len(item["options"])) for item, picks in cases]
        excess = estimate_mean("excess", excesses, [chance * (1 - chance) for chance in chances])
        letters[letter] = excess | {
            "p_value": compute_p_value(excess, "excess"),
            "observed": fmean(compute_share(letter, picks) for _, picks in cases),
            "observed_count": sum(compute_share(letter, picks) for _, picks in cases),
            "chance": fmean(chances),
            "expected_count": stats.poisson_binom(chances).mean(),
            "count_variance": stats.poisson_binom(chances).var(),
            "player": fmean(item["human"] == letter for item, _ in cases),
            "optimal": fmean(compute_share(letter, get_top_actions(item["options"])) for item, _ in cases),
        }
    adjusted = multipletests([columns["p_value"] for columns in letters.values()], method="holm")[1]
    assert len(rows("letter_bias", contestant=name, split=split, aspect="letter")) == len(letters)
    for (letter, columns), p_holm in zip(letters.items(), adjusted, strict=True):
        expected = columns | {"p_holm": p_holm, "family_size": 5, "is_separated": bool(p_holm <= 0.05)}
        assert_row(rows("letter_bias", contestant=name, split=split, letter=letter), expected)


@pytest.mark.parametrize(("name", "split"), CASES)
def test_position_bias(rows, name, split):
    def compute_position(item, picks):
        letters = sorted(set(item["options"]) - {"SHOOT"})
        indices = [letters.index(action) for action in picks if action in letters]
        return fmean(indices) / (len(letters) - 1) if indices and len(letters) > 1 else None

    def compute_mean(values):
        return fmean(value for value in values if value is not None)

    cases = [
        (item, at) for item, picks in get_answers(name, split) if (at := compute_position(item, picks)) is not None
    ]
    variances = [np.linspace(0, 1, len(set(item["options"]) - {"SHOOT"})).var() for item, _ in cases]
    expected = estimate_mean("excess", [(item, at - 0.5) for item, at in cases], variances)
    expected |= {
        "p_value": compute_p_value(expected, "excess"),
        "family_size": 1,
        "observed": compute_mean(at for _, at in cases),
        "chance": 0.5,
        "player": compute_mean(compute_position(item, [item["human"]]) for item, _ in cases),
        "optimal": compute_mean(compute_position(item, get_top_actions(item["options"])) for item, _ in cases),
        "expected_count": None,
    }
    assert_row(rows("letter_bias", contestant=name, split=split, aspect="position"), expected)


def compute_margin(item):
    ordered = sorted(item["options"].values())
    return round(ordered[-1] - ordered[-2], 9) if len(ordered) > 1 else None


@cache
def compute_margin_cuts():
    quartiles = np.quantile(list(filter(None, map(compute_margin, EVENTS))), [0.25, 0.5, 0.75], method="inverted_cdf")
    return sorted({float(f"{quartile:.2g}") for quartile in quartiles})


def get_buckets(item):
    margin, cuts = compute_margin(item), compute_margin_cuts()
    phases = {
        0: "0-14",
        14: "0-14",
        15: "15-29",
        44: "30-44",
        60: "60-74",
        89: "75-89",
        90: "90+",
        121: "90+",
    }
    along = {0: "0-17.5", 17.5: "17.5-35", 60: "52.5-70", 87.4: "70-87.5", 105: "87.5-105"}.get(item["actor_x"])
    across = {0: "0-23", 22: "0-23", 23: "23-45", 50: "45-68", 68: "45-68"}[item["actor_y"]]
    bands = [f"under {cuts[0]}", *(f"{low}-{high}" for low, high in pairwise(cuts)), f"{cuts[-1]}+"]
    return {
        "zone": f"x {along}, y {across}" if along else "unknown",
        "phase": phases.get(item["minute"], "unknown"),
        "n_options": str(len(item["options"])),
        "margin": "unknown" if margin is None else bands[np.digitize(margin, cuts)],
    }


@pytest.mark.parametrize(("name", "split"), [("weights", "all"), ("trial", "women"), ("uneven", "men")])
def test_regret_by_context(rows, name, split):
    groups = defaultdict(list)
    for item, picks in get_answers(name, split):
        for key in get_buckets(item).items():
            groups[key].append((item, picks))
    assert len(rows("regret_by_context", contestant=name, split=split)) == len(groups)
    for (dimension, bucket), cases in groups.items():
        found = rows("regret_by_context", contestant=name, split=split, dimension=dimension, bucket=bucket)
        expected = {
            **estimate_mean("regret", [(item, compute_regret(item, picks)) for item, picks in cases]),
            **estimate_mean(
                "regret_diff", [(i, compute_regret(i, picks) - compute_regret(i, [i["human"]])) for i, picks in cases]
            ),
            "player_regret": fmean(compute_regret(item, [item["human"]]) for item, _ in cases),
            "chance_regret": fmean(compute_regret(item) for item, _ in cases),
            "skill": fmean(
                1 - compute_regret(i, picks) / compute_regret(i) if compute_regret(i) else 1 for i, picks in cases
            ),
            "accuracy": fmean(fmean(compute_regret(i, [a]) == 0 for a in picks or i["options"]) for i, picks in cases),
        }
        assert_row(found, expected)
        [row] = found
        if dimension == "zone" and bucket != "unknown":
            assert (row["x_max"] - row["x_min"], row["y_max"] - row["y_min"]) == pytest.approx((17.5, 68 / 3))
            for item, _ in cases:
                assert row["x_min"] <= item["actor_x"] <= row["x_max"]
                assert row["y_min"] <= item["actor_y"] <= row["y_max"]
        else:
            assert row["x_min"] is row["x_max"] is row["y_min"] is row["y_max"] is None


def test_split_gaps(rows):
    family = {}
    for name in ["weights", "success", "trial"]:
        men, women = (
            estimate_mean("regret", [(item, compute_regret(item, picks)) for item, picks in get_answers(name, split)])
            for split in ("men", "women")
        )
        difference, error = men["regret"] - women["regret"], math.hypot(men["regret_se"], women["regret_se"])
        student = stats.t(min(men["n_games"], women["n_games"]) - 1)
        family[name] = {
            "regret_a": men["regret"],
            "n_events_b": women["n_events"],
            "regret_diff": difference,
            "regret_diff_se": error,
            "regret_diff_low": difference - student.ppf(0.975) * error,
            "p_value": 2 * student.sf(abs(difference) / error),
            "mde": (student.ppf(0.975) + student.ppf(0.8)) * error,
        }
    adjusted = multipletests([columns["p_value"] for columns in family.values()], method="holm")[1]
    for (name, columns), p_holm in zip(family.items(), adjusted, strict=True):
        found = rows("split_gaps", contestant=name, probe="q3_ev", split_a="men", split_b="women")
        assert_row(found, columns | {"p_holm": p_holm, "family_size": 3})
    assert not rows("split_gaps", contestant="men_only")
    assert_row(rows("split_gaps", contestant="oracle"), {"p_value": 1, "has_zero_variance": True, "mde": None})


@pytest.mark.parametrize("stratum", ["low_vaep", "medium_vaep", "high_vaep"])
@pytest.mark.parametrize("name", ["weights", "trial"])
def test_stratum_gaps(rows, name, stratum):
    cases = [(item, picks) for item, picks in get_answers(name, "all") if item["stratum"] == stratum]
    expected = estimate_mean(
        "regret_diff", [(i, compute_regret(i, picks) - compute_regret(i, [i["human"]])) for i, picks in cases]
    )
    expected["player_regret"] = fmean(compute_regret(item, [item["human"]]) for item, _ in cases)
    assert_row(rows("stratum_gaps", contestant=name, probe="q3_ev", split="all", stratum=stratum), expected)


@pytest.mark.parametrize("stratum", ["all", "medium_vaep"])
@pytest.mark.parametrize("split", SPLITS)
def test_player_regret(rows, split, stratum):
    events = [item for item in get_scored_events("players", split) if stratum in (item["stratum"], "all")]
    regrets = [(item, compute_regret(item, [item["human"]])) for item in events]
    zeros = fmean(value == 0 for _, value in regrets)
    expected = estimate_mean("regret", regrets) | estimate_mean("realized_delta", regrets)
    expected |= {"zero_regret_share": zeros, "zero_delta_share": zeros, "n_disagreements": 0}
    assert_row(rows("player_regret", split=split, stratum=stratum), expected)


@pytest.mark.parametrize(("name", "split"), CASES)
def test_regret_distribution(rows, name, split):
    answers = [(item, picks or list(item["options"])) for item, picks in get_answers(name, split)]
    regrets = np.array([compute_regret(item, [action]) for item, picks in answers for action in picks]).round(9)
    weights = np.array([1 / len(picks) for _, picks in answers for _ in picks])
    found = rows("regret_distribution", contestant=name, split=split)
    assert sorted(round(row["regret"], 9) for row in found) == sorted(set(regrets))
    for row in found:
        regret = round(row["regret"], 9)
        share_above = np.average(regrets > regret, weights=weights)
        assert_row([row], {"n_events": weights[regrets == regret].sum(), "share_above": share_above})


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize(("a", "b"), [("weights", "success"), ("trial", "uneven"), ("weights", "weights")])
def test_compare_picks(rows, a, b, split):
    picks_b = {(item["split"], item["uid"]): picks for item, picks in get_answers(b, split)}
    agreements = [
        (item, fmean(x == y for x in picks for y in other_picks))
        for item, picks in get_answers(a, split)
        if picks and (other_picks := picks_b[item["split"], item["uid"]])
    ]
    expected = estimate_mean("agreement", agreements)
    expected["chance_agreement"] = fmean(1 / len(item["options"]) for item, _ in agreements)
    assert_row(rows(f"compare_picks('{a}', '{b}')", split=split, probe_b=get_headline(b, split)), expected)


def test_compare_picks_takes_any_contestant_and_probe_and_names_what_is_missing(rows):
    assert [row["split"] for row in rows("compare_picks('men_only', 'players')")] == ["men"]
    [row] = rows("compare_picks('weights', 'random', probe_name := 'q2_value')", split="all", probe_a="q2_value")
    assert row["agreement"] == pytest.approx(row["chance_agreement"])
    with pytest.raises(sportsd.SportsdError, match="No contestant is named nobody"):
        rows("compare_picks('weights', 'nobody')")
    with pytest.raises(sportsd.SportsdError, match="weights has no scores for the probe choice"):
        rows("compare_picks('weights', 'players', probe_name := 'choice')")


def test_event_difficulty(rows):
    regrets = defaultdict(list)
    for name, split in CASES:
        if split != "all" and not name.endswith("__text"):
            for item, picks in get_answers(name, split):
                if picks:
                    regrets[split, item["uid"]].append([compute_regret(item, [action]) for action in picks])
    assert len(rows("event_difficulty")) == len(EVENTS)
    assert rows("event_difficulty", is_failed_by_all=True) and rows("event_difficulty", is_won_by_all=True)
    for item in EVENTS:
        picked, player = regrets[item["split"], item["uid"]], compute_regret(item, [item["human"]])
        means = [fmean(values) for values in picked]
        expected = {
            "player_regret": player,
            "chance_regret": compute_regret(item),
            "n_models": len(picked),
            "model_regret": fmean(means) if picked else None,
            "best_model_regret": min(means, default=None),
            "model_accuracy": fmean(values.count(0) / len(values) for values in picked) if picked else None,
            "n_beat_player": sum(mean < player - 1e-12 for mean in means),
            "n_lost_to_player": sum(mean > player + 1e-12 for mean in means),
            "is_failed_by_all": all(0 not in values for values in picked) if len(picked) > 1 else None,
            "is_won_by_all": all(mean < player - 1e-12 for mean in means) if len(picked) > 1 else None,
        }
        assert_row(rows("event_difficulty", split=item["split"], uid=item["uid"]), expected)


@pytest.mark.parametrize("db", ["sample_db", pytest.param("standin_db", marks=pytest.mark.slow), "key_only_db"])
def test_every_mart_reads_and_holds_no_nan_or_infinity(request, db):
    with sportsd.connect(request.getfixturevalue(db)) as warehouse:
        for mart in MARTS:
            values = [value for row in warehouse.fetch(f"from {mart}")[1] for value in row]
            assert all(math.isfinite(value) for value in values if isinstance(value, float)), mart
            assert values or mart == "player_disagreements" or (db == "key_only_db" and mart.startswith("prob"))

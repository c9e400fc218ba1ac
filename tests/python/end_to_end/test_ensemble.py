"""`sportsd ensemble` against exact arithmetic on the source files, and against score_picks()."""

import json
from collections import defaultdict
from fractions import Fraction

import pytest
from experiment_release import build_experiment_database
from jinja2 import Template
from pytest import approx
from support import ROOT, SAMPLE

import sportsd
from sportsd.cli.main import main

MEMBERS = ["toy_sharp", "toy_steady", "toy_mimic", "toy_shooter"]


@pytest.fixture
def experiments(build_once):
    with sportsd.connect(build_experiment_database(build_once)) as warehouse:
        yield warehouse


def run_ensemble(warehouse, directory, *arguments):
    return main(["ensemble", "mine", *arguments, "--out", str(directory), "--db", str(warehouse.path)])


def read_probe(path, probe):
    return {uid: entry[probe] for uid, entry in json.loads(path.read_text()).items()}


def select_best(ratings):
    return {action for action, rating in ratings.items() if rating == max(ratings.values())}


@pytest.mark.parametrize(("method", "probe"), [("vote", "q1_prob"), ("mean", "q3_ev")])
def test_numbers_and_ties_equal_exact_arithmetic(sample, tmp_path, method, probe):
    assert run_ensemble(sample, tmp_path, *MEMBERS, "--method", method) == 0
    expected = defaultdict(lambda: defaultdict(Fraction))
    for member in MEMBERS:
        for uid, ratings in read_probe(SAMPLE / f"responses/men/responses_{member}.json", "q3_ev").items():
            best_actions = select_best(ratings)
            for action, rating in ratings.items():
                vote = Fraction(action in best_actions, len(best_actions))
                expected[uid][action] += (vote if method == "vote" else Fraction(str(rating))) / len(MEMBERS)
    actual = read_probe(tmp_path / "men/responses_mine.json", probe)
    assert actual == {uid: approx({key: float(value) for key, value in expected[uid].items()}) for uid in expected}
    assert {uid: select_best(actual[uid]) for uid in actual} == {uid: select_best(expected[uid]) for uid in expected}
    assert method == "mean" or any(len(select_best(ratings)) > 1 for ratings in actual.values())


def test_a_vote_with_partial_and_unanswered_members_scores_as_score_picks(experiments, tmp_path, capsys):
    members = ["uneven_partial", "men_only", "toy_large"]
    assert run_ensemble(experiments, tmp_path, *members) == 0
    assert "some runs have no answer" in capsys.readouterr().err
    query = """
        with votes as (
            select 'mine' as contestant, split, uid, action, sum(1 / n_tied) as rating
            from scores, unnest(answer_actions) as answers (action)
            where scores.contestant in ? and is_headline and status = 'answered'
            group by all
        )
        select regret from score_picks('votes') where split = 'men'
    """
    assert experiments.fetch(query, [members])[1] == [
        (approx(experiments.score(tmp_path / "men/responses_mine.json").regret),)
    ]


def test_an_experiment_stands_for_its_repeats_at_one_step(experiments, tmp_path):
    query = (
        "select list(contestant order by contestant) from runs where experiment = 'toy_rl' and checkpoint_step = 100"
    )
    [(repeats,)] = experiments.fetch(query + " and condition = 'full'")[1]
    assert run_ensemble(experiments, tmp_path, "toy_rl@100", repeats[0]) == 0
    assert json.loads((tmp_path / "men/run_mine.json").read_text())["members"] == repeats
    assert run_ensemble(experiments, tmp_path, "ragged") == 1
    assert run_ensemble(experiments, tmp_path, "ragged", "--force") == 0
    assert len(json.loads((tmp_path / "men/run_mine.json").read_text())["members"]) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["toy_sharp", "toy_sharp"], "at least two runs"),
        (["toy_sharp", "toy_shrap"], "toy_shrap"),
        (["toy_sharp", "players", "--method", "mean"], "players holds picks or ranks"),
        (["toy_sharp", "toy_steady", "--probe", "q9"], "toy_sharp has no probe q9"),
    ],
)
def test_invalid_members_write_nothing(sample, tmp_path, capsys, arguments, message):
    assert run_ensemble(sample, tmp_path, *arguments) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_best_of_n_takes_the_lowest_regret_of_each_event(experiments):
    rows = experiments.rows(Template((ROOT / "analyses/best_of_n_upper_bound.sql").read_text()).render(ref=str))
    row = next(row for row in rows if (row["experiment"], row["checkpoint_step"]) == ("toy_rl", 100))
    query = """
        select split, uid, regret from scores inner join runs using (contestant)
        where is_headline and experiment = 'toy_rl' and checkpoint_step = 100 and runs.condition = ?
    """
    regrets = defaultdict(list)
    for split, uid, regret in experiments.fetch(query, [row["condition"]])[1]:
        regrets[split, uid].append(regret)
    assert row["regret_at_upper_bound"] == approx(sum(map(min, regrets.values())) / len(regrets))
    assert row["regret_at_upper_bound"] < row["regret_of_one_repeat"]

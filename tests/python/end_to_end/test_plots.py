"""Plots show the marts' values, state what they omit, and can be saved."""

import re
from itertools import permutations
from xml.etree import ElementTree

import numpy as np
import pytest
from experiment_release import build_experiment_database
from odd_releases import MARKUP_MODEL, build_many_run_database, build_single_game_database
from stored_studies import extract_study

import sportsd
from sportsd import SportsdError, plots
from sportsd.plots.attribute_chart import compute_name_positions
from sportsd.plots.experiments import TRAIT_TITLES
from sportsd.plots.theme import DARK, LIGHT

SAMPLE_NOTICE = "SYNTHETIC SAMPLE DATA: these are not SportsD results"
PLOT_NAMES = [name for name in plots.__all__ if name not in ("save", "learning_curve", "metric_by_attribute")]
PLOT_ARGUMENTS = {"regret_by_context": ["phase"], "effects": ["condition", "full"]}


def create_plot(name, warehouse, **options):
    return getattr(plots, name)(warehouse, *PLOT_ARGUMENTS.get(name, []), **options)


def render_text(figure, tmp_path):
    """Every piece of text in the figure, after rendering."""
    svg = ElementTree.parse(plots.save(figure, tmp_path / "figure.svg"))
    if hasattr(figure, "axes"):
        return "\n".join(text.get_text() for text in figure.findobj(lambda artist: hasattr(artist, "get_text")))
    return "\n".join(svg.getroot().itertext())


@pytest.fixture
def many_runs(build_once):
    with sportsd.connect(build_many_run_database(build_once)) as warehouse:
        yield warehouse


@pytest.fixture
def single_game(build_once):
    with sportsd.connect(build_single_game_database(build_once)) as warehouse:
        yield warehouse


@pytest.fixture
def experiments(build_once):
    with sportsd.connect(build_experiment_database(build_once)) as warehouse:
        yield warehouse


@pytest.mark.parametrize("name", PLOT_NAMES)
def test_a_plot_of_sample_data_says_so_and_no_other_does(name, sample, single_game, tmp_path):
    text = render_text(create_plot(name, sample), tmp_path)
    assert SAMPLE_NOTICE in text
    assert ("lastframe" if name == "effects" else "toy_sharp") in text
    assert SAMPLE_NOTICE not in render_text(create_plot(name, single_game), tmp_path)


@pytest.mark.parametrize("metric", ["regret", "skill", "accuracy"])
def test_the_interval_plot_holds_the_leaderboard(sample, metric):
    data = plots.leaderboard(sample, metric=metric, split="women").datasets
    expected_rows = sample.rows("from leaderboard where split = 'women' and contestant <> 'oracle' order by regret")
    assert [(row["label"], row["value"], row["low"], row["high"]) for row in data["rows"]] == [
        (row["contestant"], row[metric], row[f"{metric}_low"], row[f"{metric}_high"]) for row in expected_rows
    ]
    assert [line["value"] for line in data["reference"]] == [
        row[metric] for row in expected_rows if row["kind"] == "human"
    ]


def test_rows_are_drawn_best_first_even_without_intervals(single_game, tmp_path):
    chart = plots.leaderboard(single_game, models=["constructor", "model:players"])
    names = [row["label"].strip() for row in chart.datasets["rows"]]
    assert names[:2] == ["best_pass", "constructor"]
    assert [line for line in render_text(chart, tmp_path).splitlines() if line in names] == names


def test_a_cell_of_the_matrix_is_its_row_minus_its_column(sample):
    regret = dict(sample.fetch("select contestant, regret from leaderboard where split = 'all'")[1])
    _, separated = sample.fetch(
        "select contestant_a, contestant_b from comparisons where split = 'all' and is_separated"
    )
    cells = [cell for cell in plots.pairwise(sample).datasets["rows"] if cell["label"] != cell["other"]]
    for cell in cells:
        assert cell["value"] == pytest.approx(regret[cell["label"]] - regret[cell["other"]])
    assert {(cell["label"], cell["other"]) for cell in cells if cell["outcome"] == "Row is better"} == set(separated)
    assert {(cell["other"], cell["label"]) for cell in cells if cell["outcome"] == "Row is worse"} == set(separated)


@pytest.mark.parametrize("split", ["all", "men"])
def test_the_distribution_is_the_share_of_decisions_that_cost_more(sample, split):
    query = """
        select round(options.regret, 12), 1 / n_tied from scores inner join options using (split, uid)
        where contestant = 'toy_sharp' and is_headline and ? in (split, 'all') and action in answer_actions
    """
    regrets, weights = np.array(sample.fetch(query, [split])[1]).T
    rows = plots.regret_distribution(sample, split=split).datasets["rows"]
    curve = {row["regret"]: row["share"] for row in rows if row["label"] == "toy_sharp"}
    assert curve == pytest.approx({regret: np.average(regrets > regret, weights=weights) for regret in regrets})


def test_the_parts_stack_to_the_leaderboard_regret(sample):
    rows = plots.regret_parts(sample).datasets["rows"]
    for name, regret in sample.fetch("select contestant, regret from leaderboard where split = 'all' and rank > 0")[1]:
        assert sum(row["value"] for row in rows if row["label"] == name) == pytest.approx(regret)


def test_a_pitch_has_a_dot_where_each_mistake_was_made(sample):
    players = plots.pitch_mistakes(sample, split="men").axes[0]
    _, positions = sample.fetch(
        "select pitch_x, pitch_y from scores join events using (split, uid) "
        "where contestant = 'players' and split = 'men' and regret > 0"
    )
    assert players.get_title("left") == "players"
    assert sorted(map(tuple, players.collections[-1].get_offsets().tolist())) == sorted(positions)


@pytest.mark.slow
def test_many_runs_are_limited_to_the_best_and_the_caption_says_so(many_runs, tmp_path):
    chart = plots.leaderboard(many_runs, top=5)
    _, best = many_runs.fetch(
        "select contestant from leaderboard where split = 'all' and kind = 'model' order by rank, contestant"
    )
    assert [(row["label"],) for row in chart.datasets["rows"] if row["kind"] == "model"] == best[:5]
    assert f"The best 5 of {len(best)} runs." in render_text(chart, tmp_path)
    assert "not compared" in " ".join(plots.pairwise(many_runs).title["subtitle"])


def test_imitation_shows_shared_mistakes_and_counts_the_events_that_it_uses(sample, tmp_path):
    chart = plots.imitation(sample, models=["toy_mimic"])
    query = """
        select count(*), count_if(run.regret > 0)
        from scores as players inner join scores as run using (split, uid)
        where players.kind = 'human' and players.regret > 0 and run.contestant = 'toy_mimic' and run.is_headline
    """
    [(player_mistake_count, shared_count)] = sample.fetch(query)[1]
    lines = render_text(chart, tmp_path).splitlines()
    assert f"All splits: {player_mistake_count} events in 60 games." in lines and f"{shared_count} events" in lines
    [expected] = sample.rows("from imitation where contestant = 'toy_mimic' and split = 'all'")
    excess = expected["shared_mistake_rate"] - expected["chance_shared_mistake_rate"]
    assert [row["value"] for row in chart.datasets["rows"]] == [pytest.approx(excess)]


def test_the_learning_curve_holds_each_checkpoint_and_the_players(experiments, tmp_path):
    chart = plots.learning_curve(experiments, metric="skill", split="men", experiments=["toy_rl"])
    _, expected = experiments.fetch(
        "select checkpoint_step, skill, skill_low, skill_high from experiment_metrics "
        "where experiment = 'toy_rl' and split = 'men' order by checkpoint_step"
    )
    points = [[row[name] for name in ("x", "value", "low", "high")] for row in chart.datasets["rows"]]
    np.testing.assert_allclose(points, expected)
    [players] = experiments.rows("from leaderboard where kind = 'human' and split = 'men'")
    assert chart.datasets["reference"][0]["value"] == players["skill"]
    assert {"toy_rl", "Players", SAMPLE_NOTICE} <= set(render_text(chart, tmp_path).splitlines())
    assert "The best 1 of 5 experiments." in " ".join(plots.learning_curve(experiments, top=1).title["subtitle"])


def test_an_attribute_plot_has_one_point_per_experiment_with_the_attribute(experiments, tmp_path):
    chart = plots.metric_by_attribute(experiments, "Parameters", colour_by="family")
    query = "select experiment, regret from experiment_metrics where split = 'all' and is_last_checkpoint"
    regrets = dict(experiments.fetch(query)[1])
    sizes = {"toy_rl": 7e9, "toy_sft": 3e9, "toy_small": 1e9, "toy_large": 3e10}
    assert {row["name"].partition(" @ ")[0]: (row["x"], row["value"]) for row in chart.datasets["rows"]} == {
        name: pytest.approx((size, regrets[name])) for name, size in sizes.items()
    }
    text = render_text(chart, tmp_path)
    assert {"30B", "tuned", SAMPLE_NOTICE} <= set(text.splitlines())
    [(count,)] = experiments.fetch(f"select count(*) from ({query} and kind = 'model' and condition = 'full')")[1]
    assert f"without this attribute: {count - len(sizes)}." in text
    with pytest.raises(SportsdError, match="not a number"):
        plots.metric_by_attribute(experiments, "family")


def test_the_names_of_nearby_points_do_not_overlap(experiments, tmp_path):
    chart = plots.metric_by_attribute(experiments, "cost")
    rows = chart.datasets["rows"]
    positions = compute_name_positions([rows[0]["value"]] * 15, rows[0]["low"], rows[0]["high"])
    chart.datasets = chart.datasets | {
        "rows": [rows[0] | {"name": f"name_{index}", "name_y": y} for index, y in enumerate(positions)],
        "reference": [],
    }
    svg = plots.save(chart, tmp_path / "figure.svg").read_text()
    y_pixels = sorted(map(float, re.findall(r"<text[^>]*translate\([^,]+,([^)]+)\)[^>]*>name_", svg)))
    assert len(y_pixels) == 15 and min(np.diff(y_pixels)) > 14


def test_the_tendency_plot_holds_every_trait(sample):
    rows = plots.tendencies(sample, split="men", models=["toy_shooter"]).datasets["rows"]
    expected = sample.rows("from tendencies where contestant = 'toy_shooter' and split = 'men'")
    assert {row["trait"]: row["low"] for row in rows} == pytest.approx(
        {TRAIT_TITLES[row["trait"]]: row["diff_low"] for row in expected}
    )
    assert len(rows) == len(TRAIT_TITLES)


def read_trial_leaderboard(warehouse, function="rank_subset"):
    query = f"""
        with trial_events as (select distinct split, uid from scores where contestant = 'trial')
        from {function}('trial_events', contestants := ['trial', 'uneven_partial']) where split = 'all'
    """
    return warehouse.rows(query)


def test_runs_that_are_partial_on_the_same_events_are_ranked_with_the_players_on_those(experiments):
    expected = [row for row in read_trial_leaderboard(experiments) if row["contestant"] != "oracle"]
    [players] = (row for row in expected if row["kind"] == "human")
    chart = plots.leaderboard(experiments, models=["trial", "uneven_partial"])
    assert [row["label"] for row in chart.datasets["rows"]] == [row["contestant"] for row in expected]
    assert [row["value"] for row in chart.datasets["rows"]] == pytest.approx([row["regret"] for row in expected])
    assert chart.datasets["reference"][0]["value"] == pytest.approx(players["regret"])
    assert f"All splits: 34 of 100 events, in {players['n_games']} games." in chart.title["subtitle"]

    rows = plots.versus_players(experiments, models=["trial", "uneven_partial"]).datasets["rows"]
    assert {row["label"]: row["note"] for row in rows} == {
        row["contestant"]: row["verdict"] for row in expected if row["kind"] == "model"
    }
    cells = plots.pairwise(experiments, models=["trial", "uneven_partial"]).datasets["rows"]
    regrets = {row["contestant"]: row["regret"] for row in expected}
    assert [cell["value"] for cell in cells if cell["label"] != cell["other"]] == pytest.approx(
        [
            regrets[a] - regrets[b]
            for a, b in permutations(filter(["trial", "uneven_partial", "players"].count, regrets), 2)
        ]
    )


def test_a_group_of_partial_runs_follows_the_complete_ones_with_its_own_players(experiments):
    chart = plots.leaderboard(experiments, top=2)
    values = {row["label"]: row["value"] for row in chart.datasets["rows"]}
    expected = [row for row in read_trial_leaderboard(experiments) if row["kind"] != "baseline"]
    assert list(values)[-3:] == [f"{row['contestant']} (34 events)" for row in expected]
    assert list(values.values())[-3:] == pytest.approx([row["regret"] for row in expected])
    assert values["players"] == chart.datasets["reference"][0]["value"] != values["players (34 events)"]
    assert "Some runs cover only 34 of them." in " ".join(chart.title["subtitle"])


def test_other_plots_of_partial_runs_label_the_references_and_count_the_events_used(experiments):
    chart = plots.regret_parts(experiments, models=["trial", "toy_steady__text"])
    assert {row["label"] for row in chart.datasets["rows"]} == {
        *("trial (partial)", "toy_steady__text (partial)", "players (all events)", "random (all events)")
    }
    assert "All splits: 34 to 49 of 100 events" in " ".join(chart.title["subtitle"])


def test_an_experiment_is_drawn_at_its_reported_step_with_all_its_repeats(experiments):
    rows = plots.learning_curve(experiments, experiments=["ragged", "late"]).datasets["rows"]
    assert [(row["label"], row["x"], row["n_repeats"]) for row in rows] == [("late", 100, 1), ("ragged", 503, 3)]
    chart = plots.metric_by_attribute(experiments, "checkpoint_step", experiments=["ragged", "late"], split="men")
    assert {row["name"]: row["n_repeats"] for row in chart.datasets["rows"]} == {"late @ 100": 1, "ragged @ 498-503": 3}
    assert "late: Omits later steps" in " ".join(chart.title["subtitle"])


@pytest.mark.parametrize("metric", ["regret", "skill"])
def test_the_effect_plot_holds_each_level_and_counts_the_runs_with_no_partner(sample, metric):
    chart = plots.effects(sample, "condition", "full", metric=metric, group_by="model")
    expected = sample.rows("from ablations where split = 'all' and is_headline")
    assert {row["label"]: row["low"] for row in chart.datasets["rows"]} == pytest.approx(
        {f"{row['model']}: {row['condition']}": row[f"{metric}_diff_low"] for row in expected}
    )
    assert {row["note"] for row in chart.datasets["rows"]} == {"worse, 1 pair"}
    assert "No partner at some level for 4 runs: toy_" in " ".join(
        plots.effects(sample, "condition", "full").title["subtitle"]
    )


def test_the_plots_of_0_2_0_draw_its_warehouse(tmp_path):
    with sportsd.connect(extract_study(tmp_path, format_version=2) / "sportsd.duckdb") as warehouse:
        for name in set(PLOT_NAMES) - {"effects"} | {"learning_curve"}:
            create_plot(name, warehouse)
        assert plots.metric_by_attribute(warehouse, "checkpoint_step").datasets["rows"]


def test_a_name_with_markup_stays_text(single_game, tmp_path):
    assert MARKUP_MODEL[:30] in render_text(plots.leaderboard(single_game), tmp_path)
    assert "$a^$" in render_text(plots.pitch_zones(single_game), tmp_path)


def test_a_plot_with_nothing_to_draw_says_so(key_only_db, tmp_path):
    with sportsd.connect(key_only_db) as warehouse:
        assert "no runs to draw" in render_text(plots.ablations(warehouse), tmp_path)


@pytest.mark.parametrize(("suffix", "signature"), [("pdf", b"%PDF"), ("png", b"\x89PNG")])
@pytest.mark.parametrize("name", ["leaderboard", "pitch_zones"])
def test_plots_are_saved_for_a_paper(sample, tmp_path, name, suffix, signature):
    assert (
        plots.save(create_plot(name, sample, top=1), tmp_path / "new" / f"a.{suffix}")
        .read_bytes()
        .startswith(signature)
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda warehouse: plots.leaderboard(warehouse, split="mixed"), "all, men, women"),
        (lambda warehouse: plots.leaderboard(warehouse, metric="ev"), "regret, skill, accuracy"),
        (lambda warehouse: plots.leaderboard(warehouse, models=["nobody"]), "toy_sharp"),
        (lambda warehouse: plots.leaderboard(warehouse, top=0), "at least 1"),
        (lambda warehouse: plots.regret_by_context(warehouse, "weather"), "phase"),
        (lambda warehouse: plots.regret_distribution(warehouse, top=8), "at most 6"),
        (lambda warehouse: plots.learning_curve(warehouse, experiments=["toy_sharp"]), "has a checkpoint_step"),
        (lambda warehouse: plots.learning_curve(warehouse, condition="video"), "full, lastframe, text"),
        (lambda warehouse: plots.metric_by_attribute(warehouse, "cost"), "runs.csv"),
        (lambda warehouse: plots.save(plots.leaderboard(warehouse), "a.html"), ".pdf"),
    ],
)
def test_an_invalid_argument_names_the_valid_values(sample, call, message):
    with pytest.raises(SportsdError, match=re.escape(message)):
        call(sample)


def test_each_colour_is_unique_and_has_a_dark_variant():
    assert LIGHT.keys() == DARK.keys()
    assert len(set(LIGHT.values())) == len(LIGHT)

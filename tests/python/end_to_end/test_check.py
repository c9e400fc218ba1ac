"""sportsd check: plausible releases pass, and every expectation has an input that it rejects."""

import json
import shutil
from random import Random

import pytest
from playwright.sync_api import sync_playwright
from support import ROOT, event, key_rows, read_csv, sportsd_command, write_csv, write_responses

from sportsd.cli.main import main
from sportsd.core.errors import BuildError
from sportsd.plausibility.checks import Check, read_checks
from sportsd.plausibility.suite import run_checks

CHECK_NAMES = [row["check_name"] for row in read_csv(ROOT / "seeds" / "plausibility_checks.csv")]
MARKUP_NAME = "<img src=x onerror=alert(1)>$icon {{7}} &amp;"


def make_events(split, *, n_options=5, scale=1, n_games=12, is_player_right=None):
    rng = Random(split)
    events = []
    for number in range(60):
        actions = [*"ABCDEFGHIJKLMN"[: n_options - 1], "SHOOT"]
        options = {action: round(rng.uniform(0, 0.15) * scale, 5) for action in actions}
        human = max(options, key=options.get) if is_player_right or number < 9 else rng.choice(actions)
        game = f"g{number % n_games}"
        events.append(event(f"{game}__{split}{number}", options, game=game, human=human))
    return events


def write_split(directory, split, events, **truth_columns):
    options, truth = key_rows(events)
    write_csv(directory / "answer_key" / f"{split}_options.csv", options)
    write_csv(directory / "answer_key" / f"{split}_ground_truth.csv", [row | truth_columns for row in truth])


def write_implausible_release(directory):
    """Each split and each run is named after the one thing that is wrong with it."""
    keys = {
        "good": make_events("good"),
        "other": make_events("other"),
        "percent": make_events("percent", scale=100),
        "crowded": make_events("crowded", n_options=13),
        "one_game": make_events("one_game", n_games=1),
        "perfect": make_events("perfect", is_player_right=True),
        "flat": make_events("flat"),
    }
    for item in keys["flat"][:20]:
        item["options"] = dict.fromkeys(item["options"], 0.1)
    for split, events in keys.items():
        write_split(directory, split, events)
    write_split(directory, "seconds", make_events("seconds"), minute=3000)

    def add_run(name, rate, *, split="good", n_events=60, seed=None, probe="q3_ev"):
        rng = Random(seed or name)
        entries = {
            item["uid"]: {probe: {action: rate(action, ev, rng.random()) for action, ev in item["options"].items()}}
            for item in keys[split][:n_events]
        }
        write_responses(directory, name, entries, split)

    def rate_sensibly(action, ev, noise):
        return ev + noise / 5

    add_run("sensible", rate_sensibly, probe="q1_prob")
    add_run("stopped", rate_sensibly, n_events=40)
    add_run(MARKUP_NAME, lambda action, ev, noise: (action == "A") + noise / 2)
    add_run("constant", lambda action, ev, noise: 0.5)
    add_run("percent", lambda action, ev, noise: 100 * noise, probe="q1_prob")
    add_run("leak", lambda action, ev, noise: ev)
    add_run("backwards", lambda action, ev, noise: -ev)
    add_run("original", rate_sensibly, seed=1)
    add_run("copy", rate_sensibly, seed=1)
    add_run("inconsistent", lambda action, ev, noise: ev + noise / 12)
    add_run("inconsistent", lambda action, ev, noise: noise - ev, split="other")
    return directory


@pytest.fixture(scope="module")
def implausible(tmp_path_factory):
    """The real command on that release, in a directory whose own warehouse must not be touched."""
    directory = tmp_path_factory.mktemp("check")
    release = write_implausible_release(directory / "release")
    (release / "responses").rename(directory / "runs")
    (directory / "sportsd.duckdb").write_text("the user's own")
    (directory / "tmp").mkdir()
    result = sportsd_command(
        *("check", "release", "--responses", "runs", "--format", "json"), cwd=directory, TMPDIR=directory / "tmp"
    )
    assert result.stdout, result.stderr
    return directory, result, {row["check"]: set(row["failures"]) for row in json.loads(result.stdout)}


REJECTED = {
    "largest_ev": {"percent"},
    "most_options": {"crowded"},
    "flat_events": {"flat"},
    "minutes_out_of_range": {"seconds"},
    "largest_game": {"one_game"},
    "largest_stratum": {"perfect"},
    "player_accuracy": {"perfect"},
    "coverage": {"stopped (good)"},
    "same_letter": {f"{MARKUP_NAME} (good)"},
    "undecided": {"constant (good)"},
    "probabilities_out_of_range": {"percent (good)"},
    "too_accurate": {"leak (good)"},
    "reversed": {"backwards (good)"},
    "copies": {"copy (good)", "original (good)"},
    "skill_drift": {"inconsistent (good and other)"},
}
DRIFTING = {"stakes_drift": "percent", "options_drift": "crowded"}


@pytest.mark.parametrize("name", CHECK_NAMES)
def test_each_check_rejects_its_input_and_nothing_else(implausible, name):
    *_, failures = implausible
    if name in DRIFTING:
        assert len(failures[name]) == 7
        assert all(DRIFTING[name] in pair.split(" and ") for pair in failures[name])
    else:
        assert failures[name] == REJECTED[name]


def test_a_failure_sets_the_status_and_prints_the_likely_cause(implausible):
    _, result, _ = implausible
    assert result.returncode == 1
    assert "may have leaked" in result.stderr and "  leak (good): 1\n" in result.stderr


def test_checking_a_release_leaves_only_the_data_docs_behind(implausible):
    directory, *_ = implausible
    assert (directory / "sportsd.duckdb").read_text() == "the user's own"
    assert {path.name for path in directory.iterdir()} == {
        "release",
        "runs",
        "sportsd.duckdb",
        "sportsd-checks",
        "tmp",
    }
    assert not list((directory / "tmp").iterdir())


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_data_docs_fetch_nothing_and_show_names_as_text(implausible):
    directory, *_ = implausible
    file = directory / "sportsd-checks" / "index.html"
    assert "http:" not in file.read_text() and "https:" not in file.read_text()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        # Without its content policy, so that the page is shown to be safe by itself.
        page = browser.new_page(offline=True, bypass_csp=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        assert requests == [file.as_uri()]
        assert f"{MARKUP_NAME} (good)" in page.inner_text("body")
        assert page.locator("img, script, link, a").count() == 0
        assert page.locator("section.failed").count() == len(CHECK_NAMES)


@pytest.mark.parametrize("db", ["sample_db", "standin_db", "key_only_db"])
def test_plausible_warehouses_pass(request, db, tmp_path, capsys):
    path = request.getfixturevalue(db)
    assert main(["check", "--db", str(path), "--docs", str(tmp_path), "--format", "json"]) == 0
    statuses = {row["check"]: row["status"] for row in json.loads(capsys.readouterr().out)}
    assert set(statuses.values()) == ({"passed", "skipped"} if db == "key_only_db" else {"passed"})
    assert statuses["coverage"] == ("skipped" if db == "key_only_db" else "passed")
    assert "Succeeded" in (tmp_path / "index.html").read_text()


def test_every_failure_is_reported_however_many():
    values = {str(number): number for number in range(1001)}
    [check], _ = run_checks([Check("count", None, 0, "A count", "None", values)])
    assert check.failures == {str(number): number for number in range(1, 1001)}


def test_a_second_run_replaces_its_own_page_and_nothing_else(sample_db, key_only_db, tmp_path):
    assert main(["check", "--db", str(sample_db), "--docs", str(tmp_path)]) == 0
    (tmp_path / "notes.txt").write_text("mine")
    assert main(["check", "--db", str(key_only_db), "--docs", str(tmp_path)]) == 0
    assert "(0 response files)" in (tmp_path / "index.html").read_text()
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(("docs", "file"), [("site", "site/index.html"), ("site", "site/a.txt"), ("a.txt", "a.txt")])
def test_a_directory_that_it_did_not_create_is_rejected(sample_db, tmp_path, capsys, docs, file):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("mine")
    assert main(["check", "--db", str(sample_db), "--docs", str(tmp_path / docs)]) == 1
    assert "did not create it" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--responses", "runs"], "need a release"),
        (["release", "--db", "x.duckdb"], "not both"),
        (["--db", "x.duckdb"], "There is no warehouse"),
    ],
)
def test_bad_requests_are_explained_and_write_nothing(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert main(["check", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_failed_build_does_not_mention_the_temporary_warehouse(tmp_path, monkeypatch, capsys):
    def fail(release, *, db, **_):
        raise BuildError(f"ERROR a cause\nThe warehouse at {db} is unchanged.", ["ERROR a cause"])

    monkeypatch.setattr("sportsd.cli.commands.check.build", fail)
    assert main(["check", "release", "--docs", str(tmp_path)]) == 1
    assert capsys.readouterr().err.endswith("ERROR a cause\nThe release does not build, so it was not checked.\n")


def test_the_docs_list_every_check_with_its_range(sample):
    text = (ROOT / "docs" / "checks.md").read_text()
    checks = read_checks(sample)
    assert [check.name for check in checks] == CHECK_NAMES
    for check in checks:
        assert f"| `{check.name}` | {check.meaning} | {check.allowed_range} | {check.likely_cause} |" in text

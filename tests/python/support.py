"""Small releases, and real processes to run on them."""

import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from pytest import approx

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "sample"
SHARED = ROOT.parent / "shared"
STANDIN = SHARED / "standin"
BIN = Path(sys.executable).parent

# A random pick has regret .05 here.
OPTIONS = {"A": 0.10, "B": 0.04, "SHOOT": 0.01}


def create_event(uid, options=OPTIONS, *, game="g1", human="A"):
    return {"uid": uid, "options": options, "game": game, "human": human}


def create_key_rows(events):
    """The rows of both key files. Every invariant holds if each uid is <game>__<stem>."""
    options, truth = [], []
    for item in events:
        values, human = item["options"], item["human"]
        best = max(values, key=lambda action: (values[action], action == human))
        delta = round(values[best] - values[human], 10)
        ordered = sorted(values.values())
        shared = {
            "uid": item["uid"],
            "game": item["game"],
            "stratum": "low_vaep" if delta <= 0.005 else "medium_vaep" if delta <= 0.07 else "high_vaep",
        }
        kinds = {action: "shot" if action == "SHOOT" else "pass" for action in values}
        options += [
            {**shared, "action": action, "type": kinds[action], "ev": ev, "is_a_star": action == best}
            for action, ev in values.items()
        ]
        truth.append(
            {
                **shared,
                "stem": item["uid"].removeprefix(item["game"] + "__"),
                "minute": 10,
                "astar_type": kinds[best],
                "astar_letter": best.replace("SHOOT", ""),
                "human_took": kinds[human],
                "human_letter": human.replace("SHOOT", ""),
                "V_optimal": values[best],
                "V_human": values[human],
                "Delta": delta,
                "margin": round(ordered[-1] - ordered[-2], 10) if len(ordered) > 1 else "",
                "n_pass_options": sum(kind == "pass" for kind in kinds.values()),
                "actor_x": 80.5,
                "actor_y": 30.5,
            }
        )
    return options, truth


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_key(release, **splits):
    for split, events in splits.items():
        options, truth = create_key_rows(events)
        write_csv(release / "answer_key" / f"{split}_options.csv", options)
        write_csv(release / "answer_key" / f"{split}_ground_truth.csv", truth)
    return release


def write_responses(release, name, entries, split="men"):
    """`entries` is a dict, or the file's exact text or bytes."""
    path = release / "responses" / split / f"responses_{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    text = entries if isinstance(entries, str | bytes) else json.dumps(entries)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def get_environment(**extra):
    """The test's environment, without the developer's own settings."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("SPORTSD_", "DBT_"))}
    path = os.pathsep.join([str(BIN), inherited.get("PATH", "")])
    return inherited | {"PATH": path} | {name: str(value) for name, value in extra.items() if value is not None}


def run_sportsd(*arguments, cwd=None, **variables):
    return subprocess.run(
        [BIN / "sportsd", *map(str, arguments)],
        cwd=cwd,
        env=get_environment(**variables),
        capture_output=True,
        text=True,
    )


def assert_same_rows(actual, expected, relation, actual_relation=None):
    """Compare a relation of two warehouses, in any row order. Float sums may differ in their last digits."""
    columns = expected.rows(f"describe from {relation}")
    order = ", ".join(
        f'"{row["column_name"]}"' for row in sorted(columns, key=lambda row: row["column_type"] == "DOUBLE")
    )
    actual_table = actual.query(f"from {actual_relation or relation} order by {order}").flatten()
    expected_table = expected.query(f"from {relation} order by {order}").flatten()
    assert actual_table.column_names == expected_table.column_names
    for name in expected_table.column_names:
        if not actual_table[name].equals(expected_table[name]):
            expected_values = expected_table[name].to_pylist()
            if expected_table[name].type == "double":
                expected_values = approx(expected_values, abs=1e-12, nan_ok=True)
            assert actual_table[name].to_pylist() == expected_values, (relation, name)


def wait_until(predicate, timeout=120, interval=0.05):
    deadline = time.monotonic() + timeout
    while not predicate():
        if time.monotonic() > deadline:
            raise TimeoutError(f"{predicate} was still false after {timeout} s.")
        time.sleep(interval)


def start_dbt(*arguments, db, release=None, settings=None, project=ROOT, **options):
    """Plain dbt on the checkout, with its own files beside the warehouse."""
    command = [BIN / "dbt", *arguments, "--project-dir", project, "--profiles-dir", project, "--no-use-colors"]
    if settings:
        command += ["--vars", json.dumps({f"sportsd_{name}": value for name, value in settings.items()})]
    variables = get_environment(
        SPORTSD_DB=db,
        SPORTSD_RELEASE=release,
        DBT_TARGET_PATH=db.parent / "target",
        DBT_LOG_PATH=db.parent / "logs",
    )
    return subprocess.Popen(
        command,
        cwd=db.parent,
        env=variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )


def run_dbt(*arguments, **options):
    process = start_dbt(*arguments, **options)
    output, _ = process.communicate()
    return subprocess.CompletedProcess(process.args, process.returncode, output)

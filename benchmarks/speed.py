"""sportsd against the pandas baseline, side by side, on generated releases. Prints Markdown tables.

uv run python benchmarks/speed.py [--runs 30 300 3000] [--key-scales 10] [--wide] [--baseline SCRIPT]
"""

import argparse
import compileall
import csv
import io
import json
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from interfaces import time_every_interface
from tabulate import tabulate
from timing import BIN, Timing, format_duration, time_call, time_process, time_side_by_side

import sportsd
from sportsd.core.paths import get_project_directory

BASELINE = Path(__file__).with_name("baseline.py")
EVENT_COUNT, GAME_COUNT = 710, 64
MAX_JSON_LINES_RUNS = 300
type Row = list[str]


class Case:
    """One generated release and its warehouse."""

    def __init__(self, directory: Path, run_count: int, key_scale: int, options: argparse.Namespace) -> None:
        self.baseline, self.run_count, seed = options.baseline.absolute(), run_count, options.seed
        self.label = f"{run_count:,} runs" + (f", key x{key_scale}" if key_scale > 1 else "")
        self.directory = directory / f"runs{run_count}-key{key_scale}-seed{seed}"
        self.release, self.db = self.directory / "release", self.directory / "built" / "sportsd.duckdb"
        if not self.release.exists():
            sizes = ("--runs", run_count, "--events", EVENT_COUNT * key_scale, "--games", GAME_COUNT * key_scale)
            time_process(BIN / "sportsd", "sample", self.release, *sizes, "--seed", seed)
        self.files = sorted(self.release.glob("responses/*/*.json"))
        self.repeats = options.repeats if run_count * key_scale <= 30 else 1

    def run_baseline(self, *arguments: object) -> Timing:
        return time_process(sys.executable, self.baseline, self.release, *arguments)

    def build(self) -> Timing:
        return time_process(BIN / "sportsd", "build", "--db", self.db)

    def build_with_dbt(self) -> Timing:
        """Ties go to the first action, as in the baseline."""
        return time_process(
            *(BIN / "dbt", "build", "--target-path", self.db.parent / "target", "--log-path", self.db.parent),
            *("--vars", "sportsd_ties: first"),
            cwd=get_project_directory(),
            SPORTSD_RELEASE=self.release,
            SPORTSD_DB=self.db,
        )

    def build_cold(self) -> Timing:
        """With no warehouse and no parse cache."""
        shutil.rmtree(self.db.parent, ignore_errors=True)
        return self.build_with_dbt()

    def time_after_edit(self, build: Callable[[], Timing]) -> Timing:
        with self.files[-1].open("a") as file:
            file.write(" ")
        return build()

    def write_json_lines(self) -> list[Path]:
        paths = [self.directory / "lines" / file.parent.name / f"{file.name}l" for file in self.files]
        for file, path in zip(self.files, paths, strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            entries = json.loads(file.read_text()).items()
            path.write_text("".join(json.dumps({"uid": uid, **entry}) + "\n" for uid, entry in entries))
        return paths

    def export(self) -> Timing:
        with tempfile.TemporaryDirectory() as output:
            return time_process(BIN / "sportsd", "export", output, "--db", self.db)


def format_row(work: str, measured: Timing, baseline: Timing) -> Row:
    ratio = baseline.seconds / measured.seconds
    row = [
        work,
        format_duration(measured.seconds),
        format_duration(baseline.seconds),
        f"{ratio:.{0 if ratio > 20 else 2}f}x",
        *(f"{timing.peak_mb:,.0f}" if timing.peak_mb else "" for timing in (measured, baseline)),
    ]
    print(*row, sep=" | ", file=sys.stderr)
    return row


def check_agreement(baseline: Timing, rows: list[dict[str, object]]) -> None:
    results = {(row["contestant"], row["split"], row["probe"]): row for row in rows}
    lines = list(csv.reader(io.StringIO(baseline.output)))
    assert lines, "the baseline printed nothing"
    for split, stem, probe, *means in lines:
        name = stem.removeprefix("responses_")
        for measure, mean in zip(("regret", "skill", "accuracy"), means, strict=True):
            actual = float(str(results[name, split, probe][f"{measure}_answered"]))
            assert abs(actual - float(mean)) < 1e-9, f"{name} {split} {probe}: {measure} {actual} is not {mean}"


def time_scoring(case: Case, files: list[Path], baseline: Timing, label: str) -> Row:
    command = (BIN / "sportsd", "score", *files, "--db", case.db, "--format", "csv")
    [measured] = time_side_by_side([lambda: time_process(*command)], case.repeats)
    check_agreement(baseline, list(csv.DictReader(io.StringIO(measured.output))))
    return format_row(f"`sportsd score`, {label}", measured, baseline)


def time_case(case: Case, *, includes_export: bool) -> Iterator[Row]:
    cold, dbt_edited, baseline = time_side_by_side(
        [case.build_cold, lambda: case.time_after_edit(case.build_with_dbt), case.run_baseline], case.repeats
    )
    # The first `sportsd build` records what the next may skip.
    case.build()
    edited, unchanged, one_probe = time_side_by_side(
        [lambda: case.time_after_edit(case.build), case.build, lambda: case.run_baseline("--probe", "q3_ev")],
        case.repeats,
    )
    yield time_scoring(case, case.files, one_probe, case.label)
    if case.run_count <= MAX_JSON_LINES_RUNS:
        yield time_scoring(case, case.write_json_lines(), one_probe, f"JSON Lines, {case.label}")
    yield format_row(f"`dbt build`, cold, {case.label}", cold, baseline)
    yield format_row(f"`dbt build`, one file changed, {case.label}", dbt_edited, baseline)
    yield format_row(f"`sportsd build`, one file changed, {case.label}", edited, baseline)
    yield format_row(f"`sportsd build`, nothing changed, {case.label}", unchanged, baseline)
    if includes_export:
        yield format_row(f"`sportsd export` against the cold build, {case.label}", case.export(), cold)
    with sportsd.connect(case.db) as warehouse:
        check_agreement(baseline, warehouse.rows("from metrics where stratum = 'all'"))


def time_fixed_costs(case: Case) -> Iterator[Row]:
    file = case.files[0]
    one_file = time_side_by_side(
        [
            lambda: time_process(BIN / "sportsd", "score", file, "--db", case.db),
            lambda: case.run_baseline(file, "--probe", "q3_ev"),
        ],
        11,
    )
    yield format_row("`sportsd score`, one file", *one_file)
    project = write_one_model_project(case.directory / "one_model")
    one_model = time_side_by_side(
        [lambda: case.time_after_edit(case.build), lambda: time_process(BIN / "dbt", "build", cwd=project)], 1
    )
    yield format_row(f"`sportsd build`, one file changed, {case.label}, against a one-model dbt project", *one_model)
    entries = dict(list(json.loads(file.read_text()).items())[:8])
    with sportsd.connect(case.db) as warehouse:
        [call] = time_side_by_side([lambda: time_call(lambda: warehouse.score(entries))], 11)
    print(f"Warehouse.score, 8 entries: {format_duration(call.seconds)}", file=sys.stderr)


def write_one_model_project(directory: Path) -> Path:
    shutil.rmtree(directory, ignore_errors=True)
    (directory / "models").mkdir(parents=True)
    (directory / "models" / "one.sql").write_text("select 1 as one")
    (directory / "dbt_project.yml").write_text("{name: one, profile: one, flags: {send_anonymous_usage_stats: false}}")
    (directory / "profiles.yml").write_text("one: {target: a, outputs: {a: {type: duckdb, path: a.duckdb}}}")
    return directory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, nargs="+", default=[30, 300, 3000])
    parser.add_argument("--key-scales", type=int, nargs="*", default=[10], help="larger keys, at the fewest runs")
    parser.add_argument("--wide", action="store_true", help="also time every mart, function, command and notebook")
    parser.add_argument("--release", type=Path, help="with --wide, also time this release, such as a generated one")
    parser.add_argument("--baseline", type=Path, default=BASELINE, help="another script with baseline.py's interface")
    parser.add_argument("--repeats", type=int, default=3, help="for up to 30 runs; larger inputs are timed once")
    parser.add_argument("--seed", type=int, default=2031)
    parser.add_argument("--directory", type=Path, help="keep the generated releases here, and reuse them")
    args = parser.parse_args()
    # Without bytecode pandas imports four times slower, which would flatter sportsd.
    for code in (sysconfig.get_path("purelib"), Path(sportsd.__file__).parent):
        compileall.compile_dir(code, quiet=2, workers=0)
    with tempfile.TemporaryDirectory() as scratch:
        directory = (args.directory or Path(scratch)).absolute()
        cases = [Case(directory, runs, 1, args) for runs in args.runs]
        larger_keys = [Case(directory, args.runs[0], scale, args) for scale in args.key_scales]
        rows = [row for case in cases + larger_keys for row in time_case(case, includes_export=args.wide)]
        rows += time_fixed_costs(cases[0])
        headers = ["Work", "sportsd", "Baseline", "Ratio", "sportsd MB", "Baseline MB"]
        print(tabulate(sorted(rows, key=lambda row: row[0][:24]), headers, tablefmt="github"), flush=True)
        if args.wide:
            warehouses = {case.label: (case.db, case.files[0]) for case in (cases[0], cases[-1])}
            if args.release:
                db = Path(scratch, "other.duckdb")
                build = time_process(BIN / "sportsd", "build", args.release, "--db", db)
                print(f"\nCold build of {args.release.name}: {format_duration(build.seconds)}, {build.peak_mb:.0f} MB")
                warehouses[args.release.name] = (db, min(args.release.glob("responses/*/responses_*.json")))
            print(f"\n{time_every_interface(warehouses)}")


if __name__ == "__main__":
    main()

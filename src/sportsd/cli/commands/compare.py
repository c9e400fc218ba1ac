"""Test the difference between two contestants or experiments, A minus B.

The test is paired by event and clustered by game, and is not adjusted for other comparisons. For an experiment it
also covers the variation between repeats. An experiment is at its last checkpoint, or at STEP in NAME@STEP.
"detectable" is the smallest difference in regret that the test would find with 80% power.

examples:
  sportsd compare my_model players
  sportsd compare my_model my_model__text --probe q1_prob --where 'margin > 0.01'
  sportsd compare my_experiment my_experiment@100
  sportsd compare pilot_a pilot_b --gap 0.005
"""

import argparse
import math
from collections.abc import Iterator, Sequence

from sportsd.cli.common import (
    DATA_FORMATS,
    Row,
    add_output_options,
    add_subset_options,
    format_interval,
    format_number,
    print_table,
)
from sportsd.core.errors import SportsdError
from sportsd.warehouse import Warehouse, connect
from sportsd.warehouse.subsets import SUBSET_CTE, Subset, resolve_subset, select_all_events, select_common_events

RESULT_SENTENCES = {
    "better": "{a} has less regret than {b}",
    "worse": "{a} has more regret than {b}",
    "unclear": "No clear difference in regret between {a} and {b}",
    "untested": "The difference in regret between {a} and {b} cannot be tested",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("a", metavar="A", help="a contestant or an experiment, as the leaderboard names it")
    add("b", metavar="B")
    add("--probe", help="the probe to compare models on (default: each one's headline)")
    add("--gap", type=_parse_gap, help="say how many events detect this difference in regret with 80%% power")
    add_subset_options(parser)
    add_output_options(parser)


def run(args: argparse.Namespace) -> int:
    with connect(args.db) as warehouse, warehouse.hold_snapshot():
        subset = resolve_subset(warehouse, where=args.where, subset_file=args.subset)
        if args.common:
            subset = subset or select_all_events(warehouse)
            rows = _read_differences(warehouse, args, subset)
            names = {name for row in rows for name in row["contestants_a"] + row["contestants_b"]}
            subset = select_common_events(warehouse, subset, names, args.probe)
        rows = _read_differences(warehouse, args, subset)
        if args.format not in DATA_FORMATS and len(rows) == 2 and rows[0]["split"] == "all":
            # `all` repeats the only split.
            rows = rows[1:]
        print_table(
            warehouse,
            rows if args.format in DATA_FORMATS else [_summarise_row(row, args.format) for row in rows],
            args.format,
            title=[*_describe_result(rows[0]), *_describe_sample_size(warehouse, args, rows[0])],
            subset=subset,
            legend=_describe_columns(rows[0]),
            notes=[*_describe_sides(rows), *([] if subset else _describe_adjustment(warehouse, rows))],
        )
    return 0


def _parse_gap(text: str) -> float:
    try:
        if 0 < (gap := float(text)) < math.inf:
            return gap
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a difference in regret above 0, such as 0.005")


def _read_differences(warehouse: Warehouse, args: argparse.Namespace, subset: Subset | None) -> list[Row]:
    options = {"probe": args.probe} | ({"gap": args.gap} if args.gap else {})
    arguments = ", ".join(f"{name} := ${name}" for name in options)
    parameters = {"a": args.a, "b": args.b} | options
    if subset:
        query = f"{SUBSET_CTE} from compare($a, $b, {arguments}, events := 'subset')"
        rows = warehouse.rows(query, parameters | subset.parameters)
    else:
        rows = warehouse.rows(f"from compare($a, $b, {arguments})", parameters)
    if not rows:
        reason = f" {subset.reason}" if subset and subset.reason else ""
        raise SportsdError(f"{args.a} and {args.b} have no event in common{reason}.")
    return list(rows)


def _summarise_row(row: Row, style: str) -> Row:
    return {
        "split": row["split"],
        "events": row["n_events"],
        "regret diff [95% CI]": format_interval(row, "regret_diff"),
        "p": format_number(row["p_value"], ".2g"),
        **({} if style == "latex" else {"detectable": format_number(row["mde"], ".4f")}),
        "skill diff [95% CI]": format_interval(row, "skill_diff"),
        "skill p": format_number(row.get("skill_p_value"), ".2g"),
        "accuracy diff [95% CI]": format_interval(row, "accuracy_diff"),
        "accuracy p": format_number(row.get("accuracy_p_value"), ".2g"),
    }


def _describe_result(row: Row) -> Iterator[str]:
    if verdict := row.get("verdict"):
        sentence = RESULT_SENTENCES[verdict].format(a=row["contestant_a"], b=row["contestant_b"])
        p_value = "" if row["p_value"] is None else f": p = {row['p_value']:.2g}"
        split = "" if row["split"] == "all" else f" in {row['split']}"
        total = "" if row["n_events"] == row["n_release_events"] else f" of {row['n_release_events']:,}"
        yield f"{sentence}{p_value}, on {row['n_events']:,}{total} events{split}."


def _describe_sample_size(warehouse: Warehouse, args: argparse.Namespace, row: Row) -> Iterator[str]:
    if not args.gap:
        return
    goal = f"a regret gap of {args.gap:g} with 80% power"
    if not row["regret_diff_se"]:
        yield f"These events give no standard error, so they cannot say how many events detect {goal}."
    elif (required_count := row["n_required_events"]) is None:
        cause = "The repeats differ too much: add repeats" if row["n_repeats_a"] * row["n_repeats_b"] > 1 else ""
        yield f"No number of events detects {goal}. {cause or 'The release is too small'}."
    else:
        pool = resolve_subset(warehouse, where=args.where) or select_all_events(warehouse)
        available_count = sum(row["split"] in (split, "all") for split, _ in pool.events)
        conclusion = "is too small: it has" if required_count > available_count else "has"
        available = " ".join([f"{available_count:,}", *pool.reasons])
        yield f"About {required_count:,} events detect {goal}. The release {conclusion} {available}."


def _describe_columns(row: Row) -> Iterator[str]:
    a, b = row["contestant_a"], row["contestant_b"]
    yield f"Each difference is {a} (probe {row['probe_a']}) minus {b} (probe {row['probe_b']}), on the events of both."
    yield f"A negative difference in regret, or a positive one in skill or accuracy, favours {a}."
    yield "Intervals are 95%. Tests are paired by event, clustered by game, and not adjusted."
    if row["mde"]:
        yield f"The test detects a difference in regret of {row['mde']:.4f} with 80% power."


def _describe_sides(rows: Sequence[Row]) -> Iterator[str]:
    for row in rows:
        if row.get("is_cross_probe"):
            yield (
                f"This compares different probes: {row['contestant_a']} on {row['probe_a']}, and "
                f"{row['contestant_b']} on {row['probe_b']}. --probe selects one that both have."
            )
    for side in "ab":
        descriptions = {row["split"]: _describe_runs(row, side) for row in rows}
        is_uniform = len(set(descriptions.values())) == 1
        for split, description in descriptions.items():
            if description:
                yield f"{rows[0][f'contestant_{side}']}{'' if is_uniform else f' ({split})'}: {description}"


def _describe_runs(row: Row, side: str) -> str:
    """The repeats and step behind the name of an experiment, and the note on any name."""
    count, note = row.get(f"n_repeats_{side}", 1), row.get(f"note_{side}") or ""
    step = row.get(f"step_label_{side}", row.get(f"checkpoint_step_{side}"))
    if count == 1 and (step is None or row.get(f"contestants_{side}") == [row[f"contestant_{side}"]]):
        return note
    return f"{count} repeat(s){'' if step is None else f' at step {step}'}. {note}".rstrip()


def _describe_adjustment(warehouse: Warehouse, rows: Sequence[Row]) -> Iterator[str]:
    """The same tests as the leaderboard's rank ranges use them, if both sides are ranked runs."""
    query = "from comparisons where contestant_a in $names and contestant_b in $names and p_holm is not null"
    tests = warehouse.rows(query, {"names": [rows[0]["contestant_a"], rows[0]["contestant_b"]]})

    def get_key(row: Row) -> tuple[str, frozenset[tuple[str, str]]]:
        return row["split"], frozenset((row[f"contestant_{side}"], row[f"probe_{side}"]) for side in "ab")

    tests_by_key = {get_key(test): test for test in tests}
    results = [
        f"{test['split']} {test['p_holm']:.2g} ({test['family_size']:,} pairs)"
        for row in rows
        if (test := tests_by_key.get(get_key(row)))
    ]
    if results:
        yield f"Holm-adjusted over all ranked pairs, as in the rank ranges, p for regret is: {', '.join(results)}."

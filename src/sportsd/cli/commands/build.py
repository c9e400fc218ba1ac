"""Build the warehouse from a SportsD release.

Every test must pass before the warehouse is replaced. The warehouse remembers its release, response directories
and settings, and a rebuild reads only the files that changed.

examples:
  sportsd build                                   rebuild; the first time, from the synthetic sample
  sportsd build path/to/release --responses runs  add runs/<split>/responses_<model>.json
  sportsd build --alias S=shoot --exclude 'responses_old*'
  sportsd build --forget responses=runs           remove those runs again
  sportsd build path/to/release --fresh           use only what this command gives
"""

import argparse

from sportsd.cli.common import add_db_option
from sportsd.cli.progress import ProgressDisplay
from sportsd.core.paths import get_warehouse_path
from sportsd.pipeline.builder import run_build

_SETTINGS: dict[str, tuple[str, str]] = {
    "probe": ("NAME", "the probe to rank by: q3_ev (default), q1_prob, q2_value or choice"),
    "probe_path": ("PATH", "a JSON path to the ratings inside a wrapped probe, such as '$.ranking'"),
    "ties": ("RULE", "mean (default) shares an answer among tied actions; first takes the first in the file"),
    "rank_order": ("END", "low or high: which end is best in a probe that holds ranks"),
    "where": (
        "CONDITION",
        "use only the events that meet this SQL condition on `events` (not on its media), such as 'margin > sd'",
    ),
    "subset": ("FILE", "use only the events that this file lists: one uid to a line, or a table with a uid column"),
    "memory_limit": ("SIZE", "DuckDB's memory limit, such as 4GB (default: fitted to the cores and files)"),
}
_LIST_SETTINGS: dict[str, tuple[str, str]] = {
    "exclude": ("PATTERN", "skip the response files with this name or pattern"),
    "warn_only": ("TEST", "lower this answer-key test from an error to a warning"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "release",
        nargs="?",
        help="the release directory (default: $SPORTSD_RELEASE, the remembered one, or the sample)",
    )
    add_db_option(parser)
    parser.add_argument("--fresh", action="store_true", help="forget the remembered release, directories and settings")
    parser.add_argument(
        "--forget",
        metavar="NAME[=VALUE]",
        action="append",
        help="forget one setting, or one of its values: ties, alias=S, responses=DIR (can be repeated)",
    )
    add_settings(parser)


def add_settings(parser: argparse.ArgumentParser) -> None:
    """One option for each of the project's vars."""
    group = parser.add_argument_group("settings (those marked + can be repeated)")
    group.add_argument("--responses", metavar="DIR", action="append", default=[], help="+ a directory of your own runs")
    group.add_argument(
        "--alias",
        metavar="LABEL=ACTION",
        action="append",
        default=[],
        type=_parse_alias,
        help="+ what a label means; with no ACTION, ignore it",
    )
    for name, (metavar, description) in _LIST_SETTINGS.items():
        group.add_argument("--" + name.replace("_", "-"), metavar=metavar, action="append", help="+ " + description)
    for name, (metavar, description) in _SETTINGS.items():
        group.add_argument("--" + name.replace("_", "-"), metavar=metavar, help=description)
    group.add_argument("--max-compared", metavar="N", type=int, help="contestants to compare in pairs (default: 100)")


def get_explicit_settings(args: argparse.Namespace) -> dict[str, object]:
    names = [*_SETTINGS, *_LIST_SETTINGS, "max_compared"]
    settings = {name: getattr(args, name) for name in names} | {"aliases": dict(args.alias) or None}
    return {name: value for name, value in settings.items() if value is not None}


def run(args: argparse.Namespace) -> int:
    arguments = {"responses": args.responses, "fresh": args.fresh, "forget": args.forget, **get_explicit_settings(args)}
    if args.release is not None:
        arguments["release"] = args.release or "."
    with ProgressDisplay("Building and testing the warehouse") as progress:
        result = run_build(get_warehouse_path(args.db), arguments, progress.print_message, progress.update)
        for warning in result.warnings:
            progress.print_message(warning)
    print(result.changes or "No run or setting changed.", result.summary, sep="\n")
    return 0


def _parse_alias(text: str) -> tuple[str, str | None]:
    label, equals, action = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as LABEL=ACTION, or LABEL= to ignore the label")
    return label, action or None

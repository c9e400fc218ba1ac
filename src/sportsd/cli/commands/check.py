"""Check that a release and its runs are plausible, with Great Expectations.

A build tests what must be true. This tests what is believable: ranges, coverage, a model that always gives
the same letter, drift between splits. With RELEASE it builds a temporary warehouse and leaves yours alone.
The exit status is 1 if a check fails.

examples:
  sportsd check                                    the warehouse that you built
  sportsd check path/to/release --responses runs   new runs, before you build with them
"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sportsd.cli.commands.build import add_settings, get_explicit_settings
from sportsd.cli.common import Row, add_output_options, print_release_notice, print_rows
from sportsd.core.errors import BuildError, SportsdError
from sportsd.core.extras import require_extra
from sportsd.core.formatting import FormattedNumber, escape_control_characters
from sportsd.pipeline.builder import build
from sportsd.plausibility.checks import Check, read_checks
from sportsd.plausibility.output_directory import validate_output_directory
from sportsd.warehouse import Warehouse, connect, get_release_info

_MAX_PRINTED_FAILURES = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("release", nargs="?", help="a release directory (default: check the built warehouse)")
    parser.add_argument(
        "--docs",
        type=Path,
        default=Path("sportsd-checks"),
        metavar="DIR",
        help="where the Data Docs go (default: sportsd-checks)",
    )
    add_output_options(parser)
    add_settings(parser)


def run(args: argparse.Namespace) -> int:
    require_extra("check")
    page = validate_output_directory(args.docs.expanduser())
    with _open_warehouse(args) as warehouse:
        checks = read_checks(warehouse)
        release = get_release_info(warehouse)
        print_release_notice(warehouse)

    from sportsd.plausibility.data_docs import render_page
    from sportsd.plausibility.suite import run_checks

    checks, validation = run_checks(checks)
    html = render_page(checks, validation, release)
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(html, encoding="utf-8")

    print_rows([_convert_to_row(check) for check in checks], args.format, _summarise_row)
    sys.stdout.flush()
    for check in checks:
        if check.failures:
            print(_describe_failures(check), file=sys.stderr)
    print(f"Data Docs: {escape_control_characters(str(page))}", file=sys.stderr)
    return 0 if validation.success else 1


@contextmanager
def _open_warehouse(args: argparse.Namespace) -> Iterator[Warehouse]:
    settings = get_explicit_settings(args)
    if args.release is None:
        if settings or args.responses:
            raise SportsdError("Build settings need a release to build: sportsd check RELEASE ...")
        with connect(args.db) as warehouse:
            yield warehouse
    elif args.db:
        raise SportsdError("Give RELEASE to check a directory, or --db to check a warehouse, but not both.")
    else:
        print("Building a temporary warehouse...", file=sys.stderr)
        with TemporaryDirectory(prefix="sportsd-check-") as directory:
            db = Path(directory) / "check.duckdb"
            try:
                warehouse = build(
                    args.release, db=db, responses=args.responses, settings=settings, on_message=lambda _: None
                )
            except BuildError as error:
                causes = "\n".join(error.causes) or str(error)
                raise SportsdError(f"{causes}\nThe release does not build, so it was not checked.") from error
            with warehouse:
                yield warehouse


def _convert_to_row(check: Check) -> dict[str, Any]:
    return {
        "check": check.name,
        "status": check.status,
        "n_judged": len(check.values),
        "n_failed": len(check.failures),
        "lowest": min(check.values.values(), default=None),
        "highest": max(check.values.values(), default=None),
        "allowed": check.allowed_range,
        "failures": check.failures,
    }


def _summarise_row(row: Row) -> Row:
    extremes = dict.fromkeys(f"{row[end]:.3g}" for end in ("lowest", "highest") if row[end] is not None)
    return {
        "check": row["check"],
        "status": row["status"].replace("failed", "FAILED"),
        "judged": row["n_judged"],
        "failed": row["n_failed"],
        "found": FormattedNumber(" to ".join(extremes)),
        "allowed": row["allowed"],
    }


def _describe_failures(check: Check) -> str:
    lines = [f"  {escape_control_characters(subject)}: {value:.4g}" for subject, value in check.failures.items()]
    if len(lines) > _MAX_PRINTED_FAILURES:
        lines[_MAX_PRINTED_FAILURES:] = [f"  and {len(lines) - _MAX_PRINTED_FAILURES} more"]
    return "\n".join([f"FAILED {check.name}. {check.description} {check.likely_cause}", *lines])

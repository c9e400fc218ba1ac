"""Write the leaderboard, model pages and an event explorer as one offline page.

The page needs no server and no network. Maps, frames and clips are linked, by paths relative to the page.
In a large warehouse only the best runs, and those named with --model, get event-by-event detail.

examples:
  sportsd report
  sportsd report --output site/index.html --model my_model
  sportsd report --no-media                  to mail it: the page then holds no local path
  sportsd report --no-replies                without the text that the models wrote
"""

import argparse
import sys
from pathlib import Path

from sportsd.cli.common import add_db_option, print_release_notice
from sportsd.core.extras import require_extra
from sportsd.core.formatting import escape_control_characters
from sportsd.warehouse import connect


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, default=Path("report.html"), metavar="FILE", help="default: report.html")
    parser.add_argument(
        "--model",
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME",
        help="give these models event detail, whatever their rank, and their replies priority",
    )
    parser.add_argument("--no-media", action="store_true", help="link no maps, frames or clips")
    parser.add_argument("--no-replies", action="store_true", help="leave out the models' replies")
    add_db_option(parser)


def run(args: argparse.Namespace) -> int:
    require_extra("plot")
    from sportsd.report import write_report

    with connect(args.db) as warehouse:
        report = write_report(
            warehouse, args.output, models=args.model, media=not args.no_media, replies=not args.no_replies
        )
        print(escape_control_characters(str(report.path)))
        if report.n_detailed < report.n_runs:
            print(
                f"{report.n_detailed} of {report.n_runs} runs have event detail. Name others with --model.",
                file=sys.stderr,
            )
        if report.needs_build:
            print(
                "Experiments and the ranks of partial runs need a newer warehouse. Run: sportsd build", file=sys.stderr
            )
        print_release_notice(warehouse)
    return 0

"""Write every mart to a directory, as Parquet or CSV.

examples:
  sportsd export results
  sportsd export results --format csv --only leaderboard versus_players
"""

import argparse
from pathlib import Path

from sportsd.cli.common import add_db_option, print_release_notice
from sportsd.cli.progress import ProgressDisplay
from sportsd.cli.signals import convert_signals_to_interrupts
from sportsd.core.formatting import escape_control_characters
from sportsd.warehouse import connect
from sportsd.warehouse.export import export_marts, plan_export


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directory", metavar="DIR", type=Path)
    parser.add_argument("--format", choices=("parquet", "csv"), default="parquet")
    parser.add_argument("--only", metavar="MART", nargs="+", help="write just these marts")
    parser.add_argument("--force", action="store_true", help="replace files of the same names")
    add_db_option(parser)


def run(args: argparse.Namespace) -> int:
    with convert_signals_to_interrupts(), connect(args.db) as warehouse:
        files = plan_export(warehouse, args.directory, args.format, args.only, overwrite=args.force)
        with ProgressDisplay(f"Exporting {len(files)} marts") as progress:
            progress.update(0, len(files))
            for completed, file in enumerate(export_marts(warehouse, files), start=1):
                print(escape_control_characters(str(file)), flush=True)
                progress.update(completed, len(files))
        print_release_notice(warehouse)
    return 0

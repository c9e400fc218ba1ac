"""Run SQL on the warehouse, read-only.

examples:
  sportsd sql "show tables"
  sportsd sql "select contestant, regret_diff, p_holm from versus_players where is_headline" --format csv
  sportsd sql - < question.sql
"""

import argparse
import sys

from sportsd.cli.common import add_output_options, print_release_notice
from sportsd.cli.signals import convert_signals_to_interrupts
from sportsd.core.errors import SportsdError
from sportsd.core.formatting import render_table
from sportsd.warehouse import connect


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", metavar="QUERY", help="the SQL, or - to read it from standard input")
    add_output_options(parser)


def run(args: argparse.Namespace) -> int:
    query = sys.stdin.read() if args.query == "-" else args.query
    if not query.strip():
        raise SportsdError("The query is empty.")
    with convert_signals_to_interrupts(), connect(args.db) as warehouse:
        print_release_notice(warehouse)
        print(render_table(*warehouse.fetch(query), args.format))
    return 0

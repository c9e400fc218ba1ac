"""The `sportsd` command. Each subcommand is a module of `sportsd.cli.commands`, imported only when it is used."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from sportsd.core.errors import SportsdError
from sportsd.core.formatting import print_diagnostic
from sportsd.core.version import __version__

COMMANDS = (
    "build",
    "score",
    "import",
    "ensemble",
    "leaderboard",
    "compare",
    "sql",
    "export",
    "report",
    "check",
    "lab",
    "run",
    "sample",
    "generate",
    "dataset",
)

_EXAMPLES = """examples:
  sportsd build path/to/release       build the warehouse (with no path, from a synthetic sample)
  sportsd score responses_mine.json   score and rank a run
  sportsd leaderboard --format latex  print a table for a paper
  sportsd COMMAND --help              more about one command
"""


def create_parser(commands: Sequence[str] = COMMANDS) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sportsd",
        description="Regret, skill and accuracy on the SportsD benchmark, with error bars.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"sportsd {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in commands:
        module = import_module(f"sportsd.cli.commands.{name}")
        description = module.__doc__ or ""
        subparser = subparsers.add_parser(
            name,
            help=description.partition("\n")[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(subparser)
        subparser.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    args = create_parser(arguments[:1] if arguments[0] in COMMANDS else COMMANDS).parse_args(arguments)
    try:
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader, such as `head`, has gone. Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (SportsdError, OSError) as error:
        print_diagnostic(f"sportsd: {error}")
        return 1
    except KeyboardInterrupt:
        print("sportsd: interrupted", file=sys.stderr)
        return 130

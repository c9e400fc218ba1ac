"""Convert another tool's log or table into response files.

FILE holds one record per event, as JSON, JSON Lines, CSV or TSV (plain, .gz or .zst), Parquet or XLSX.
OpenAI's and Anthropic's batch results need no field options. A PATH is dotted. An answer may be a pick,
probes, or a model's free text. Each split gets DIR/<split>/responses_<name>.json, which
`sportsd build --responses DIR` adds to the leaderboard.

examples:
  sportsd import batch_output.jsonl --name mine --out runs
  sportsd import samples.jsonl --name mine --out runs --uid-field doc.uid --answer-field filtered_resps.0
  sportsd import predictions.xlsx --name mine --out runs --answer-field prediction
"""

import argparse
from pathlib import Path

from sportsd.cli.common import add_db_option
from sportsd.core.formatting import escape_control_characters, print_diagnostic
from sportsd.warehouse import connect


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument("--name", required=True, help="the run's name, ending in __text or __lastframe for an ablation")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the responses directory to write to")
    parser.add_argument("--uid-field", metavar="PATH", default="uid", help="the event's uid (default: uid)")
    parser.add_argument("--answer-field", metavar="PATH", help="the model's answer (default: the only candidate field)")
    parser.add_argument("--filter", metavar="NAME", help="one of the filters of an lm-evaluation-harness log")
    parser.add_argument("--split", help="the split of every record, where the uids do not determine it")
    parser.add_argument("--force", action="store_true", help="replace the run of this name, in every split")
    add_db_option(parser)


def run(args: argparse.Namespace) -> int:
    from sportsd.importing import import_responses
    from sportsd.importing.run_files import describe_stale_file

    with connect(args.db) as warehouse:
        summary = import_responses(
            warehouse,
            args.file.expanduser(),
            name=args.name,
            output_directory=args.out.expanduser(),
            uid_field=args.uid_field,
            answer_field=args.answer_field,
            filter_name=args.filter,
            split=args.split,
            force=args.force,
        )
    for file in summary.files:
        problems = "".join(f", {count} {problem}" for problem, count in file.score.problems.items())
        print(escape_control_characters(f"{file.path}: {file.n_entries} entries{problems}"))
        for warning in filter(None, [file.score.refusal, file.score.warning]):
            print_diagnostic(f"WARNING: {file.path} {warning}")
    if summary.n_failed:
        print_diagnostic(f"WARNING: {summary.n_failed} requests failed, and their events have no entry.")
    for path in summary.stale_paths:
        print_diagnostic(describe_stale_file(path))
    return 0

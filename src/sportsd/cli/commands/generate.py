"""Generate a release from StatsBomb's event and 360 data.

Every option of every open-play pass and shot is valued, out of fold by game. The result is not SportsD, and its
scores are not comparable with SportsD's. The same input and seed give the same files.

examples:
  sportsd generate open-data/data euro --competition "UEFA Euro/2024" --events 1500
  sportsd generate open-data/data train --exclude-release SportsD --no-media
"""

import argparse
import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from rich.console import Console
from rich.progress import Progress, TaskID

from sportsd.cli.signals import convert_signals_to_interrupts
from sportsd.core.formatting import escape_control_characters
from sportsd.generation import GenerationSummary, generate_release
from sportsd.generation.settings import DEFAULT_MIN_STABILITY, REALIZED_SECONDS
from sportsd.generation.summary import NOTICE, SUMMARY_FILE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("statsbomb_directory", type=Path, metavar="STATSBOMB_DIR", help="StatsBomb's open data, plain or gzipped")
    add("output_directory", type=Path, metavar="OUTPUT_DIR", help="a new or empty directory")
    add("--events", type=int, metavar="N", help="draw N events evenly over the strata (default: all that qualify)")
    add(
        "--competition",
        action="append",
        default=[],
        metavar="NAME",
        help="a competition's name or id, optionally with /SEASON; repeatable (default: all)",
    )
    add("--seed", type=int, default=0, metavar="N", help="seed of the folds, refits and sample (default: 0)")
    add(
        "--min-stability",
        type=float,
        default=DEFAULT_MIN_STABILITY,
        metavar="SHARE",
        help="keep events whose best action is the same in this share of refits, 0 to 1 (default: %(default)s)",
    )
    add(
        "--exclude-release",
        action="append",
        default=[],
        type=Path,
        metavar="DIR",
        help="leave out every game of this release, or stop if one cannot be identified; repeatable",
    )
    add("--no-media", action="store_true", help="draw no maps or frames")


def run(args: argparse.Namespace) -> int:
    console = Console(stderr=True)
    tasks: dict[str, TaskID] = {}
    with convert_signals_to_interrupts(), Progress(console=console) as progress:

        def show_progress(stage: str, completed: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = progress.add_task(stage, total=total)
            progress.update(tasks[stage], completed=completed)

        summary = generate_release(
            args.statsbomb_directory,
            args.output_directory,
            events=args.events,
            competitions=args.competition,
            seed=args.seed,
            min_stability=args.min_stability,
            exclude_releases=args.exclude_release,
            media=not args.no_media,
            on_progress=show_progress,
        )
    print(NOTICE)
    print(*map(escape_control_characters, _format_summary(summary, args.output_directory)), sep="\n")
    for warning in summary.warnings:
        print(f"Warning: {escape_control_characters(warning)}", file=sys.stderr)
    return 0


def _format_summary(summary: GenerationSummary, output_directory: Path) -> list[str]:
    counts = summary.counts
    games = {status: len(ids) for status, ids in summary.game_ids.items()}
    exclusion_counts = Counter(
        "absent" if row["matched_by"] == "absent" else f"matched by {row['matched_by']}" for row in summary.exclusions
    )
    quality = {name: "undefined" if value is None else f"{value:.3f}" for name, value in summary.quality.items()}
    return [
        *(
            f"Input: {row['competition_name']} {row['season_name']}, {row['game_count']} games"
            for row in summary.seasons
        ),
        f"Games: {games['used']} used; skipped {games['without_frames']} without frames, "
        f"{games['without_events']} without events, {games['corrupt']} corrupt, {games['excluded']} excluded",
        *([f"Games of the excluded releases: {_format_counts(exclusion_counts)}"] if exclusion_counts else []),
        f"Bad frames dropped: {_format_counts(summary.bad_frames)}",
        f"Events: {counts['decision_count']} decisions, {counts['valued_count']} with an identifiable choice, "
        f"{counts['qualifying_count']} stable",
        f"Method: {summary.method['models']}",
        f"Pass completion: AUC {quality['pass_auc']}, calibration error {quality['pass_calibration_error']}, "
        f"on {counts['pass_count']} passes",
        f"xG: AUC {quality['xg_auc']} (StatsBomb's: {quality['statsbomb_xg_auc']}), "
        f"calibration error {quality['xg_calibration_error']}, on {counts['shot_count']} shots",
        "Success rate, predicted and observed (standard error):",
        *(
            f"  {row['predicted']:.3f}  {row['observed']:.3f} ({row['standard_error']:.3f})  "
            f"{row['option_count']:>6} {row['group']}"
            for row in summary.calibration
        ),
        f"Share of a chosen option's predicted advantage realised in {REALIZED_SECONDS} s (95% interval):",
        *(
            f"  {row['slope']:.2f} ({row['ci_low']:.2f} to {row['ci_high']:.2f})  {row['options']}"
            for row in summary.realized_advantage
            if row["is_weighted"] and row["slope"] is not None
        ),
        f"Stability in fresh refits: {quality['fresh_stability']} ({quality['unfiltered_stability']} unfiltered)",
        f"Accuracy: players {quality['player_accuracy']}, random pick {quality['random_accuracy']}",
        f"Wrote {summary.event_count} events to {output_directory}. Its {SUMMARY_FILE} has the full record.",
    ]


def _format_counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name.replace('_', ' ')}" for name, count in counts.items() if count) or "none"

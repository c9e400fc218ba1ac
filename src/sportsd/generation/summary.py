"""The record of a generated release's method, inputs and quality."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sportsd.core.errors import SportsdError
from sportsd.core.version import __version__
from sportsd.generation.database import Connection, fetch_rows, run_sql
from sportsd.generation.settings import FOLD_COUNT, LABEL_HORIZON, REFIT_COUNT, SHOT_RANGE
from sportsd.release_format import GENERATED_MARKER, write_text

if TYPE_CHECKING:
    from sportsd.generation.inputs import InputRecord
    from sportsd.generation.quality import ModelQuality

SUMMARY_FILE = "generation.json"
NOTICE = """\
GENERATED RELEASE: this is not SportsD, and its scores are not comparable with SportsD's.
Its best actions are the estimates of one model, and other reasonable models often disagree with them.
Data source: StatsBomb (https://github.com/statsbomb/open-data). Their user agreement, LICENSE.pdf in that repository,
applies to these files. Read it before you share or publish anything made from them.
"""
VALUE_DEFINITION = (
    "An option's value is one model's estimate of the team's chance of scoring minus its chance of conceding in about "
    "the next 30 seconds, averaged over the option's success and failure."
)
METHOD = {
    "events": "Open-play passes and shots with the foot that have a 360 frame, two or more visible teammates and an "
    f"identifiable choice. The shot is an option within {SHOT_RANGE} m.",
    "ev": "p * success_value + (1 - p) * failure_value, where a value is P(scoring) - P(conceding). The effect of "
    "the offside margin is fitted, and depends on how much of the defence is in view.",
    "models": "Ridge logistic regression for pass completion and xG, and ridge Poisson regression for the values, on "
    f"piecewise-linear frame geometry. Every prediction is out of fold, with {FOLD_COUNT} folds by game.",
    "value_label": f"The xG of the next {LABEL_HORIZON} actions, plus a fitted value of the location after them.",
    "stability": f"The share of {REFIT_COUNT} Bayesian bootstrap refits, by game, that keep the best action. "
    f"fresh_stability is that share in {REFIT_COUNT} further refits, which select nothing.",
    "strata": "Thirds of Delta among the qualifying events. Equal Deltas share a stratum.",
}
QUALITY_TARGETS = {"pass_auc": 0.90, "xg_auc": 0.80, "fresh_stability": 0.95}
CALIBRATION_TOLERANCE = 0.05
FRAME_ERRORS = ("no_actor", "rotated", "actor_far_from_ball", "keeper_at_wrong_end", "too_many_players")


@dataclass(frozen=True)
class GenerationSummary:
    """The content of generation.json. docs/generation.md lists the fields."""

    package_version: str
    value_definition: str
    method: dict[str, str]
    settings: dict[str, Any]
    seasons: list[dict[str, Any]]
    game_ids: dict[str, list[int]]
    corrupt_files: dict[str, str]
    exclusions: list[dict[str, Any]]
    bad_frames: dict[str, int]
    counts: dict[str, int]
    strata: list[dict[str, Any]]
    quality: dict[str, float | None]
    calibration: list[dict[str, Any]]
    realized_advantage: list[dict[str, Any]]
    warnings: list[str]

    @property
    def event_count(self) -> int:
        return self.counts["event_count"]


def create_summary(
    connection: Connection, settings: dict[str, Any], inputs: InputRecord, model_quality: ModelQuality
) -> GenerationSummary:
    """Raises SportsdError if no event qualifies."""
    measures = {**model_quality.measures, **fetch_rows(run_sql(connection, "key_quality"))[0]}
    counts = {name: value for name, value in measures.items() if isinstance(value, int)}
    if counts["event_count"] == 0:
        raise SportsdError(f"No event reaches min_stability {settings['min_stability']}. Lower it, or add games.")
    bad_frames = connection.execute("select frame_error, count(*) from bad_frames group by all").fetchall()
    summary = GenerationSummary(
        package_version=__version__,
        value_definition=VALUE_DEFINITION,
        method=METHOD,
        settings=settings,
        seasons=fetch_rows(run_sql(connection, "used_seasons")),
        game_ids=inputs.game_ids,
        corrupt_files=inputs.corrupt_files,
        exclusions=inputs.exclusions,
        bad_frames=dict.fromkeys(FRAME_ERRORS, 0) | dict(bad_frames),
        counts=counts,
        strata=fetch_rows(run_sql(connection, "strata")),
        quality=_round_floats({name: value for name, value in measures.items() if name not in counts}),
        calibration=[*map(_round_floats, model_quality.calibration)],
        realized_advantage=[*map(_round_floats, model_quality.realized_advantage)],
        warnings=[],
    )
    return replace(summary, warnings=[*list_warnings(summary)])


def write_summary(release: Path, summary: GenerationSummary) -> None:
    write_text(release / GENERATED_MARKER, f"{NOTICE}{SUMMARY_FILE} records the method, its inputs and its quality.\n")
    write_text(release / SUMMARY_FILE, json.dumps({"notice": NOTICE, **asdict(summary)}, indent=2) + "\n")


def list_warnings(summary: GenerationSummary) -> Iterator[str]:
    for path, message in summary.corrupt_files.items():
        yield f"Skipped the corrupt file {path}: {message}"
    excluded_ids = set(summary.game_ids["excluded"])
    for row in summary.exclusions:
        if row["matched_by"] == "teams" and (ids := sorted(excluded_ids.intersection(row["game_ids"]))):
            yield f"{row['game']} was not found by event_uuid, so every game between its teams was excluded: {ids}."
    if summary.exclusions and not excluded_ids:
        yield "No game was excluded: the excluded releases have none of the usable games."
    for name, target in QUALITY_TARGETS.items():
        if (summary.quality[name] or 0) < target:
            yield f"{name} is {summary.quality[name]}, and its target is {target}."
    for row in summary.calibration:
        if abs(row["observed"] - row["predicted"]) > max(CALIBRATION_TOLERANCE, 2 * row["standard_error"]):
            yield (
                f"The success rate of {row['group']} is {row['observed']:.3f}, and {row['predicted']:.3f} was "
                f"predicted. The difference exceeds both {CALIBRATION_TOLERANCE} and two standard errors."
            )
    for row in summary.realized_advantage:
        if row["is_weighted"] and row["slope"] is not None and not row["ci_low"] <= 1 <= row["ci_high"]:
            yield (
                f"The realised share of the predicted advantage of {row['options']} is {row['slope']:.2f}, and its "
                "95% interval excludes 1."
            )
    if summary.event_count < (summary.settings["events"] or 0):
        yield f"{summary.settings['events']} events were requested, and only {summary.event_count} qualify."


def _round_floats(row: Mapping[str, Any]) -> dict[str, Any]:
    return {name: round(value, 4) if isinstance(value, float) else value for name, value in row.items()}

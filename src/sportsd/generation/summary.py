"""The record of a generated release's method, inputs and quality."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from sportsd.core.errors import SportsdError
from sportsd.core.version import __version__
from sportsd.generation.database import Connection, fetch_rows, run_sql
from sportsd.generation.settings import FOLD_COUNT, LABEL_HORIZON, REFIT_COUNT, SHOT_RANGE
from sportsd.release_format import GENERATED_MARKER, write_text

SUMMARY_FILE = "generation.json"
NOTICE = """\
GENERATED RELEASE: this is not SportsD, and its scores are not comparable with SportsD's.
Its best actions are the estimates of one model, and other reasonable models often disagree with them.
Data source: StatsBomb (https://github.com/statsbomb/open-data). Their user agreement, LICENSE.pdf in that repository,
applies to these files. Read it before you share or publish anything made from them.
"""
METHOD = {
    "events": "Open-play passes and shots with the foot that have a 360 frame, two or more visible teammates and an "
    f"identifiable choice. The shot is an option within {SHOT_RANGE} m.",
    "ev": "p * success_value + (1 - p) * failure_value, where a value is P(scoring) - P(conceding). A pass to an "
    "offside teammate has p = 0 and a value of at most 0.",
    "models": "Ridge logistic regression for pass completion and xG, and ridge Poisson regression for the values, on "
    f"piecewise-linear frame geometry. Every prediction is out of fold, with {FOLD_COUNT} folds by game.",
    "value_label": f"The xG of the next {LABEL_HORIZON} actions, plus a fitted value of the location after them.",
    "stability": f"The share of {REFIT_COUNT} Bayesian bootstrap refits, by game, that keep the best action. "
    f"fresh_stability is that share in {REFIT_COUNT} further refits, which select nothing.",
    "strata": "Thirds of Delta among the qualifying events. Equal Deltas share a stratum.",
}
QUALITY_TARGETS = {"pass_auc": 0.90, "xg_auc": 0.80, "fresh_stability": 0.95}


@dataclass(frozen=True)
class GenerationSummary:
    """The content of generation.json. docs/generation.md describes each field."""

    package_version: str
    method: dict[str, str]
    settings: dict[str, Any]
    seasons: list[dict[str, Any]]
    game_ids: dict[str, list[int]]
    counts: dict[str, int]
    strata: list[dict[str, Any]]
    quality: dict[str, float | None]
    warnings: list[str]

    @property
    def event_count(self) -> int:
        return self.counts["event_count"]


def create_summary(
    connection: Connection,
    settings: dict[str, Any],
    game_ids: dict[str, list[int]],
    model_measures: Mapping[str, float | None],
) -> GenerationSummary:
    """Raises SportsdError if no event qualifies."""
    measures = {**model_measures, **fetch_rows(run_sql(connection, "key_quality"))[0]}
    counts = {name: value for name, value in measures.items() if isinstance(value, int)}
    quality = {name: value and round(value, 4) for name, value in measures.items() if name not in counts}
    if counts["event_count"] == 0:
        raise SportsdError(f"No event reaches min_stability {settings['min_stability']}. Lower it, or add games.")
    return GenerationSummary(
        package_version=__version__,
        method=METHOD,
        settings=settings,
        seasons=fetch_rows(run_sql(connection, "used_seasons")),
        game_ids=game_ids,
        counts=counts,
        strata=fetch_rows(run_sql(connection, "strata")),
        quality=quality,
        warnings=_list_warnings(settings, game_ids["excluded"], counts["event_count"], quality),
    )


def write_summary(release: Path, summary: GenerationSummary) -> None:
    write_text(release / GENERATED_MARKER, f"{NOTICE}{SUMMARY_FILE} records the method, its inputs and its quality.\n")
    write_text(release / SUMMARY_FILE, json.dumps({"notice": NOTICE, **asdict(summary)}, indent=2) + "\n")


def _list_warnings(
    settings: Mapping[str, Any], excluded_ids: Sequence[int], event_count: int, quality: Mapping[str, float | None]
) -> list[str]:
    messages = [
        f"{name} is {quality[name]}, and its target is {target}."
        for name, target in QUALITY_TARGETS.items()
        if (quality[name] or 0) < target
    ]
    if event_count < (settings["events"] or 0):
        messages.append(f"{settings['events']} events were requested, and only {event_count} qualify.")
    if settings["excluded_event_uuids"] and not excluded_ids:
        messages.append("No game was excluded: none holds an event_uuid of the excluded releases.")
    return messages

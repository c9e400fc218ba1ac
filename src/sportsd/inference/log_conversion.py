"""Writes the files of runs that `inspect eval sportsd/decisions` made."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace as replace_fields
from pathlib import Path
from typing import TYPE_CHECKING

from sportsd.core.errors import SportsdError
from sportsd.core.extras import require_extra
from sportsd.core.paths import StrPath
from sportsd.inference.experiment_files import open_experiment
from sportsd.inference.grid import create_run_name, require_distinct_names
from sportsd.inference.release import Release, load_release
from sportsd.inference.replies import create_entry
from sportsd.inference.results import RunResult
from sportsd.inference.run_config import RunName
from sportsd.inference.run_files import RunContent
from sportsd.inference.run_options import Prices, get_price, validate_attributes, validate_prices
from sportsd.inference.run_record import ParsedReply
from sportsd.prompts.perturbations import perturb_event
from sportsd.prompts.sources import PROMPTS

if TYPE_CHECKING:
    from sportsd.inference.log_reader import LoggedEpoch, LoggedRun


def convert_log(
    log: StrPath | Sequence[StrPath],
    *,
    out: StrPath,
    release: StrPath | None = None,
    name: str | None = None,
    attributes: Mapping[str, object] | None = None,
    price: Prices = None,
    warn_only: Sequence[str] = (),
    replace: bool = False,
    dry_run: bool = False,
) -> RunResult:
    """Write the response files of one log or several: one run for each epoch. A log and its retries are one run."""
    require_extra("run")
    output_directory = Path(out).expanduser()
    user_attributes = validate_attributes(attributes or {})
    logged_runs = _read_logs([log] if isinstance(log, str | os.PathLike) else log)
    validate_prices(price, [logged.config.model for logged in logged_runs])
    names = _create_names(logged_runs, name)
    loaded_release = load_release(
        release or logged_runs[0].release_directory, output_directory, warn_only=list(warn_only)
    )
    for logged in logged_runs:
        if loaded_release.info.key_hash != logged.key_hash:
            raise SportsdError(
                f"{logged.path} was made with another answer key than that of {loaded_release.info.directory}."
            )
    with ExitStack() as stack:
        experiments = []
        for logged, run_name in zip(logged_runs, names, strict=True):
            description = replace_fields(
                logged.description,
                attributes={**logged.description.attributes, **user_attributes},
                price=get_price(price, logged.config.model),
            )
            experiment = open_experiment(
                output_directory,
                run_name,
                logged.config,
                loaded_release,
                description,
                repeats=len(logged.epochs) if len(logged.epochs) > 1 else None,
                allow_replace=replace,
                offset_seeds=False,
            )
            experiments.append(stack.enter_context(experiment))
        runs = [
            run
            for logged, experiment_files in zip(logged_runs, experiments, strict=True)
            for run in experiment_files.finish(
                [_parse_epoch(logged, epoch, loaded_release) for epoch in logged.epochs], is_dry_run=dry_run
            )
        ]
    return RunResult(tuple(runs), loaded_release.warehouse_path)


def _read_logs(paths: Sequence[StrPath]) -> list[LoggedRun]:
    """Return the runs, oldest first, with each retry merged into the log that it retried."""
    from sportsd.inference.log_reader import read_logged_run

    if not paths:
        raise SportsdError("There are no logs to convert.")
    runs_by_task: dict[str, LoggedRun] = {}
    for logged in sorted((read_logged_run(Path(path)) for path in paths), key=lambda run: (run.created, run.path)):
        first = runs_by_task.setdefault(logged.config.settings["inspect_task_id"], logged)
        for epoch, retried_epoch in zip(first.epochs, logged.epochs, strict=False):
            epoch.replies.update(retried_epoch.replies)
            epoch.charges.update(retried_epoch.charges)
    return list(runs_by_task.values())


def _create_names(logged_runs: Sequence[LoggedRun], name: str | None) -> list[RunName]:
    """Name the runs as a grid would. Logs that would still share a name are numbered."""
    has_models = len({logged.config.model for logged in logged_runs}) > 1
    has_prompts = len({logged.description.attributes["prompt"] for logged in logged_runs}) > 1
    names = [
        create_run_name(
            logged.config.model,
            logged.description.attributes,
            name,
            has_model=has_models,
            has_prompt=has_prompts or logged.description.attributes["prompt"] in PROMPTS,
        )
        for logged in logged_runs
    ]
    # The oldest keeps the plain name, so that converting again after another eval renames nothing.
    counts: Counter[RunName] = Counter()
    for index, run_name in enumerate(names):
        counts[run_name] += 1
        if counts[run_name] > 1:
            names[index] = replace_fields(run_name, experiment=f"{run_name.experiment}-{counts[run_name]}")
    require_distinct_names(names)
    return names


def _parse_epoch(logged: LoggedRun, epoch: LoggedEpoch, release: Release) -> RunContent:
    events = (perturb_event(event, logged.config.perturb) for event in release.events if event.id in epoch.replies)
    replies = {
        event.id: ParsedReply(event, epoch.replies[event.id], entry)
        for event in events
        if (entry := create_entry(epoch.replies[event.id], event, logged.config.protocol))
    }
    return RunContent(replies, list(epoch.charges.values()), logged.event_ids, len(logged.event_ids - replies.keys()))

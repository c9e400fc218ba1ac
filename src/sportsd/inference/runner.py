"""Runs every combination of a command's models, conditions, prompts and controls, and writes their files."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace as replace_fields
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from sportsd.core.errors import SportsdError
from sportsd.core.extras import require_extra
from sportsd.core.paths import StrPath
from sportsd.inference.cost import Price, Usage
from sportsd.inference.examples import select_examples
from sportsd.inference.experiment_files import ExperimentFiles, list_repeat_indexes, open_experiment
from sportsd.inference.grid import Cell, create_cells, create_templates
from sportsd.inference.providers import get_server_urls, import_client, validate_batch_support, validate_media_support
from sportsd.inference.release import load_release
from sportsd.inference.results import RunResult, StopCause
from sportsd.inference.run_config import RunConfig, get_experiment_name
from sportsd.inference.run_files import RunLockedError, get_store_path, open_store
from sportsd.inference.run_options import Prices, get_price, validate_attributes, validate_prices
from sportsd.inference.run_record import RunDescription
from sportsd.inference.selection import select_release_events
from sportsd.inference.session import InferenceSession
from sportsd.inference.variant import Variant
from sportsd.prompts.perturbations import validate_perturbation

if TYPE_CHECKING:
    from inspect_ai.util import DisplayType

# Inspect's defaults are to retry without limit, and to pay for Anthropic's cache, which no two events share.
DEFAULT_OPTIONS = {"max_retries": 5, "cache_prompt": False}
_BATCH_WARNING = (
    "Batch mode: a batch can take 24 hours, and Inspect saves no batch id. If this command is interrupted, the "
    "provider still bills each submitted request, and resuming pays for it again. --price is taken as the batch price."
)


def run_model(
    model: str | Sequence[str],
    *,
    out: StrPath,
    release: StrPath | None = None,
    name: str | None = None,
    condition: str | Sequence[str] = "full",
    protocol: str = "ratings",
    media: str = "frames",
    max_frames: int | None = None,
    prompt: StrPath | Sequence[StrPath] | None = None,
    perturb: str | Sequence[str] = "none",
    examples: int | Sequence[int] = 0,
    examples_from: StrPath | None = None,
    attributes: Mapping[str, object] | None = None,
    splits: Sequence[str] = (),
    where: str | None = None,
    subset: StrPath | None = None,
    limit: int | None = None,
    seed: int = 0,
    repeats: int | None = None,
    retry_unanswered: bool = False,
    base_url: str | None = None,
    schema: bool = True,
    options: Mapping[str, object] | None = None,
    price: Prices = None,
    max_cost: float | None = None,
    warn_only: Sequence[str] = (),
    replace: bool = False,
    dry_run: bool = False,
    display: DisplayType = "none",
    on_message: Callable[[str], None] = lambda message: None,
) -> RunResult:
    """Request each selected event that has no saved reply, and write the response files under `out`.

    The parameters are the flags of `sportsd run`. `model`, `condition`, `prompt`, `perturb` and `examples` also take
    a list, and `price` a mapping from model to Price. `options` are fields of Inspect's GenerateConfig, such as
    `temperature`, and `display` is Inspect's progress display. Raises SportsdError for invalid input, before any
    request. A failed request or an interrupt does not raise: the result reports it.
    """
    require_extra("run")
    output_directory = Path(out).expanduser()
    models = _list_values(model, "")
    prompts: list[StrPath] = _list_values(prompt, "default")
    perturbations, example_counts = _list_values(perturb, "none"), _list_values(examples, 0)
    conditions = _list_values(condition, "full")
    templates = create_templates(conditions, prompts, protocol=protocol, media=media, max_frames=max_frames)
    user_attributes = validate_attributes(attributes or {})
    options = DEFAULT_OPTIONS | dict(options or {})
    for model_id, template in product(models, templates):
        get_experiment_name(model_id, name)
        validate_media_support(model_id, template)
        if options.get("batch"):
            validate_batch_support(model_id)
    for perturbation in perturbations:
        validate_perturbation(perturbation, [], media)
    validate_prices(price, models)
    _validate_counts(repeats, max_cost, example_counts, has_example_release=examples_from is not None)
    _load_dotenv()

    on_message("Checking the answer key...")
    # Inspect and the provider's client are imported while dbt runs in another process: each takes seconds.
    with ThreadPoolExecutor(1) as executor:
        executor.submit(import_module, "sportsd.inference.evaluation")
        executor.map(import_client, models)
        loaded_release = load_release(release, output_directory, warn_only=list(warn_only))
    from sportsd.inference.evaluation import send_requests
    from sportsd.inference.generation_options import create_generate_config, get_reply_settings

    generate_config = create_generate_config(options)
    events, selection = select_release_events(
        loaded_release, splits=splits, where=where, subset=subset, limit=limit, seed=seed
    )
    if selection.subset:
        on_message(f"The subset has {selection.subset}.")
    solved_events = []
    if examples_from is not None:
        example_release = load_release(examples_from, output_directory, warn_only=list(warn_only))
        solved_events = select_examples(example_release, loaded_release, max(example_counts))
    variants = [
        Variant(template, output_directory.absolute() / "stimuli", perturbation, solved_events[:count], schema)
        for template, count, perturbation in product(templates, example_counts, perturbations)
    ]
    cells = create_cells(models, variants, name, len(prompts))
    if any(variant.redraws_images for variant in variants):
        on_message("Drawing the perturbed images that are not yet in stimuli/...")
    requests = {variant: variant.create_requests(events) for variant in variants}
    settings = get_reply_settings(generate_config)
    configs = [
        RunConfig(
            cell.model,
            get_server_urls(cell.model, base_url),
            settings=settings,
            **cell.variant.get_config_fields(loaded_release),
        )
        for cell in cells
    ]
    for cell, config in zip(cells, configs, strict=True):
        _copy_aliased_replies(output_directory, cell, config, repeats)

    with ExitStack() as stack:
        experiments: list[tuple[ExperimentFiles, list[InferenceSession]]] = []
        known_prices: dict[str, Price | None] = {}
        for cell, config in zip(cells, configs, strict=True):
            variant = cell.variant
            cell_price = get_price(price, cell.model) or known_prices.get(cell.model)
            description = RunDescription(
                variant.template.text, selection, variant.attributes | user_attributes, cell_price
            )
            experiment = stack.enter_context(
                open_experiment(
                    output_directory,
                    cell.name,
                    config,
                    loaded_release,
                    description,
                    repeats=repeats,
                    allow_replace=replace,
                    offset_seeds=True,
                )
            )
            known_prices[cell.model] = experiment.runs[0].description.price
            if max_cost and not known_prices[cell.model]:
                raise SportsdError(f"--max-cost needs the price of {cell.model}. Give --price INPUT,OUTPUT.")
            cell_sessions = [
                InferenceSession(files, variant, requests[variant], retry_unanswered=retry_unanswered)
                for files in experiment.runs
            ]
            experiments.append((experiment, cell_sessions))

        sessions = [session for _, cell_sessions in experiments for session in cell_sessions]
        if generate_config.batch and any(session.pending_requests for session in sessions):
            on_message(_BATCH_WARNING)
        stop_cause = None
        if not dry_run:
            for session in sessions:
                on_message(f"{session.files.name}: requesting {len(session.pending_requests)} of {len(events)} events.")
            stop_cause = send_requests(
                sessions, base_url=base_url, config=generate_config, max_cost=max_cost, display=display
            )
        result = _finish_experiments(experiments, stop_cause, is_dry_run=dry_run)
    return replace_fields(result, example_request=(result.pending_requests or requests[variants[0]])[0])


def _finish_experiments(
    experiments: Sequence[tuple[ExperimentFiles, Sequence[InferenceSession]]],
    stop_cause: StopCause | None,
    *,
    is_dry_run: bool,
) -> RunResult:
    sessions = [session for _, cell_sessions in experiments for session in cell_sessions]
    usages = [
        session.estimate_usage(list(session.pending_requests.values())) if is_dry_run else session.usage
        for session in sessions
    ]
    runs = [
        run
        for experiment, cell_sessions in experiments
        for run in experiment.finish([session.content for session in cell_sessions], is_dry_run=is_dry_run)
    ]
    return RunResult(
        runs=tuple(replace_fields(run, session_usage=usage) for run, usage in zip(runs, usages, strict=True)),
        warehouse_path=sessions[0].files.release.warehouse_path,
        usage=sum(usages, Usage()),
        stop_cause=stop_cause,
        first_error=next(filter(None, (session.first_error for session in sessions)), None),
        pending_requests=tuple(request for session in sessions for request in session.pending_requests.values()),
    )


def _copy_aliased_replies(output_directory: Path, cell: Cell, config: RunConfig, repeats: int | None) -> None:
    """A run's name can depend on the rest of its grid. Its replies under another name are not paid for again."""
    for alias, repeat_index in product(cell.aliases, list_repeat_indexes(repeats)):
        source_name, name = (replace_fields(item, repeat_index=repeat_index) for item in (alias, cell.name))
        if not get_store_path(output_directory, source_name).exists():
            continue
        config_hash = config.offset_seed(repeat_index).hash
        with (
            suppress(RunLockedError),
            open_store(output_directory, source_name) as source,
            open_store(output_directory, name) as store,
        ):
            saved_replies = store.load_replies(config_hash)
            for key, reply in source.load_replies(config_hash).items():
                if key not in saved_replies:
                    store.save_reply(key, reply)


def _list_values[Value](values: Value | Sequence[Value] | None, default: Value) -> list[Value]:
    """Return the distinct values of one axis of the grid."""
    items = [values] if isinstance(values, str | int | os.PathLike) else values
    return list(dict.fromkeys(items or [default]))  # type: ignore[arg-type]


def _validate_counts(
    repeats: int | None, max_cost: float | None, example_counts: Sequence[int], *, has_example_release: bool
) -> None:
    for flag, value in (("--repeats", repeats), ("--max-cost", max_cost)):
        if value is not None and not value > 0:
            raise SportsdError(f"{flag} must be greater than 0, not {value}.")
    if min(example_counts) < 0:
        raise SportsdError(f"--examples must be at least 0, not {min(example_counts)}.")
    if any(example_counts) != has_example_release:
        raise SportsdError("Few-shot examples need both --examples N, with N above 0, and --examples-from RELEASE.")


def _load_dotenv() -> None:
    """Inspect reads .env too, but only after the server's URL has been hashed."""
    from dotenv import find_dotenv, load_dotenv

    load_dotenv(find_dotenv(usecwd=True))

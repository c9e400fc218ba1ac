"""The two ways to write a run's files: from a model, and from an Inspect log."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from sportsd.core.errors import SportsdError
from sportsd.core.extras import require_extra
from sportsd.core.paths import StrPath
from sportsd.inference.cost import Price, Usage
from sportsd.inference.providers import get_server_urls, import_client, validate_media_support
from sportsd.inference.release import load_release
from sportsd.inference.replies import create_entry
from sportsd.inference.results import RunResult
from sportsd.inference.run_config import RunConfig, RunName, get_experiment_name
from sportsd.inference.run_files import ParsedReply, open_run_files
from sportsd.inference.session import InferenceSession
from sportsd.prompts.events import select_events
from sportsd.prompts.requests import PromptTemplate

if TYPE_CHECKING:
    from inspect_ai.util import DisplayType

# Inspect's default is to retry without limit.
DEFAULT_MAX_RETRIES = 5


def run_model(
    model: str,
    *,
    out: StrPath,
    release: StrPath | None = None,
    name: str | None = None,
    condition: str = "full",
    protocol: str = "ratings",
    media: str = "frames",
    max_frames: int | None = None,
    prompt: StrPath | None = None,
    splits: Sequence[str] = (),
    limit: int | None = None,
    seed: int = 0,
    repeats: int | None = None,
    retry_unanswered: bool = False,
    base_url: str | None = None,
    schema: bool = True,
    options: Mapping[str, object] | None = None,
    price: Price | None = None,
    max_cost: float | None = None,
    warn_only: Sequence[str] = (),
    replace: bool = False,
    dry_run: bool = False,
    display: DisplayType = "none",
    on_message: Callable[[str], None] = lambda message: None,
) -> RunResult:
    """Request each selected event that has no saved reply, and write the response files under `out`.

    The parameters are the flags of `sportsd run`. `options` are fields of Inspect's GenerateConfig, such as
    `temperature`, and `display` is Inspect's progress display. Raises SportsdError for invalid input, before any
    request. A failed request or an interrupt does not raise: the result reports it.
    """
    require_extra("run")
    output_directory = Path(out).expanduser()
    experiment = get_experiment_name(model, name)
    template = PromptTemplate(
        condition, protocol=protocol, media=media, max_frames=max_frames, path=Path(prompt) if prompt else None
    )
    validate_media_support(model, template)
    for flag, value in (("--repeats", repeats), ("--max-cost", max_cost)):
        if value is not None and not value > 0:
            raise SportsdError(f"{flag} must be greater than 0, not {value}.")
    _load_dotenv()

    on_message("Checking the answer key...")
    # Inspect and the provider's client are imported while dbt runs in another process: each takes seconds.
    with ThreadPoolExecutor(1) as executor:
        executor.submit(import_module, "sportsd.inference.evaluation")
        executor.submit(import_client, model)
        loaded_release = load_release(release, output_directory, warn_only=list(warn_only))
    from sportsd.inference.evaluation import send_requests
    from sportsd.inference.generation_options import create_generate_config, get_reply_settings

    generate_config = create_generate_config({"max_retries": DEFAULT_MAX_RETRIES, **(options or {})})
    requests = template.create_requests(select_events(loaded_release.events, splits=splits, limit=limit, seed=seed))
    config = RunConfig(
        model=model,
        servers=get_server_urls(model, base_url),
        condition=condition,
        prompt_hash=template.compute_hash(loaded_release.events),
        schema=schema and protocol == "ratings",
        settings=get_reply_settings(generate_config),
        protocol=protocol,
        media=media,
        max_frames=max_frames,
    )
    with ExitStack() as stack:
        sessions = []
        for repeat_index in range(1, repeats + 1) if repeats else [None]:
            run_name, run_config = RunName(experiment, condition, repeat_index), _offset_seed(config, repeat_index)
            files = stack.enter_context(
                open_run_files(output_directory, run_name, run_config, loaded_release, price=price, replace=replace)
            )
            price = files.price
            sessions.append(InferenceSession(files, template, requests, retry_unanswered=retry_unanswered))
        if max_cost and not sessions[0].files.price:
            raise SportsdError(f"--max-cost needs the price of {model}. Give --price INPUT,OUTPUT.")

        stop_cause = None
        if dry_run:
            usages = [session.estimate_usage(list(session.pending_requests.values())) for session in sessions]
        else:
            for session in sessions:
                pending_count = len(session.pending_requests)
                on_message(f"{session.files.name}: requesting {pending_count} of {len(requests)} events.")
            stop_cause = send_requests(
                sessions, template, base_url=base_url, config=generate_config, max_cost=max_cost, display=display
            )
            usages = [session.usage for session in sessions]
        pending_requests = tuple(request for session in sessions for request in session.pending_requests.values())
        return RunResult(
            runs=tuple(session.finish(is_dry_run=dry_run) for session in sessions),
            warehouse_path=loaded_release.warehouse_path,
            usage=sum(usages, Usage()),
            stop_cause=stop_cause,
            first_error=next(filter(None, (session.first_error for session in sessions)), None),
            pending_requests=pending_requests,
            example_request=(pending_requests or requests)[0],
        )


def convert_log(
    log: StrPath,
    *,
    out: StrPath,
    release: StrPath | None = None,
    name: str | None = None,
    price: Price | None = None,
    warn_only: Sequence[str] = (),
    replace: bool = False,
    dry_run: bool = False,
) -> RunResult:
    """Write the response files of a log of `inspect eval sportsd/decisions`: one run for each epoch."""
    require_extra("run")
    from sportsd.inference.log_conversion import read_logged_run

    output_directory = Path(out).expanduser()
    logged = read_logged_run(Path(log))
    config = logged.config
    experiment = get_experiment_name(config.model, name)
    loaded_release = load_release(release or logged.release_directory, output_directory, warn_only=list(warn_only))
    if loaded_release.info.key_hash != logged.key_hash:
        raise SportsdError(f"{log} was made with another answer key than that of {loaded_release.info.directory}.")
    events = {event.id: event for event in loaded_release.events}
    epoch_count = len(logged.replies_by_epoch)
    run_names = [
        RunName(experiment, config.condition, index + 1 if epoch_count > 1 else None) for index in range(epoch_count)
    ]
    runs = []
    with ExitStack() as stack:
        all_files = [
            stack.enter_context(
                open_run_files(output_directory, run_name, config, loaded_release, price=price, replace=replace)
            )
            for run_name in run_names
        ]
        for files, replies in zip(all_files, logged.replies_by_epoch, strict=True):
            parsed_replies = {
                event_id: ParsedReply(reply, entry)
                for event_id, reply in replies.items()
                if (entry := create_entry(reply, events[event_id], config.protocol))
            }
            pending_count = logged.event_count - len(parsed_replies)
            runs.append(
                files.summarize(
                    parsed_replies, event_count=logged.event_count, pending_count=pending_count, is_dry_run=dry_run
                )
            )
    return RunResult(tuple(runs), loaded_release.warehouse_path)


def _load_dotenv() -> None:
    """Inspect reads .env too, but only after the server's URL has been hashed."""
    from dotenv import find_dotenv, load_dotenv

    load_dotenv(find_dotenv(usecwd=True))


def _offset_seed(config: RunConfig, repeat_index: int | None) -> RunConfig:
    """Give each repeat its own sampling seed, since equal seeds would give equal replies."""
    if repeat_index is None or "seed" not in config.settings:
        return config
    return config.replace_setting("seed", config.settings["seed"] + repeat_index - 1)

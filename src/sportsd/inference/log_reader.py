"""Reads the replies in a log that `inspect eval sportsd/decisions` wrote."""

from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from zipfile import BadZipFile

from inspect_ai.log import read_eval_log

from sportsd.core.errors import SportsdError
from sportsd.inference.cost import Charge
from sportsd.inference.generation_options import get_reply_settings
from sportsd.inference.model_output import read_charge, read_reply
from sportsd.inference.old_formats import is_disguised_failure
from sportsd.inference.providers import get_server_urls
from sportsd.inference.replies import FailedRequestError, Reply
from sportsd.inference.run_config import RunConfig
from sportsd.inference.run_record import RunDescription
from sportsd.inference.selection import Selection
from sportsd.prompts.events import EventId


@dataclass(frozen=True)
class LoggedEpoch:
    """`charges` is keyed by each sample's uuid, which a retry's log keeps for the samples that it copies."""

    replies: dict[EventId, Reply] = field(default_factory=dict)
    charges: dict[object, tuple[EventId, Charge]] = field(default_factory=dict)


@dataclass(frozen=True)
class LoggedRun:
    path: Path
    created: str
    config: RunConfig
    description: RunDescription
    release_directory: Path
    key_hash: str
    event_ids: frozenset[EventId]
    epochs: list[LoggedEpoch]


def read_logged_run(path: Path) -> LoggedRun:
    """Raises SportsdError if the file is not a log of this task."""
    try:
        log = read_eval_log(path, resolve_attachments=True, exclude_fields={"events"})
    except (OSError, ValueError, KeyError, BadZipFile) as error:
        raise SportsdError(f"Cannot read {path} as an Inspect log: {error}") from error
    metadata, arguments = log.eval.metadata or {}, log.eval.task_args
    if "prompt_hash" not in metadata:
        raise SportsdError(f"{path} is a log of {log.eval.task}, not of sportsd/decisions.")
    base_url = log.eval.model_base_url
    config = RunConfig(
        model=log.eval.model,
        servers=get_server_urls(log.eval.model, base_url) if base_url else [],
        # Only a retry shares this id, so no other log can silently replace the run.
        settings={**get_reply_settings(log.plan.config), "inspect_task_id": log.eval.task_id},
        **{item.name: metadata[item.name] for item in fields(RunConfig) if item.name in metadata},
    )
    attributes = {
        "prompt": metadata.get("prompt") or Path(arguments.get("prompt") or "default").stem,
        "condition": config.condition,
        "perturb": config.perturb,
        "examples": metadata.get("examples", "0"),
    }
    selection = Selection(
        **metadata.get("selection", {"limit": arguments.get("limit"), "selection_seed": arguments.get("seed", 0)})
    )
    epochs = [LoggedEpoch() for _ in range(log.eval.config.epochs or 1)]
    for sample in log.samples or ():
        epoch, event_id = epochs[sample.epoch - 1], EventId(sample.metadata["split"], sample.metadata["uid"])
        if (charge := read_charge(sample.output)).is_reported:
            epoch.charges[sample.uuid or sample.id] = event_id, charge
        with suppress(FailedRequestError):
            if not is_disguised_failure(reply := read_reply(sample.output)):
                epoch.replies[event_id] = reply
    sample_ids = log.eval.dataset.sample_ids or [sample.id for sample in log.samples or ()]
    return LoggedRun(
        path=path,
        created=log.eval.created,
        config=config,
        description=RunDescription(metadata.get("prompt_text"), selection, attributes),
        release_directory=Path(metadata["release"]),
        key_hash=metadata["key_hash"],
        event_ids=frozenset(EventId(*str(sample_id).split("/", 1)) for sample_id in sample_ids),
        epochs=epochs,
    )

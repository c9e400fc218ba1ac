"""Reads the replies in a log that `inspect eval sportsd/decisions` wrote."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

from inspect_ai.log import read_eval_log

from sportsd.core.errors import SportsdError
from sportsd.inference.generation_options import get_reply_settings
from sportsd.inference.model_output import read_reply
from sportsd.inference.provider_calls import FailedRequestError
from sportsd.inference.providers import get_server_urls
from sportsd.inference.replies import Reply
from sportsd.inference.run_config import RunConfig
from sportsd.prompts.events import EventId


@dataclass(frozen=True)
class LoggedRun:
    config: RunConfig
    release_directory: Path
    key_hash: str
    event_count: int
    replies_by_epoch: list[dict[EventId, Reply]]


def read_logged_run(path: Path) -> LoggedRun:
    """Raises SportsdError if the file is not a log of this task."""
    try:
        log = read_eval_log(path, resolve_attachments=True, exclude_fields={"events"})
    except (OSError, ValueError, KeyError, BadZipFile) as error:
        raise SportsdError(f"Cannot read {path} as an Inspect log: {error}") from error
    metadata = log.eval.metadata or {}
    if "prompt_hash" not in metadata:
        raise SportsdError(f"{path} is a log of {log.eval.task}, not of sportsd/decisions.")
    base_url = log.eval.model_base_url
    config = RunConfig(
        model=log.eval.model,
        servers=get_server_urls(log.eval.model, base_url) if base_url else [],
        # Only a retry shares this id, so no other log can silently replace the run.
        settings={**get_reply_settings(log.plan.config), "inspect_task_id": log.eval.task_id},
        **{name: metadata[name] for name in ("condition", "prompt_hash", "schema")},
        **{name: metadata[name] for name in ("protocol", "media", "max_frames") if name in metadata},
    )
    replies_by_epoch: list[dict[EventId, Reply]] = [{} for _ in range(log.eval.config.epochs or 1)]
    for sample in log.samples or ():
        with suppress(FailedRequestError):
            event_id = EventId(sample.metadata["split"], sample.metadata["uid"])
            replies_by_epoch[sample.epoch - 1][event_id] = read_reply(sample.output)
    event_count = len(log.eval.dataset.sample_ids or {sample.id for sample in log.samples or ()})
    return LoggedRun(config, Path(metadata["release"]), metadata["key_hash"], event_count, replies_by_epoch)

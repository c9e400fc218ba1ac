"""Everything that reads an output directory of an earlier release: stored format 1 (0.1.0) or 2 (0.2.0)."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from sportsd.core.errors import SportsdError
from sportsd.inference.replies import FailedRequestError, Reply
from sportsd.inference.reply_store import ReplyStore
from sportsd.inference.run_config import RunConfig
from sportsd.prompts.events import Event, EventId
from sportsd.warehouse import Warehouse

type BallPositions = dict[EventId, dict[str, float | None]]

# SQLite's `user_version`, which formats 1 and 2 left at 0.
STORE_VERSION = 3

# The ball's position as format 1 put it in prompts: scaled to metres, but not turned towards the direction of attack.
_BALL_POSITIONS_QUERY = """
    select split, uid, actor_x * if(is_grid, 105 / 120, 1), actor_y * if(is_grid, 68 / 80, 1)
    from (select *, bool_or(actor_x > 108 or actor_y > 71) over () as is_grid from events)
"""


def migrate_store(store: ReplyStore, output_directory: Path, run_name: str) -> None:
    """Bring a reply store up to STORE_VERSION, in one transaction. Raises SportsdError if it is newer."""
    [(version,)] = store.connection.execute("pragma user_version")
    if version > STORE_VERSION:
        raise SportsdError(
            f"The replies of {run_name} in {output_directory} have stored format {version}, "
            f"and this sportsd reads formats up to {STORE_VERSION}. Upgrade sportsd."
        )
    if version == STORE_VERSION:
        return
    with store.hold_transaction():
        if not store.connection.execute("select 1 from pragma_table_info('replies') where name = 'details'").fetchone():
            store.connection.execute("alter table replies add column details text default '{}'")
        # Format 1 has its token limit only in the record.
        for path in output_directory.glob(f"*/run_{run_name}.json"):
            with suppress(ValueError, KeyError, TypeError):
                store.save_token_limit(int(json.loads(path.read_bytes())["settings"]["max_tokens"]))
        replies = store.load_replies()
        logged_replies = dict(_read_logged_replies(output_directory / "logs", run_name)) if replies else {}
        for key, reply in replies.items():
            if is_disguised_failure(reply):
                store.connection.execute(
                    "delete from replies where (setup, split, uid, question) = (?, ?, ?, ?)", key.columns
                )
            else:
                store.save_reply(key, _restore_fields(reply, logged_replies.get(_identify_reply(key.event_id, reply))))
        store.connection.execute(f"pragma user_version = {STORE_VERSION}")


def is_disguised_failure(reply: Reply) -> bool:
    """Inspect takes any HTTP 400 that says "blocked" for a refusal, and format 1 did not examine the response."""
    is_unexamined_rejection = reply.sent_settings is None and not reply.input_tokens
    return reply.stop_reason == "content_filter" and is_unexamined_rejection and "blocked" in reply.text


def list_old_configs(config: RunConfig) -> list[RunConfig]:
    """Formats 1 and 2 hashed the option `cache_prompt`, although no reply depends on it."""
    return [config.replace_setting("cache_prompt", value) for value in (False, True, "auto")]


def load_old_ball_positions(warehouse: Warehouse) -> BallPositions:
    _, rows = warehouse.fetch(_BALL_POSITIONS_QUERY)
    return {EventId(split, uid): {"pitch_x": x, "pitch_y": y} for split, uid, x, y in rows}


def convert_to_old_event(event: Event, positions: BallPositions) -> Event:
    """Return the event whose request hash is the key of a reply in format 1."""
    return replace(event, template_variables=event.template_variables | positions[event.id])


def _restore_fields(reply: Reply, logged_reply: Reply | None) -> Reply:
    """Formats 1 and 2 kept the provider's reasoning and the cached tokens only in Inspect's logs."""
    names = ("reasoning", "has_separate_reasoning", "cache_read_tokens", "cache_write_tokens")
    values: dict[str, Any] = {name: getattr(logged_reply, name) for name in names} if logged_reply else {}
    return replace(reply, **values)


def _identify_reply(event_id: object, reply: Reply) -> tuple[object, ...]:
    return str(event_id), reply.text, reply.output_tokens


def _read_logged_replies(log_directory: Path, run_name: str) -> Iterator[tuple[tuple[object, ...], Reply]]:
    """Yield the replies in the run's logs, oldest first. A log that a kill left unreadable is skipped."""
    from inspect_ai.log import read_eval_log

    from sportsd.inference.model_output import read_reply

    for path in sorted(log_directory.glob("*.eval")):
        with suppress(OSError, ValueError, KeyError, BadZipFile):
            if read_eval_log(path, header_only=True).eval.task != run_name:
                continue
            for sample in read_eval_log(path, resolve_attachments=True, exclude_fields={"events"}).samples or ():
                with suppress(FailedRequestError):
                    reply = read_reply(sample.output)
                    yield _identify_reply(sample.id, reply), reply

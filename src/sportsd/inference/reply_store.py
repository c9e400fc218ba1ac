"""The replies, charges and files of one run name, saved as each reply arrives.

Inspect's own ways to resume would pay twice: its cache never keeps a refusal, and an eval set
is tied to one list of samples, so a trial would not count towards the full run.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from sportsd.inference.cost import Charge
from sportsd.inference.replies import Reply
from sportsd.prompts.events import EventId

# Stored names: `setup` is the hash of a RunConfig and `question` that of a ModelRequest. `entry` is no longer read.
# `charges` holds what was billed without leaving a reply: a failed request, or a reply that was replaced.
# With exclusive locking, write-ahead logging needs no shared memory, so it works on a network file system.
_SCHEMA = """
    pragma locking_mode = exclusive;
    pragma journal_mode = wal;
    pragma synchronous = normal;
    create table if not exists replies (
        setup text, split text, uid text, question text,
        entry text, raw text, stop_reason text, input_tokens integer, output_tokens integer, details text,
        primary key (setup, split, uid, question)
    );
    create table if not exists charges (setup text, split text, uid text, question text, charge text);
    create table if not exists failures (split text, uid text, primary key (split, uid));
    create table if not exists files (content text, origin text, primary key (content, origin));
    create table if not exists token_limits (max_tokens integer primary key);
"""
_COLUMN_FIELDS = ("stop_reason", "input_tokens", "output_tokens")


class RequestKey(NamedTuple):
    config_hash: str
    event_id: EventId
    request_hash: str

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.config_hash, *self.event_id, self.request_hash)


class ReplyStore:
    """An SQLite file, committed at every change so that it survives `kill -9`."""

    def __init__(self, path: Path) -> None:
        self.connection = sqlite3.connect(path, isolation_level=None)
        self.connection.executescript(_SCHEMA)

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def hold_transaction(self) -> Iterator[None]:
        self.connection.execute("begin")
        with self.connection:
            yield

    def save_reply(self, key: RequestKey, reply: Reply) -> None:
        details = asdict(reply)
        # JSON can hold an unpaired surrogate, which SQLite's text cannot.
        text = json.dumps(details.pop("text"))
        values = [details.pop(name) for name in _COLUMN_FIELDS]
        self.connection.execute(
            "insert or replace into replies values (?, ?, ?, ?, null, ?, ?, ?, ?, ?)",
            (*key.columns, text, *values, json.dumps(details)),
        )

    def load_replies(self, config_hash: str | None = None) -> dict[RequestKey, Reply]:
        """Return the replies under one config, or under all, oldest first."""
        rows = self.connection.execute(
            "select setup, split, uid, question, raw, details, stop_reason, input_tokens, output_tokens "
            "from replies where setup = coalesce(?, setup) order by rowid",
            (config_hash,),
        )
        return {
            RequestKey(setup, EventId(split, uid), request_hash): Reply(
                json.loads(text), **dict(zip(_COLUMN_FIELDS, values, strict=True)), **json.loads(details)
            )
            for setup, split, uid, request_hash, text, details, *values in rows
        }

    def save_charge(self, key: RequestKey, charge: Charge) -> None:
        values = (*key.columns, json.dumps(asdict(charge.extract_charge())))
        self.connection.execute("insert into charges values (?, ?, ?, ?, ?)", values)

    def load_charges(self, config_hash: str) -> list[tuple[RequestKey, Charge]]:
        rows = self.connection.execute(
            "select split, uid, question, charge from charges where setup = ?", (config_hash,)
        )
        return [
            (RequestKey(config_hash, EventId(split, uid), request_hash), Charge(**json.loads(charge)))
            for split, uid, request_hash, charge in rows
        ]

    def save_failure(self, event_id: EventId) -> None:
        self.connection.execute("insert or ignore into failures values (?, ?)", event_id)

    def load_failures(self) -> set[EventId]:
        return {EventId(*row) for row in self.connection.execute("select split, uid from failures")}

    def save_token_limit(self, max_tokens: int) -> None:
        self.connection.execute("insert or ignore into token_limits values (?)", (max_tokens,))

    def load_token_limits(self) -> list[int]:
        return [limit for (limit,) in self.connection.execute("select max_tokens from token_limits order by 1")]

    def save_file_origin(self, content_hash: str, origin: str) -> None:
        self.connection.execute("insert or ignore into files values (?, ?)", (content_hash, origin))

    def load_file_origins(self, content_hash: str) -> set[str]:
        """Return the runs that have written a file with this content."""
        rows = self.connection.execute("select origin from files where content = ?", (content_hash,))
        return {origin for (origin,) in rows}

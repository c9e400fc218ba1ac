"""The replies and files of one run name, saved as each reply arrives.

Inspect's own ways to resume would pay twice: its cache never keeps a refusal, and an eval set
is tied to one list of samples, so a trial would not count towards the full run.
"""

import json
import sqlite3
from dataclasses import asdict
from pathlib import Path

from sportsd.inference.replies import Reply
from sportsd.prompts.events import EventId

# Stored names: `setup` is the hash of a RunConfig and `question` that of a ModelRequest. `entry` is no longer read.
# With exclusive locking, write-ahead logging needs no shared memory, so it works on a network file system.
_SCHEMA = """
    pragma locking_mode = exclusive;
    pragma journal_mode = wal;
    pragma synchronous = normal;
    create table if not exists replies (
        setup text, split text, uid text, question text,
        entry text, raw text, stop_reason text, input_tokens integer, output_tokens integer,
        primary key (setup, split, uid, question)
    );
    create table if not exists failures (split text, uid text, primary key (split, uid));
    create table if not exists files (content text, origin text, primary key (content, origin));
    create table if not exists token_limits (max_tokens integer primary key);
"""


class ReplyStore:
    """An SQLite file, committed at every change so that it survives `kill -9`."""

    def __init__(self, path: Path) -> None:
        self._connection = sqlite3.connect(path, isolation_level=None)
        self._connection.executescript(_SCHEMA)
        # Stored format 1 has no `details` column.
        if not self._connection.execute("select 1 from pragma_table_info('replies') where name = 'details'").fetchone():
            self._connection.execute("alter table replies add column details text default '{}'")

    def close(self) -> None:
        self._connection.close()

    def save_reply(self, config_hash: str, event_id: EventId, request_hash: str, reply: Reply) -> None:
        details = asdict(reply)
        # JSON can hold an unpaired surrogate, which SQLite's text cannot.
        text = json.dumps(details.pop("text"))
        columns = [details.pop(name) for name in ("stop_reason", "input_tokens", "output_tokens")]
        self._connection.execute(
            "insert or replace into replies values (?, ?, ?, ?, null, ?, ?, ?, ?, ?)",
            (config_hash, *event_id, request_hash, text, *columns, json.dumps(details)),
        )

    def load_replies(self, config_hash: str) -> dict[tuple[EventId, str], Reply]:
        """Return the replies by event and request hash, oldest first."""
        rows = self._connection.execute(
            "select split, uid, question, raw, details, stop_reason, input_tokens, output_tokens "
            "from replies where setup = ? order by rowid",
            (config_hash,),
        )
        return {
            (EventId(split, uid), request_hash): Reply(json.loads(text), *columns, **json.loads(details))
            for split, uid, request_hash, text, details, *columns in rows
        }

    def save_failure(self, event_id: EventId) -> None:
        self._connection.execute("insert or ignore into failures values (?, ?)", event_id)

    def load_failures(self) -> set[EventId]:
        return {EventId(*row) for row in self._connection.execute("select split, uid from failures")}

    def save_token_limit(self, max_tokens: int) -> None:
        self._connection.execute("insert or ignore into token_limits values (?)", (max_tokens,))

    def load_token_limits(self) -> list[int]:
        return [limit for (limit,) in self._connection.execute("select max_tokens from token_limits order by 1")]

    def save_file_origin(self, content_hash: str, origin: str) -> None:
        self._connection.execute("insert or ignore into files values (?, ?)", (content_hash, origin))

    def load_file_origins(self, content_hash: str) -> set[str]:
        """Return the runs that have written a file with this content."""
        rows = self._connection.execute("select origin from files where content = ?", (content_hash,))
        return {origin for (origin,) in rows}

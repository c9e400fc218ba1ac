"""A run's files under the output directory: which may be replaced, and how they are written."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from sportsd.core.atomic_write import write_file_atomically
from sportsd.core.errors import SportsdError
from sportsd.core.reply_files import get_replies_path, serialize_replies
from sportsd.inference.cost import Charge, Price, measure_usage
from sportsd.inference.old_formats import list_old_configs, migrate_store
from sportsd.inference.release import Release
from sportsd.inference.replies import create_reply_record, get_unanswered_reason
from sportsd.inference.reply_store import ReplyStore
from sportsd.inference.results import RunSummary
from sportsd.inference.run_config import RunConfig, RunName
from sportsd.inference.run_record import ParsedReply, RunDescription, create_record
from sportsd.inference.selection import Selection
from sportsd.prompts.digest import compute_digest
from sportsd.prompts.events import EventId


class RunLockedError(SportsdError):
    """Another process holds the run's reply store."""


class SplitPaths(NamedTuple):
    responses: Path
    replies: Path
    record: Path


class RunContent(NamedTuple):
    """`charges` is all that was billed, including for `replies`. `selected_ids` are the command's events."""

    replies: Mapping[EventId, ParsedReply]
    charges: Sequence[tuple[EventId, Charge]]
    selected_ids: frozenset[EventId]
    pending_count: int


@dataclass(frozen=True)
class RunFiles:
    """`description` is as the command gave it. An earlier session's record supplies what it omits."""

    output_directory: Path
    name: RunName
    config: RunConfig
    release: Release
    store: ReplyStore
    description: RunDescription

    @cached_property
    def compatible_configs(self) -> list[RunConfig]:
        """The configs whose finished replies this run keeps, ending with its own: they differ in the token limit."""
        max_tokens = self.config.max_tokens
        lower_limits = [limit for limit in self.store.load_token_limits() if max_tokens is None or limit < max_tokens]
        limits = dict.fromkeys([*([None] if max_tokens else []), *lower_limits, max_tokens])
        configs = [self.config.replace_setting("max_tokens", limit) for limit in limits]
        return [variant for config in configs for variant in (*list_old_configs(config), config)]

    def find_recorded_price(self) -> Price | None:
        records = [record for record in map(self.read_record, self.release.splits) if record.get("price")]
        return next((Price(**record["price"]) for record in records if record["model"] == self.config.model), None)

    def read_record(self, split: str) -> dict[str, Any]:
        """Return the record that `sportsd run` wrote, or an empty one if there is none or it has been changed."""
        with suppress(FileNotFoundError):
            content = self._get_paths(split).record.read_bytes()
            if self.store.load_file_origins(compute_digest(content)):
                return dict(json.loads(content))
        return {}

    def find_replaced_path(self) -> Path | None:
        """Return a response file that another run wrote under this name, if there is one.

        Raises SportsdError for a file that `sportsd run` did not write.
        """
        replaced_paths = []
        for split in self.release.splits:
            paths, own_origins = self._get_paths(split), self._list_own_origins(split)
            for path in filter(Path.exists, paths):
                origins = self.store.load_file_origins(compute_digest(path.read_bytes()))
                if not origins:
                    raise SportsdError(
                        f"{path} was not written by `sportsd run` in this directory, or has been changed since. "
                        "Move it, or give another --name or --out."
                    )
                # Two runs can have the same response file, but not the same record.
                if own_origins.isdisjoint(origins) and paths.responses.exists():
                    replaced_paths.append(paths.responses)
        return next(iter(replaced_paths), None)

    def delete(self) -> None:
        for split in self.release.splits:
            for path in self._get_paths(split):
                path.unlink(missing_ok=True)

    def write(self, content: RunContent) -> tuple[Path, ...]:
        """Write the files of each split with a reply, and return the response files.

        A split whose requests were billed but failed gets only a record.
        """
        description = self._complete_description(content)
        response_paths = []
        for split in self.release.splits:
            paths = self._get_paths(split)
            replies = {key: parsed for key, parsed in sorted(content.replies.items()) if key.split == split}
            charges = [charge for event_id, charge in content.charges if event_id.split == split]
            if replies or charges:
                record = create_record(self.name, self.config, self.release, description, replies, charges)
                self._write_file(paths.record, f"{json.dumps(record, indent=2)}\n".encode())
            if replies:
                records = (create_reply_record(event_id.uid, parsed.reply) for event_id, parsed in replies.items())
                self._write_file(paths.replies, serialize_replies(records))
                entries = {event_id.uid: parsed.entry for event_id, parsed in replies.items()}
                self._write_file(paths.responses, f"{json.dumps(entries)}\n".encode())
                response_paths.append(paths.responses)
            else:
                for path in (paths.responses, paths.replies) if charges else paths:
                    path.unlink(missing_ok=True)
        return tuple(response_paths)

    def summarize(self, content: RunContent, response_paths: tuple[Path, ...]) -> RunSummary:
        reasons = Counter(filter(None, (get_unanswered_reason(parsed.entry) for parsed in content.replies.values())))
        return RunSummary(
            name=str(self.name),
            repeat_index=self.name.repeat_index,
            event_count=len(content.selected_ids),
            pending_count=content.pending_count,
            reply_count=len(content.replies),
            unanswered_counts=dict(sorted(reasons.items())),
            usage=measure_usage([charge for _, charge in content.charges], self.description.price),
            response_paths=response_paths,
        )

    def _complete_description(self, content: RunContent) -> RunDescription:
        record = next(filter(None, map(self.read_record, self.release.splits)), {})
        attributes = {**record.get("attributes", {}), **self.description.attributes}
        selection = self.description.selection
        # A smaller selection than an earlier session's does not describe the files.
        if not content.selected_ids.issuperset(content.replies):
            selection = Selection(**{item.name: record[item.name] for item in fields(Selection) if item.name in record})
        return replace(
            self.description,
            attributes={name: value for name, value in attributes.items() if value},
            selection=selection,
        )

    def _get_paths(self, split: str) -> SplitPaths:
        response_path = self.output_directory / split / f"responses_{self.name}.json"
        return SplitPaths(
            response_path, get_replies_path(response_path), response_path.with_name(f"run_{self.name}.json")
        )

    def _list_own_origins(self, split: str) -> set[str]:
        """A run continues on another answer key if each of its events is there, and is shown in the same way."""
        record, key_hashes = self.read_record(split), {self.release.info.key_hash}
        shown_hashes = {EventId(split, uid): value for uid, value in record.get("stimulus_hashes", {}).items()}
        if shown_hashes and shown_hashes.items() <= self.release.stimulus_hashes.items():
            key_hashes.add(record["release_key_hash"])
        return {
            compute_digest([config.hash, key_hash]) for config in self.compatible_configs for key_hash in key_hashes
        }

    def _write_file(self, path: Path, content: bytes) -> None:
        # Saved first, so that a kill at any point leaves a file that the next session recognises.
        origin = compute_digest([self.config.hash, self.release.info.key_hash])
        self.store.save_file_origin(compute_digest(content), origin)
        with write_file_atomically(path) as temporary_path:
            temporary_path.write_bytes(content)


def get_store_path(output_directory: Path, name: RunName) -> Path:
    return output_directory / "replies" / f"{name}.sqlite"


@contextmanager
def open_store(output_directory: Path, name: RunName) -> Iterator[ReplyStore]:
    """Hold the run's lock and its reply store, in the current stored format."""
    path = get_store_path(output_directory, name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=0), closing(ReplyStore(path)) as store:
            migrate_store(store, output_directory, str(name))
            yield store
    except Timeout as error:
        raise RunLockedError(f"{name} is already being run into {output_directory} by another process.") from error
    except sqlite3.Error as error:
        raise SportsdError(f"Cannot use the replies in {path}: {error}") from error
    except OSError as error:
        raise SportsdError(f"Cannot write the run to {output_directory}: {error}") from error

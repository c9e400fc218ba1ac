"""A run's files under the output directory: which may be replaced, and what they hold."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from sportsd.core.atomic_write import write_file_atomically
from sportsd.core.errors import SportsdError
from sportsd.core.version import __version__
from sportsd.inference.cost import Price, measure_usage
from sportsd.inference.release import Release
from sportsd.inference.replies import Entry, Reply, get_unanswered_reason
from sportsd.inference.reply_store import ReplyStore
from sportsd.inference.results import RunSummary
from sportsd.inference.run_config import RunConfig, RunName
from sportsd.prompts.digest import compute_digest
from sportsd.prompts.events import EventId


class ParsedReply(NamedTuple):
    reply: Reply
    entry: Entry


@dataclass(frozen=True)
class RunFiles:
    output_directory: Path
    name: RunName
    config: RunConfig
    release: Release
    store: ReplyStore
    given_price: Price | None
    allow_replace: bool

    @cached_property
    def compatible_configs(self) -> list[RunConfig]:
        """The configs whose finished replies this run keeps, ending with its own: they differ in the token limit."""
        max_tokens = self.config.max_tokens
        lower_limits = [limit for limit in self.store.load_token_limits() if max_tokens is None or limit < max_tokens]
        limits = dict.fromkeys([*([None] if max_tokens else []), *lower_limits, max_tokens])
        return [self.config.replace_setting("max_tokens", limit) for limit in limits]

    @cached_property
    def price(self) -> Price | None:
        """The given price, or else the one that an earlier session recorded for the same model."""
        records = [record for record in self._read_records() if record.get("model") == self.config.model]
        return self.given_price or next((Price(**record["price"]) for record in records if record.get("price")), None)

    def register_token_limits(self) -> None:
        # Stored format 1 has its token limit only in the record.
        for settings in (self.config.settings, *(record["settings"] for record in self._read_records())):
            if max_tokens := settings.get("max_tokens"):
                self.store.save_token_limit(max_tokens)

    def check_ownership(self) -> None:
        """Raise SportsdError if writing would replace a file that this same run did not write."""
        own_origins = set(map(self._compute_origin, self.compatible_configs))
        for split in self.release.splits:
            for path in filter(Path.exists, self._get_paths(split)):
                origins = self.store.load_file_origins(compute_digest(path.read_bytes()))
                if not origins:
                    raise SportsdError(
                        f"{path} was not written by `sportsd run` in this directory, or has been changed since. "
                        "Move it, or give another --name or --out."
                    )
                if own_origins.isdisjoint(origins) and not self.allow_replace:
                    raise SportsdError(
                        f"{path} is from a run with another model, server, protocol, prompt, setting or release: "
                        f"see run_{self.name}.json beside it. "
                        "Give another --name to keep both, or --replace to overwrite it."
                    )

    def write(self, replies: Mapping[EventId, ParsedReply]) -> tuple[Path, ...]:
        """Write a response file and its record for each split with a reply, and return the response files."""
        if not replies:
            return ()
        # Checked again, because a run can take hours.
        self.check_ownership()
        written_paths = []
        for split in self.release.splits:
            response_path, record_path = self._get_paths(split)
            split_replies = {event_id.uid: parsed for event_id, parsed in replies.items() if event_id.split == split}
            if split_replies:
                self._write_json(record_path, self._create_record(list(split_replies.values())), indent=2)
                self._write_json(response_path, {uid: split_replies[uid].entry for uid in sorted(split_replies)})
                written_paths.append(response_path)
            else:
                # A replaced run's file would be pooled with this run.
                response_path.unlink(missing_ok=True)
                record_path.unlink(missing_ok=True)
        return tuple(written_paths)

    def summarize(
        self, replies: Mapping[EventId, ParsedReply], *, event_count: int, pending_count: int, is_dry_run: bool
    ) -> RunSummary:
        """Write the files, unless `is_dry_run`, and describe the run."""
        reasons = Counter(filter(None, (get_unanswered_reason(entry) for _, entry in replies.values())))
        return RunSummary(
            name=str(self.name),
            repeat_index=self.name.repeat_index,
            event_count=event_count,
            pending_count=pending_count,
            unanswered_counts=dict(sorted(reasons.items())),
            usage=measure_usage([reply for reply, _ in replies.values()], self.price),
            response_paths=() if is_dry_run else self.write(replies),
        )

    def _get_paths(self, split: str) -> tuple[Path, Path]:
        """Return the paths of the response file and its record."""
        directory = self.output_directory / split
        return directory / f"responses_{self.name}.json", directory / f"run_{self.name}.json"

    def _read_records(self) -> Iterator[dict[str, Any]]:
        """Yield the records that `sportsd run` wrote and nothing has changed."""
        for split in self.release.splits:
            with suppress(FileNotFoundError):
                content = self._get_paths(split)[1].read_bytes()
                if self.store.load_file_origins(compute_digest(content)):
                    yield json.loads(content)

    def _compute_origin(self, config: RunConfig) -> str:
        return compute_digest([config.hash, self.release.info.key_hash])

    def _create_record(self, parsed_replies: list[ParsedReply]) -> dict[str, object]:
        replies = [reply for reply, _ in parsed_replies]
        usage = measure_usage(replies, self.price)
        sent_settings = Counter(json.dumps(reply.sent_settings) for reply in replies if reply.sent_settings is not None)
        variants = [{"n_entries": count, "settings": json.loads(text)} for text, count in sent_settings.most_common()]
        return {
            **asdict(self.config),
            "settings": variants[0]["settings"] if variants else self.config.settings,
            "requested_settings": self.config.settings,
            **({"sent_settings": variants} if len(variants) > 1 else {}),
            "experiment": self.name.experiment if self.name.repeat_index else None,
            "repeat_index": self.name.repeat_index,
            "release_key_hash": self.release.info.key_hash,
            "release_is_sample": self.release.info.is_sample,
            "sportsd_version": __version__,
            "inspect_version": version("inspect-ai"),
            "n_entries": len(replies),
            "n_unanswered": sum(bool(get_unanswered_reason(entry)) for _, entry in parsed_replies),
            "input_tokens": usage.input_tokens,
            "output_tokens": usage.output_tokens,
            "cost": usage.cost,
            "price": self.price and asdict(self.price),
        }

    def _write_json(self, path: Path, value: object, *, indent: int | None = None) -> None:
        content = f"{json.dumps(value, indent=indent)}\n".encode()
        # Saved first, so that a kill at any point leaves a file that the next session recognises.
        self.store.save_file_origin(compute_digest(content), self._compute_origin(self.config))
        with write_file_atomically(path) as temporary_path:
            temporary_path.write_bytes(content)


@contextmanager
def open_run_files(
    output_directory: Path, name: RunName, config: RunConfig, release: Release, *, price: Price | None, replace: bool
) -> Iterator[RunFiles]:
    """Hold the run's lock and reply store, having checked that its files can be written."""
    store_path = output_directory / "replies" / f"{name}.sqlite"
    try:
        store_path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(store_path.with_suffix(".lock"), timeout=0), closing(ReplyStore(store_path)) as store:
            files = RunFiles(output_directory, name, config, release, store, price, replace)
            files.register_token_limits()
            files.check_ownership()
            yield files
    except Timeout as error:
        raise SportsdError(f"{name} is already being run into {output_directory} by another process.") from error
    except sqlite3.Error as error:
        raise SportsdError(f"Cannot use the replies in {store_path}: {error}") from error
    except OSError as error:
        raise SportsdError(f"Cannot write the run to {output_directory}: {error}") from error

"""One session of a run: the replies that it already has, the requests that it needs, and each new reply."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf

from sportsd.inference.cost import Usage, estimate_usage, measure_usage
from sportsd.inference.replies import Entry, Reply, create_entry, get_unanswered_reason
from sportsd.inference.results import RunSummary
from sportsd.inference.run_files import ParsedReply, RunFiles
from sportsd.prompts.events import Event, EventId
from sportsd.prompts.media import MissingMediaError
from sportsd.prompts.requests import ModelRequest, PromptTemplate


class InferenceSession:
    """`pending_requests` are the selected `requests` that still need a reply."""

    def __init__(
        self, files: RunFiles, template: PromptTemplate, requests: Sequence[ModelRequest], *, retry_unanswered: bool
    ) -> None:
        self.files = files
        self.first_error: str | None = None
        self._event_count = len(requests)
        self._new_replies: list[Reply] = []
        self._replies: dict[EventId, ParsedReply] = {}
        finished_ids = set()
        for event_id, parsed, is_current in self._load_cached_replies(template, requests):
            reason = get_unanswered_reason(parsed.entry)
            # A reply that an earlier token limit truncated is kept only until a new one replaces it.
            is_finished = is_current or reason != "truncated"
            if is_finished or event_id not in finished_ids:
                self._replies[event_id] = parsed
            if is_finished:
                finished_ids.add(event_id)
        if retry_unanswered:
            finished_ids -= {event_id for event_id, (_, entry) in self._replies.items() if get_unanswered_reason(entry)}
        # Earlier failures go last, or events that always fail would end every session before the others.
        failed_ids = files.store.load_failures()
        self.pending_requests = {
            request.event.id: request
            for request in sorted(requests, key=lambda request: request.event.id in failed_ids)
            if request.event.id not in finished_ids
        }

    @property
    def usage(self) -> Usage:
        return measure_usage(self._new_replies, self.files.price)

    def save_reply(self, request: ModelRequest, reply: Reply, entry: Entry) -> None:
        self.files.store.save_reply(self.files.config.hash, request.event.id, request.hash, reply)
        self._replies[request.event.id] = ParsedReply(reply, entry)
        self._new_replies.append(reply)
        del self.pending_requests[request.event.id]

    def save_failure(self, request: ModelRequest, message: str) -> None:
        self.files.store.save_failure(request.event.id)
        self.first_error = self.first_error or message

    def estimate_usage(self, requests: Sequence[ModelRequest]) -> Usage:
        config, replies = self.files.config, [reply for reply, _ in self._replies.values()]
        return estimate_usage(
            requests, replies, self.files.price, protocol=config.protocol, max_tokens=config.max_tokens
        )

    def finish(self, *, is_dry_run: bool) -> RunSummary:
        return self.files.summarize(
            self._replies,
            event_count=self._event_count,
            pending_count=len(self.pending_requests),
            is_dry_run=is_dry_run,
        )

    def _load_cached_replies(
        self, template: PromptTemplate, requests: Sequence[ModelRequest]
    ) -> Iterator[tuple[EventId, ParsedReply, bool]]:
        """Parse each saved reply to a request of the release, selected or not, and say if its config is current."""
        current_config, release = self.files.config, self.files.release
        events = {event.id: event for event in release.events}
        selected_requests = {request.event.id: request for request in requests}

        def matches_request(event: Event, request_hash: str) -> bool:
            with suppress(MissingMediaError):
                request = selected_requests.get(event.id) or template.create_request(event)
                return (
                    request_hash == request.hash
                    or request_hash == template.create_request(release.convert_to_format_1(event)).hash
                )
            return False

        for config in self.files.compatible_configs:
            for (event_id, request_hash), reply in self.files.store.load_replies(config.hash).items():
                # The provider's default limit may have been higher than the current one.
                exceeds_limit = config.max_tokens is None and reply.output_tokens > (current_config.max_tokens or inf)
                if exceeds_limit or event_id not in events or not matches_request(events[event_id], request_hash):
                    continue
                if entry := create_entry(reply, events[event_id], config.protocol):
                    yield event_id, ParsedReply(reply, entry), config == current_config

"""One session of a run: the replies that it already has, the requests that it needs, and each new reply."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf

from sportsd.inference.cost import Charge, Price, Usage, estimate_usage, measure_usage
from sportsd.inference.old_formats import convert_to_old_event
from sportsd.inference.replies import Entry, Reply, create_entry, get_unanswered_reason
from sportsd.inference.reply_store import RequestKey
from sportsd.inference.run_files import RunContent, RunFiles
from sportsd.inference.run_record import ParsedReply
from sportsd.inference.variant import Variant
from sportsd.prompts.events import Event, EventId
from sportsd.prompts.media import MissingMediaError
from sportsd.prompts.requests import ModelRequest


class InferenceSession:
    """`pending_requests` are the selected `requests` that still need a reply."""

    def __init__(
        self, files: RunFiles, variant: Variant, requests: Sequence[ModelRequest], *, retry_unanswered: bool
    ) -> None:
        self.files, self.variant = files, variant
        self.first_error: str | None = None
        self.failure_count = 0
        self._events = {event.id: event for event in files.release.events}
        self._selected_requests = {request.event.id: request for request in requests}
        self._replies: dict[EventId, ParsedReply] = {}
        self._stored_replies: dict[RequestKey, Reply] = {}
        self._charges: list[tuple[EventId, Charge]] = []
        finished_ids = self._load_saved_replies()
        self._saved_charge_count = len(self._charges)
        if retry_unanswered:
            finished_ids -= {key for key, parsed in self._replies.items() if get_unanswered_reason(parsed.entry)}
        # Earlier failures go last, or events that always fail would end every session before the others.
        failed_ids = files.store.load_failures()
        self.pending_requests = {
            request.event.id: request
            for request in sorted(requests, key=lambda request: request.event.id in failed_ids)
            if request.event.id not in finished_ids
        }

    @property
    def price(self) -> Price | None:
        return self.files.description.price

    @property
    def usage(self) -> Usage:
        """What this session was billed."""
        return measure_usage([charge for _, charge in self._charges[self._saved_charge_count :]], self.price)

    @property
    def content(self) -> RunContent:
        return RunContent(self._replies, self._charges, frozenset(self._selected_requests), len(self.pending_requests))

    def save_reply(self, request: ModelRequest, reply: Reply, entry: Entry) -> None:
        key, store = self._get_key(request), self.files.store
        with store.hold_transaction():
            if replaced_reply := self._stored_replies.get(key):
                store.save_charge(key, replaced_reply)
            store.save_reply(key, reply)
        self._replies[key.event_id] = ParsedReply(request.event, reply, entry)
        self._charges.append((key.event_id, reply))
        del self.pending_requests[key.event_id]

    def save_charge(self, request: ModelRequest, charge: Charge) -> None:
        """Save what a failed attempt was billed."""
        self.files.store.save_charge(self._get_key(request), charge)
        self._charges.append((request.event.id, charge))

    def save_failure(self, request: ModelRequest, message: str) -> None:
        self.files.store.save_failure(request.event.id)
        self.first_error = self.first_error or message
        self.failure_count += 1

    def estimate_usage(self, requests: Sequence[ModelRequest]) -> Usage:
        config, replies = self.files.config, [parsed.reply for parsed in self._replies.values()]
        return estimate_usage(requests, replies, self.price, protocol=config.protocol, max_tokens=config.max_tokens)

    def _get_key(self, request: ModelRequest) -> RequestKey:
        return RequestKey(self.files.config.hash, request.event.id, request.hash)

    def _load_saved_replies(self) -> set[EventId]:
        """Parse each saved reply to a request of the release, selected or not. Return the events that are finished."""
        store, max_tokens = self.files.store, self.files.config.max_tokens
        finished_ids = set()
        for config in self.files.compatible_configs:
            charges = store.load_charges(config.hash)
            self._charges += [(key.event_id, charge) for key, charge in charges if self._find_shown_event(key)]
            for key, reply in store.load_replies(config.hash).items():
                if not (event := self._find_shown_event(key)):
                    continue
                self._stored_replies[key] = reply
                self._charges.append((event.id, reply))
                # The provider's default limit may have been higher than the current one.
                exceeds_limit = config.max_tokens is None and reply.output_tokens > (max_tokens or inf)
                if exceeds_limit or not (entry := create_entry(reply, event, config.protocol)):
                    continue
                # A reply that an earlier token limit truncated is kept only until a new one replaces it.
                is_finished = config.max_tokens == max_tokens or get_unanswered_reason(entry) != "truncated"
                if is_finished or event.id not in finished_ids:
                    self._replies[event.id] = ParsedReply(event, reply, entry)
                if is_finished:
                    finished_ids.add(event.id)
        return finished_ids

    def _find_shown_event(self, key: RequestKey) -> Event | None:
        """Return the event as it is shown, if `key` is that of its request."""
        if event := self._events.get(key.event_id):
            with suppress(MissingMediaError):
                request = self._selected_requests.get(event.id) or self.variant.create_request(event)
                if key.request_hash == request.hash:
                    return request.event
                old_event = convert_to_old_event(event, self.files.release.old_ball_positions)
                if key.request_hash == self.variant.template.create_request(old_event).hash:
                    return request.event
        return None

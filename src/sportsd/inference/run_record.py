"""The content of run_<name>.json, which describes the response file beside it."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from typing import NamedTuple

from sportsd.core.version import __version__
from sportsd.inference.cost import Charge, Price, measure_usage
from sportsd.inference.release import Release
from sportsd.inference.replies import Entry, Reply, get_unanswered_reason
from sportsd.inference.run_config import RunConfig, RunName
from sportsd.inference.selection import Selection
from sportsd.prompts.events import Event, EventId


class ParsedReply(NamedTuple):
    """`event` is as it was shown."""

    event: Event
    reply: Reply
    entry: Entry


@dataclass(frozen=True)
class RunDescription:
    """What a record states that is no part of the key of a saved reply."""

    prompt_text: str | None
    selection: Selection
    attributes: Mapping[str, str] = field(default_factory=dict)
    price: Price | None = None


def create_record(
    name: RunName,
    config: RunConfig,
    release: Release,
    description: RunDescription,
    replies: Mapping[EventId, ParsedReply],
    charges: Sequence[Charge],
) -> dict[str, object]:
    """`replies` are those of one split. `charges` is all that was billed for it, with or without a reply."""
    usage = measure_usage(charges, description.price)
    all_settings = (parsed.reply.sent_settings for parsed in replies.values())
    sent_settings = Counter(json.dumps(settings) for settings in all_settings if settings is not None)
    variants = [{"n_entries": count, "settings": json.loads(text)} for text, count in sent_settings.most_common()]
    key_actions = {event_id.uid: parsed.event.key_actions for event_id, parsed in sorted(replies.items())}
    price = description.price and {
        name: value for name, value in asdict(description.price).items() if value is not None
    }
    return {
        **asdict(config),
        "settings": variants[0]["settings"] if variants else config.settings,
        "requested_settings": config.settings,
        **({"sent_settings": variants} if len(variants) > 1 else {}),
        "experiment": name.experiment if name.repeat_index else None,
        "repeat_index": name.repeat_index,
        "attributes": {"model": config.model, **description.attributes},
        **asdict(description.selection),
        "release_directory": str(release.info.directory),
        "release_key_hash": release.info.key_hash,
        "release_is_sample": release.info.is_sample,
        "sportsd_version": __version__,
        "inspect_version": version("inspect-ai"),
        "n_entries": len(replies),
        "n_unanswered": sum(bool(get_unanswered_reason(parsed.entry)) for parsed in replies.values()),
        "input_tokens": usage.input_tokens,
        "output_tokens": usage.output_tokens,
        "cache_read_tokens": sum(charge.cache_read_tokens for charge in charges),
        "cache_write_tokens": sum(charge.cache_write_tokens for charge in charges),
        "cost": usage.cost,
        "price": price,
        "prompt_text": description.prompt_text,
        "stimulus_hashes": {event_id.uid: release.stimulus_hashes[event_id] for event_id in sorted(replies)},
        **({"shown_letters": key_actions} if any(key_actions.values()) else {}),
    }

"""Turns events into examples with TRL's column names."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sportsd.prompts.digest import compute_digest
from sportsd.prompts.events import Event, EventId, load_events
from sportsd.prompts.media import MissingMediaError
from sportsd.prompts.requests import PromptTemplate
from sportsd.warehouse import Warehouse

type Example = dict[str, Any]

MESSAGE_COLUMNS = {"grpo": ("prompt",), "sft": ("prompt", "completion"), "dpo": ("prompt", "chosen", "rejected")}

_EVENTS_PER_BATCH = 1000
# An old warehouse's adapter may already shadow a mart.
_BATCHED_MARTS_QUERY = """
    select unnest(['options', 'positions'])
    except
    select table_name from information_schema.tables where table_catalog = 'temp'
"""
_BATCHES_QUERY = """
    select split, min(uid), max(uid)
    from (
        select split, uid, (row_number() over (partition by split order by uid) - 1) // $1 as batch_index
        from dataset_events
        where is_holdout = $2
    )
    group by split, batch_index
    order by split, batch_index
"""
_TARGETS_QUERY = """
    select split, uid, list(action) filter (accuracy = 1), coalesce(list(action) filter (accuracy = 0), [])
    from options
    group by split, uid
"""


def generate_examples(
    warehouse: Warehouse, template: PromptTemplate, *, dataset_format: str, seed: int, is_holdout: bool
) -> Iterator[Example]:
    """Yield an example for each event on one side of the table `dataset_events`, ordered by split and uid.

    Under dpo, an event whose options all have the same value has no example.
    """
    for event, best_actions, worse_actions in _load_batches(warehouse, is_holdout):
        example: Example = {"uid": event.id.uid, "split": event.id.split}
        if dataset_format == "sft":
            example["completion"] = _create_answer(best_actions, event.id, seed)
        elif dataset_format == "dpo":
            if not worse_actions:
                continue
            example["chosen"] = _create_answer(best_actions, event.id, seed)
            example["rejected"] = _create_answer(worse_actions, event.id, seed)
        yield example | _create_prompt(template, event)


def _load_batches(warehouse: Warehouse, is_holdout: bool) -> Iterator[tuple[Event, list[str], list[str]]]:
    """Temporary tables shadow the marts, so that `load_events` holds one batch in memory at a time."""
    marts = [mart for (mart,) in warehouse.fetch(_BATCHED_MARTS_QUERY)[1]]
    for split, first_uid, last_uid in warehouse.fetch(_BATCHES_QUERY, [_EVENTS_PER_BATCH, is_holdout])[1]:
        for mart in marts:
            # DuckDB pushes the range into the mart's view, which it cannot do with the join alone.
            warehouse.fetch(
                f"""
                create temporary table {mart} as
                from (from {mart} where split = ? and uid between ? and ?)
                semi join (from dataset_events where is_holdout = ?) using (split, uid)
                """,
                [split, first_uid, last_uid, is_holdout],
            )
        events = load_events(warehouse)
        targets: Mapping[tuple[str, str], Sequence[list[str]]] = {
            row[:2]: row[2:] for row in warehouse.fetch(_TARGETS_QUERY)[1]
        }
        for mart in marts:
            warehouse.fetch(f"drop table temp.{mart}")
        for event in events:
            best_actions, worse_actions = targets[event.id]
            yield event, best_actions, worse_actions


def _create_prompt(template: PromptTemplate, event: Event) -> Example:
    """TRL puts `images` before the text of a message whose content is a string, as `sportsd run` does."""
    try:
        request = template.create_request(event)
        if request.image_paths:
            _ = request.hash  # Rejects a file that is not an image.
    except MissingMediaError as error:
        raise MissingMediaError(
            f"The {template.condition} condition needs media, and {error}. Add the release's data/ directory and "
            "rebuild the warehouse, or use --condition text."
        ) from error
    return {
        "prompt": [{"role": "user", "content": request.text}],
        # The path is omitted because it holds the uid, which names the game and the player.
        "images": [{"bytes": path.read_bytes(), "path": None} for path in request.image_paths],
    }


def _create_answer(actions: list[str], event_id: EventId, seed: int) -> list[dict[str, str]]:
    """Draws among `actions`, since always taking the first would teach a preference for early letters."""
    action = min(actions, key=lambda action: compute_digest([seed, event_id, action]))
    return [{"role": "assistant", "content": f"ANSWER: {action}"}]

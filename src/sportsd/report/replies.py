"""The replies that the page holds, within a fixed size."""

from typing import Any

from sportsd.report.selection import RunSelection
from sportsd.report.tables import INDEXED_KEY
from sportsd.warehouse import Warehouse

# Both are in characters. The second applies to a reply's text and to its reasoning, separately.
MAX_TOTAL_LENGTH = 10_000_000
MAX_FIELD_LENGTH = 12_000

# Runs named with --model come first. The rest of the size goes to every run's costliest decisions in turn.
_SELECTION_QUERY = """
    with reply_lengths as materialized (
        select contestant, split, uid, list_position($names, contestant) as run_index,
            least(coalesce(length(text), 0), $field_length)
                + least(coalesce(length(reasoning), 0), $field_length) as reply_length
        from replies where list_contains($names, contestant)
    ),
    ranked_replies as (
        select reply_lengths.*,
            row_number() over (partition by contestant order by regret desc nulls last, split, uid) as regret_rank
        from reply_lengths left join (
            select contestant, split, uid, regret from scores where is_headline and list_contains($names, contestant)
        ) using (contestant, split, uid)
    ),
    selected_replies as (
        select contestant, split, uid, sum(reply_length) over (
            order by run_index > $requested_count, regret_rank, run_index rows unbounded preceding
        ) <= $total_length as is_included
        from ranked_replies
    )
    select contestant, count(*) as n_replies, list([contestant, split, uid]) filter (is_included) as included_keys
    from selected_replies group by contestant order by contestant
"""

# A separate query, so that only the selected texts enter a join or a sort. A long field loses its middle, since
# the answer usually stands at the end.
_TEXT_QUERY = rf"""
    with {INDEXED_KEY},
    selected_replies as materialized (
        from replies where [contestant, split, uid] in (select unnest($keys::varchar[][]))
    ),
    truncated_replies as (
        select contestant, split, uid, stop_reason, output_tokens, list_transform([text, reasoning], lambda field: if(
            length(field) > $field_length,
            left(field, $field_length // 2)
                || format(e'\n\n[{{:,}} characters omitted]\n\n', length(field) - $field_length)
                || right(field, $field_length // 2),
            field
        )) as fields
        from selected_replies
    )
    select contestant, event_index, fields[1] as text, fields[2] as reasoning, stop_reason, output_tokens
    from truncated_replies join (select split, uid, event_index from indexed_events) using (split, uid)
    order by contestant, event_index
"""


def read_replies(warehouse: Warehouse, selection: RunSelection, *, enabled: bool) -> dict[str, Any]:
    """The `status` of the replies and, if it is "included", their `table` and each run's `counts` of them."""
    [(has_replies,)] = warehouse.fetch("select exists (from replies)")[1]
    if not has_replies:
        return {"status": "absent"}
    if not enabled:
        return {"status": "omitted"}
    parameters = {
        "names": list(dict.fromkeys([*selection.requested, *selection.detailed])),
        "requested_count": len(selection.requested),
        "field_length": MAX_FIELD_LENGTH,
        "total_length": MAX_TOTAL_LENGTH,
    }
    _, runs = warehouse.fetch(_SELECTION_QUERY, parameters)
    keys = [key for _, _, included_keys in runs for key in included_keys or []]
    columns, rows = warehouse.fetch(_TEXT_QUERY, {"keys": keys, "field_length": MAX_FIELD_LENGTH})
    return {
        "status": "included",
        "table": {"columns": columns, "rows": rows},
        "counts": [(contestant, reply_count) for contestant, reply_count, _ in runs],
        "maxTotalLength": MAX_TOTAL_LENGTH,
    }

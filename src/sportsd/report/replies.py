"""The replies that the page holds, within a fixed size."""

from typing import Any

from sportsd.report.selection import RunSelection
from sportsd.report.tables import INDEXED_KEY, read_table
from sportsd.warehouse import Warehouse

# Both are in characters. The second applies to a reply's text and to its reasoning, separately.
MAX_TOTAL_LENGTH = 10_000_000
MAX_FIELD_LENGTH = 12_000


def _truncate_field(name: str) -> str:
    """SQL for a field without its middle. The answer usually stands at the end."""
    half = MAX_FIELD_LENGTH // 2
    marker = f"format(e'\\n\\n[{{{{:,}}}} characters omitted]\\n\\n', length({name}) - {MAX_FIELD_LENGTH})"
    truncated = f"left({name}, {half}) || {marker} || right({name}, {half})"
    return f"if(length({name}) > {MAX_FIELD_LENGTH}, {truncated}, {name}) as {name}"


def _get_selection_ctes(requested_count: int) -> str:
    """Runs named with --model come first. The rest of the size goes to every run's costliest decisions in turn."""
    length = " + ".join(f"least(coalesce(length({name}), 0), {MAX_FIELD_LENGTH})" for name in ("text", "reasoning"))
    return f"""
        reply_lengths as (
            select contestant, split, uid, {length} as reply_length,
                list_position([{{names}}], contestant) as run_index
            from replies where contestant in ({{names}})
        ),
        ranked_replies as (
            select reply_lengths.*,
                row_number() over (partition by contestant order by regret desc nulls last, split, uid) as regret_rank
            from reply_lengths left join (
                select contestant, split, uid, regret from scores where is_headline and contestant in ({{names}})
            ) using (contestant, split, uid)
        ),
        selected_replies as (
            select contestant, split, uid from ranked_replies
            qualify sum(reply_length) over (
                order by run_index > {requested_count}, regret_rank, run_index rows unbounded preceding
            ) <= {MAX_TOTAL_LENGTH}
        )
    """


def read_replies(warehouse: Warehouse, selection: RunSelection, *, enabled: bool) -> dict[str, Any]:
    """The `status` of the replies and, if it is "included", their `table` and each run's `counts` of them."""
    [(has_replies,)] = warehouse.fetch("select exists (from replies)")[1]
    if not has_replies:
        return {"status": "absent"}
    if not enabled:
        return {"status": "omitted"}
    names = list(dict.fromkeys([*selection.requested, *selection.detailed]))
    query = f"""
        with {INDEXED_KEY}, {_get_selection_ctes(len(selection.requested))}
        select contestant, event_index, {_truncate_field("text")}, {_truncate_field("reasoning")},
            stop_reason, output_tokens
        from replies
        semi join selected_replies using (contestant, split, uid)
        join (select split, uid, event_index from indexed_events) using (split, uid)
        where contestant in ({{names}})
        order by contestant, event_index
    """
    counts = "select contestant, count(*) from replies where list_contains(?, contestant) group by contestant"
    return {
        "status": "included",
        "table": read_table(warehouse, query, names),
        "counts": warehouse.fetch(counts, [names])[1],
        "maxTotalLength": MAX_TOTAL_LENGTH,
    }

"""The Compare view's data: the paired gap of each pair that the page offers, with the verdict of `comparisons`."""

from typing import Any

from sportsd.report.selection import RunSelection
from sportsd.report.tables import IS_SIGNIFICANT, get_reference_names
from sportsd.warehouse import Warehouse

_DESCRIPTION_COLUMNS = [
    *("split", "probe_a", "probe_b", "n_events", "n_games", "has_few_games", "has_zero_variance"),
    *("is_significant", "is_separated", "family_size"),
]
_P_VALUE_COLUMNS = ["p_value", "p_holm"]
_REGRET_COLUMNS = ["regret_diff", "regret_diff_low", "regret_diff_high"]
_DETAIL_COLUMNS = [
    "mde",
    *(f"{measure}_diff{suffix}" for measure in ("skill", "accuracy") for suffix in ("", "_low", "_high")),
]

_DETAILED_VALUES = [f"printf('%.8g', {name})::double" for name in _P_VALUE_COLUMNS + _REGRET_COLUMNS + _DETAIL_COLUMNS]
# The other pairs can number 100,000, so they keep only regret, and only the digits that the page displays.
_BRIEF_VALUES = [
    *(f"printf(if({name} < 0.001, '%.1g', '%.3f'), {name})::double" for name in _P_VALUE_COLUMNS),
    *(f"printf(if(abs({name}) < 0.00005, '%.0g', '%.4f'), {name})::double" for name in _REGRET_COLUMNS),
]

# `requested_probe` is null for the headline probes. It is also each probe that is not both contestants' headline.
_PAIRS_QUERY = f"""
    with contestants as (
        select unnest($names) as name, generate_subscripts($names, 1) - 1 as index
    ),
    contestant_probes as (
        select contestant as name, index, probe, bool_and(is_headline) as is_headline, kind
        from metrics join contestants on contestant = name
        where stratum = 'all' and index < $n_detailed
        group by all
    ),
    pairs as materialized (
        select a.name as contestant_a, b.name as contestant_b, a.index as index_a, b.index as index_b,
            null::varchar as requested_probe
        from contestants as a join contestants as b on a.index < b.index
        where b.index < $n_compared or a.name = 'players'
        union all
        select a.name, b.name, a.index, b.index, b.probe
        from contestant_probes as a join contestant_probes as b on a.index < b.index
        where b.kind = 'model' and (a.kind <> 'model' or a.probe = b.probe) and not (a.is_headline and b.is_headline)
    ),
    adjusted_tests as (
        select split, contestant_a, probe_a, contestant_b, probe_b, p_holm, is_separated, family_size from comparisons
        union all
        select split, contestant_b, probe_b, contestant_a, probe_a, p_holm, is_separated, family_size from comparisons
    ),
    gaps as (
        select *, {IS_SIGNIFICANT} from sportsd_internal.compare_runs('pairs')
    )
    select index_a, '[' || string_agg(
        if(
            index_b < $n_detailed,
            json_array(index_b, requested_probe, {", ".join(_DESCRIPTION_COLUMNS + _DETAILED_VALUES)}),
            json_array(index_b, requested_probe, {", ".join(_DESCRIPTION_COLUMNS + _BRIEF_VALUES)})
        ),
        ',' order by index_b, requested_probe, split <> 'all', split
    ) || ']'
    from gaps left join adjusted_tests using (split, contestant_a, probe_a, contestant_b, probe_b)
    group by index_a order by index_a
"""


def read_pairs(warehouse: Warehouse, selection: RunSelection) -> dict[str, Any]:
    """Each pair once, as a minus b, where a has the lower index in `names`. `packed` maps a's index to JSON rows.

    The first `n_compared` names are paired with each other, and the rest with the players only.
    """
    references = get_reference_names(warehouse)
    names = list(dict.fromkeys([*references, *selection.detailed, *selection.compared, *selection.runs]))
    counts = {
        "n_detailed": len(references) + len(selection.detailed),
        "n_compared": len(references) + len(selection.compared),
    }
    _, rows = warehouse.fetch(_PAIRS_QUERY, {"names": names, **counts})
    value_columns = _P_VALUE_COLUMNS + _REGRET_COLUMNS + _DETAIL_COLUMNS
    columns = ["index_b", "requested_probe", *_DESCRIPTION_COLUMNS, *value_columns]
    return {"names": names, **counts, "columns": columns, "packed": dict(rows)}

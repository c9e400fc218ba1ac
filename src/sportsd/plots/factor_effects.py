"""The plot of `estimate_effects`."""

from collections.abc import Sequence

from sportsd.plots import charts
from sportsd.plots.layout import (
    Chart,
    Row,
    assemble_chart,
    create_caption,
    create_reference_line,
    format_count,
    format_label,
    get_metric_title,
    validate_split,
)
from sportsd.warehouse import Warehouse

MAX_NAMED_UNPAIRED_RUNS = 3


def effects(
    warehouse: Warehouse,
    attribute: str,
    reference: str | float | None,
    *,
    metric: str = "regret",
    split: str = "all",
    group_by: str | None = None,
    ignored: Sequence[str] = (),
) -> Chart:
    """Each level of `attribute` minus the level `reference`. `group_by` and `ignored` are `estimate_effects`'."""
    get_metric_title(metric)
    validate_split(warehouse, split)
    all_rows = warehouse.rows(
        "from estimate_effects(?, ?, group_by := ?, ignored := ?) where split = ?",
        [attribute, reference, group_by, [ignored] if isinstance(ignored, str) else list(ignored), split],
    )
    rows = [row for row in all_rows if row["n_pairs"]]
    [players] = warehouse.rows("from metrics where kind = 'human' and stratum = 'all' and split = ?", [split])
    caption = create_caption(warehouse, players, rows)
    if unpaired := sorted({name for row in all_rows for name in row["unpaired_runs"]}):
        names = ", ".join(map(format_label, unpaired[:MAX_NAMED_UNPAIRED_RUNS]))
        ellipsis = ", ..." if len(unpaired) > MAX_NAMED_UNPAIRED_RUNS else "."
        caption.insert(1, f"No partner at some level for {format_count(len(unpaired), 'run')}: {names}{ellipsis}")
    reference_label = format_label("unset" if reference is None else str(reference))
    better_side = "left" if metric == "regret" else "right"
    return assemble_chart(
        charts.create_interval_chart(f"Difference in {metric} ({better_side} is better)"),
        f"Effect of {format_label(attribute)}",
        "Bars are 95% intervals, paired by event and not adjusted; the verdicts on the right have Holm's adjustment.",
        "A pair is a setup that was run at both levels.",
        caption=caption,
        rows=[_create_row(row, metric) for row in rows],
        reference=create_reference_line(0, reference_label, "baseline"),
    )


def _create_row(row: Row, metric: str) -> Row:
    value, p_holm = row[f"{metric}_diff"], row["p_holm" if metric == "regret" else f"{metric}_p_holm"]
    direction = "better" if (value < 0) == (metric == "regret") else "worse"
    verdict = "untested" if p_holm is None else direction if p_holm <= 0.05 else "unclear"
    return {
        "label": format_label(row["level"] if row["group_key"] is None else f"{row['group_key']}: {row['level']}"),
        "kind": "model",
        "value": value,
        "low": row[f"{metric}_diff_low"],
        "high": row[f"{metric}_diff_high"],
        "note": f"{verdict}, {format_count(row['n_pairs'], 'pair')}",
    }

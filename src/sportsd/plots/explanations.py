"""Plots of the explanation marts. `split`, `top` and `models` select the runs, as in `rankings`."""

from collections.abc import Sequence

from sportsd.core.errors import SportsdError
from sportsd.plots import charts
from sportsd.plots.layout import INTERVAL_NOTE, Chart, assemble_chart, create_reference_line, format_count
from sportsd.plots.selection import alias_interval_columns, select_contestants
from sportsd.warehouse import Warehouse

CONTEXTS = {
    "phase": "Minute of the game",
    "n_options": "Number of options",
    "margin": "Margin of the best option over the next",
}


def regret_parts(
    warehouse: Warehouse, *, split: str = "all", top: int = 12, models: Sequence[str] | None = None
) -> Chart:
    """Mean regret, split into picking the wrong teammate, wrongly shooting and wrongly passing."""
    selection = select_contestants(warehouse, split, top, models, references=("players", "random"))
    rows = [
        {"label": row["label"], "part": part, "value": row[column]}
        for row in selection.read_rows("from regret_parts")
        for column, part in charts.PARTS.items()
    ]
    return assemble_chart(
        charts.create_regret_parts_chart(),
        "Where regret comes from",
        "The parts sum to mean regret.",
        caption=selection.caption,
        rows=rows,
    )


def ablations(warehouse: Warehouse, *, split: str = "all", top: int = 20, models: Sequence[str] | None = None) -> Chart:
    """Each run under another condition against the same model's full clip. `models` names those runs."""
    query = "from ablations where is_headline"
    size_query = f"{query} union all by name from metrics where contestant = 'random' and stratum = 'all'"
    selection = select_contestants(warehouse, split, top, models, candidate_query=query, size_query=size_query)
    rows = selection.read_rows(
        f"""
        select contestant, split, 'model' as kind, {alias_interval_columns("regret_diff")},
            case when p_holm is null then 'untested' when not is_separated then 'unclear'
                when regret_diff > 0 then 'clip helps' else 'clip hurts' end as note
        from ablations where is_headline
        """
    )
    return assemble_chart(
        charts.create_interval_chart(charts.ABLATION_TITLE),
        "Does the video help?",
        INTERVAL_NOTE,
        "They are paired by event and not adjusted; the verdicts on the right have Holm's adjustment.",
        caption=selection.caption,
        rows=rows,
        reference=create_reference_line(0, "Full clip", "baseline"),
    )


def probe_quality(
    warehouse: Warehouse, *, split: str = "all", top: int = 5, models: Sequence[str] | None = None
) -> Chart:
    """How well each probe orders an event's options by their true value."""
    candidate_query = "from metrics where probe <> 'choice'"
    selection = select_contestants(warehouse, split, top, models, candidate_query=candidate_query)
    rows = selection.read_rows(
        f'select contestant, split, probe as "group", {alias_interval_columns("spearman")} from probe_quality',
        '"group"',
    )
    return assemble_chart(
        charts.create_grouped_interval_chart(
            selection.get_colours(), groups="Probe", title="Spearman correlation with true value"
        ),
        "Does it know the order of the options?",
        "0 is chance and 1 is the true order.",
        INTERVAL_NOTE,
        caption=selection.caption,
        rows=sorted(rows, key=lambda row: row["group"]),
    )


def imitation(warehouse: Warehouse, *, split: str = "all", top: int = 20, models: Sequence[str] | None = None) -> Chart:
    """Where a run and the player both make a mistake, how much more often than chance it is the same one."""
    selection = select_contestants(warehouse, split, top, models, size_query="from imitation")
    rows = selection.read_rows(
        f"select contestant, split, kind, n_events, {alias_interval_columns('diff')} "
        "from tendencies where trait = 'shared_mistake_rate'"
    )
    return assemble_chart(
        charts.create_interval_chart("Share of its mistakes that are the player's, minus chance"),
        "Does it copy the player's mistakes?",
        "Only events where the player's choice was not optimal.",
        "Each run uses those where its own was not either, counted on the right.",
        INTERVAL_NOTE,
        caption=selection.caption,
        rows=[row | {"note": format_count(row["n_events"], "event")} for row in rows],
        reference=create_reference_line(0, "Chance", "baseline"),
    )


def letter_bias(
    warehouse: Warehouse, *, split: str = "all", top: int = 3, models: Sequence[str] | None = None
) -> Chart:
    """How much more often than chance each letter is picked, beside the players and the optimal action."""
    selection = select_contestants(warehouse, split, top, models, references=("players", "oracle"))
    rows = selection.read_rows(
        f"""select contestant, split, letter as "group", {alias_interval_columns("excess")}
        from letter_bias where aspect = 'letter'"""
    )
    return assemble_chart(
        charts.create_grouped_interval_chart(
            selection.get_colours(), groups="Teammate's letter", title="Share picked, minus chance"
        ),
        "Does it favour a letter?",
        "Letters may follow positions on the pitch, so compare with the oracle, which is always optimal.",
        INTERVAL_NOTE,
        caption=selection.caption,
        rows=sorted(rows, key=lambda row: (len(row["group"]), row["group"])),
    )


def regret_by_context(
    warehouse: Warehouse,
    dimension: str,
    *,
    split: str = "all",
    top: int = 3,
    models: Sequence[str] | None = None,
) -> Chart:
    """Mean regret by `phase`, `n_options` or `margin`. For zones, see `pitch_zones`."""
    if dimension not in CONTEXTS:
        raise SportsdError(f"There is no dimension '{dimension}'. Use one of: {', '.join(CONTEXTS)}.")
    selection = select_contestants(warehouse, split, top, models, references=("players", "random"))
    rows = selection.read_rows(
        f"""select contestant, split, bucket as "group", bucket_order, {alias_interval_columns("regret")}
        from regret_by_context where dimension = '{dimension}'"""
    )
    return assemble_chart(
        charts.create_grouped_interval_chart(selection.get_colours(), groups=CONTEXTS[dimension], title="Mean regret"),
        f"Regret by {CONTEXTS[dimension].lower()}",
        INTERVAL_NOTE,
        caption=selection.caption,
        rows=sorted(rows, key=lambda row: (row["bucket_order"] is None, row["bucket_order"] or 0)),
    )

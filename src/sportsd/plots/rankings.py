"""Plots of the ranking and of paired differences.

Each shows the best `top` runs of a split on their headline probes, or else the runs named in `models`.
Runs that are partial on the same events are compared on those events, with the players too.
"""

from collections.abc import Sequence

from sportsd.plots import charts
from sportsd.plots.layout import (
    INTERVAL_NOTE,
    Chart,
    Row,
    assemble_chart,
    create_reference_line,
    format_count,
    format_label,
    get_metric_title,
)
from sportsd.plots.selection import ContestantSelection, select_contestants
from sportsd.warehouse import Warehouse

# The ranked runs of a split or, if it has none, the largest group of partial runs.
_COMPARABLE_RUN_QUERY = """
    from leaderboard where kind = 'model'
    qualify rank is not null or (
        count(rank) over (partition by split) = 0
        and contestant in (select unnest(contestants) from partial_groups() where group_id = 1)
    )
"""


def leaderboard(
    warehouse: Warehouse,
    *,
    metric: str = "regret",
    split: str = "all",
    top: int = 20,
    models: Sequence[str] | None = None,
) -> Chart:
    """Each run's mean and interval, with the players as the reference line."""
    metric_title = get_metric_title(metric)
    references = ("players", "random", "always_shoot", "best_pass")
    selection = select_contestants(warehouse, split, top, models, references=references, group_partial_runs=True)
    rows = _read_ranking(selection, "from leaderboard", metric)
    players = [row for row in rows if row["kind"] == "human"]
    return assemble_chart(
        charts.create_interval_chart(metric_title),
        f"{metric.capitalize()} of models and players",
        INTERVAL_NOTE,
        "Grey squares are baselines.",
        *([] if metric == "regret" else ["Rows are in order of regret."]),
        caption=selection.caption,
        rows=rows,
        reference=create_reference_line(
            players[0]["value"], "Players" + players[0]["label"].removeprefix("players"), "human"
        ),
    )


def versus_players(
    warehouse: Warehouse, *, split: str = "all", top: int = 20, models: Sequence[str] | None = None
) -> Chart:
    """Each run's paired difference in regret to the players, with the mart's verdict beside it."""
    selection = select_contestants(warehouse, split, top, models, group_partial_runs=True)
    rows = _read_ranking(selection, "from versus_players where is_headline", "regret_diff")
    return assemble_chart(
        charts.create_interval_chart("Regret minus the players' (left is better)"),
        "Difference from the players",
        INTERVAL_NOTE,
        "They are paired by event and not adjusted; the verdicts on the right have Holm's adjustment.",
        caption=selection.caption,
        rows=[row | {"note": row["verdict"]} for row in rows],
        reference=create_reference_line(0, "Players", "human"),
    )


def _read_ranking(selection: ContestantSelection, query: str, column: str) -> list[Row]:
    """The complete runs from `query`, then each group of partial runs from `rank_subset`, then other partial runs."""
    is_one_group = _has_only_one_group(selection)
    partial_names = {row["contestant"] for row in selection.rows if row["is_partial"]}
    group_rows = []
    for group in selection.groups:
        if is_one_group or len(group.contestants) > 1:
            references = set(selection.names) - set(selection.models)
            names = partial_names | (references if is_one_group else references & {"players"})
            for row in group.read_rows("rank_subset", selection.split):
                if row["contestant"] in names:
                    suffix = "" if is_one_group else _describe_events(row, group.group_id, len(selection.groups))
                    group_rows.append(row | {"label": format_label(row["contestant"] + suffix)})

    grouped_names = {row["contestant"] for row in group_rows if is_one_group or row["kind"] == "model"}
    other_rows = [row for row in selection.read_rows(query) if row["contestant"] not in grouped_names]
    complete_count = sum(row["contestant"] not in partial_names for row in other_rows)
    return [
        {key: row.get(key) for key in ("contestant", "label", "kind", "verdict")}
        | {"value": row[column], "low": row[f"{column}_low"], "high": row[f"{column}_high"]}
        for row in (*other_rows[:complete_count], *group_rows, *other_rows[complete_count:])
    ]


def _has_only_one_group(selection: ContestantSelection) -> bool:
    return selection.is_partial and len(selection.groups) == 1


def _describe_events(row: Row, group_id: int, group_count: int) -> str:
    """Two groups can have the same number of events, and their rows of the players need distinct labels."""
    events = format_count(row["n_subset_events"], "event")
    return f" ({events})" if group_count == 1 else f" (set {group_id}: {events})"


def pairwise(warehouse: Warehouse, *, split: str = "all", top: int = 10, models: Sequence[str] | None = None) -> Chart:
    """The difference in regret between each two contestants, coloured where `comparisons` separates them."""
    selection = select_contestants(
        warehouse,
        split,
        top,
        models,
        references=("players",),
        candidate_query=_COMPARABLE_RUN_QUERY,
        group_partial_runs=True,
    )
    if _has_only_one_group(selection):
        pairs = selection.groups[0].read_rows("compare_subset", split)
        labels = {name: format_label(name) for name in selection.names}
    else:
        query = "from comparisons where split = $split and contestant_a in $names and contestant_b in $names"
        pairs = warehouse.rows(query, {"split": split, "names": selection.names})
        labels = {name: selection.get_label(name) for name in selection.names}
    cells = {}
    for pair in pairs:
        cells[pair["contestant_a"], pair["contestant_b"]] = _create_cell(pair["regret_diff"], pair["is_separated"])
        cells[pair["contestant_b"], pair["contestant_a"]] = _create_cell(-pair["regret_diff"], pair["is_separated"])
    names = selection.names
    if _has_only_one_group(selection):
        # The selection has the players in their order on all events.
        names.sort(key=lambda name: round(cells.get((name, "players"), {"value": 0})["value"], 12))
    rows = [
        {"label": labels[name], "other": labels[other], **cells.get((name, other), {"value": None, "outcome": None})}
        for name in names
        for other in names
    ]
    has_missing_pairs = sum(row["value"] is None for row in rows) > len(names)
    return assemble_chart(
        charts.create_pairwise_chart(),
        "Which differences are significant?",
        "Row minus column, in regret. Colour marks a Holm-adjusted p of at most 0.05.",
        *(["Blank pairs were not compared."] if has_missing_pairs else []),
        caption=selection.caption,
        rows=rows if selection.models else [],
    )


def _create_cell(difference: float, is_separated: bool) -> Row:
    outcome = "Row is better" if difference < 0 else "Row is worse"
    return {"value": difference, "outcome": outcome if is_separated else "Not separated"}


def regret_distribution(
    warehouse: Warehouse, *, split: str = "all", top: int = 4, models: Sequence[str] | None = None
) -> Chart:
    """The share of each contestant's decisions that cost more than any given regret."""
    selection = select_contestants(warehouse, split, top, models, references=("players",))
    rows = selection.read_rows(
        "select contestant, kind, split, regret, share_above as share from regret_distribution",
        order_by="regret",
    )
    return assemble_chart(
        charts.create_survival_chart(selection.get_colours()),
        "How often, and how badly, each goes wrong",
        "A lower curve is better. At zero, its height is the share of decisions that were not optimal.",
        caption=selection.caption,
        rows=rows,
    )

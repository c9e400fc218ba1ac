"""Plots of the ranking and of paired differences.

Each shows the best `top` runs of a split on their headline probes, or else the runs named in `models`.
"""

from collections.abc import Sequence

from sportsd.plots import charts
from sportsd.plots.layout import INTERVAL_NOTE, Chart, Row, assemble_chart, create_reference_line, get_metric_title
from sportsd.plots.selection import alias_interval_columns, select_contestants
from sportsd.warehouse import Warehouse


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
    selection = select_contestants(
        warehouse, split, top, models, references=("players", "random", "always_shoot", "best_pass")
    )
    rows = selection.read_rows(f"select contestant, split, kind, {alias_interval_columns(metric)} from leaderboard")
    [players] = (row for row in rows if row["kind"] == "human")
    return assemble_chart(
        charts.create_interval_chart(metric_title),
        f"{metric.capitalize()} of models and players",
        INTERVAL_NOTE,
        "Grey squares are baselines.",
        *([] if metric == "regret" else ["Rows are in order of regret."]),
        caption=selection.caption,
        rows=rows,
        reference=create_reference_line(players["value"], "Players", "human"),
    )


def versus_players(
    warehouse: Warehouse, *, split: str = "all", top: int = 20, models: Sequence[str] | None = None
) -> Chart:
    """Each run's paired difference in regret to the players, with the mart's verdict beside it."""
    selection = select_contestants(warehouse, split, top, models)
    rows = selection.read_rows(
        f"select contestant, split, kind, verdict as note, {alias_interval_columns('regret_diff')} "
        "from versus_players where is_headline"
    )
    return assemble_chart(
        charts.create_interval_chart("Regret minus the players' (left is better)"),
        "Difference from the players",
        INTERVAL_NOTE,
        "They are paired by event and not adjusted; the verdicts on the right have Holm's adjustment.",
        caption=selection.caption,
        rows=rows,
        reference=create_reference_line(0, "Players", "human"),
    )


def pairwise(warehouse: Warehouse, *, split: str = "all", top: int = 10, models: Sequence[str] | None = None) -> Chart:
    """The difference in regret between each two contestants, coloured where `comparisons` separates them."""
    ranked_query = "from leaderboard where rank is not null"
    selection = select_contestants(warehouse, split, top, models, references=("players",), candidate_query=ranked_query)
    pairs = selection.read_rows(
        "select split, unnest([contestant_a, contestant_b]) as contestant, is_separated, "
        "unnest([contestant_b, contestant_a]) as other, unnest([regret_diff, -regret_diff]) as value "
        "from comparisons"
    )
    pairs_by_name = {(pair["contestant"], pair["other"]): pair for pair in pairs}
    rows = [
        {
            "label": selection.get_label(name),
            "other": selection.get_label(other),
            **_create_cell(pairs_by_name.get((name, other))),
        }
        for name in selection.names
        for other in selection.names
    ]
    has_missing_pairs = sum(row["value"] is None for row in rows) > len(selection.names)
    return assemble_chart(
        charts.create_pairwise_chart(),
        "Which differences are significant?",
        "Row minus column, in regret. Colour marks a Holm-adjusted p of at most 0.05.",
        *(["Blank pairs were not compared."] if has_missing_pairs else []),
        caption=selection.caption,
        rows=rows if selection.models else [],
    )


def _create_cell(pair: Row | None) -> Row:
    if pair is None:
        return {"value": None, "outcome": None}
    if not pair["is_separated"]:
        return {"value": pair["value"], "outcome": "Not separated"}
    return {"value": pair["value"], "outcome": "Row is better" if pair["value"] < 0 else "Row is worse"}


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

"""Plots of experiments: learning curves, a metric against an attribute, and tendencies."""

from collections.abc import Sequence

from sportsd.core.errors import SportsdError
from sportsd.plots import experiment_charts
from sportsd.plots.attribute_chart import compute_name_positions, create_attribute_chart
from sportsd.plots.layout import (
    INTERVAL_NOTE,
    Chart,
    Row,
    assemble_chart,
    assign_series_colours,
    create_caption,
    create_reference_line,
    format_label,
    get_metric_title,
    validate_split,
)
from sportsd.plots.selection import alias_interval_columns, select_contestants
from sportsd.warehouse import Warehouse
from sportsd.warehouse.leaderboard import get_option_values, is_partial, sort_rows

TRAIT_TITLES = {
    "shot_rate": "Shot rate, minus players'",
    "success_probability": "Success probability, minus players'",
    "outcome_sd": "Outcome SD, minus players'",
    "success_value": "Value if successful, minus players'",
    "progression": "Pass progression (m), minus players'",
    "player_agreement": "Agreement with player, minus chance",
    "shared_mistake_rate": "Shared mistakes, minus chance",
}
# An axis is logarithmic when its values are positive and the largest is at least this multiple of the smallest.
MIN_LOG_SCALE_RATIO = 20
MAX_LABELLED_POINTS = 15
_REPEAT_INTERVAL_NOTE = "95% intervals cover the variation between games and between repeats."


def learning_curve(
    warehouse: Warehouse,
    *,
    metric: str = "regret",
    split: str = "all",
    condition: str = "full",
    top: int = 4,
    experiments: Sequence[str] | None = None,
) -> Chart:
    """A metric by checkpoint, with its band and the players' line, for `experiments` or the best `top`."""
    title, models = get_metric_title(metric), _read_models(warehouse, split, condition)
    stepped_names = {row["experiment"] for row in models if row["checkpoint_step"] is not None}
    candidates = [row for row in models if row["experiment"] in stepped_names]
    names, selection_note = _select_experiments(candidates, top, experiments, requirement="a checkpoint_step")
    checkpoints = _select_curve_points([row for row in candidates if row["experiment"] in names])
    rows = [_create_point(row, metric, x=row["checkpoint_step"], label=row["experiment"]) for row in checkpoints]
    caption, reference = _describe_events(warehouse, metric, split, checkpoints)
    caption[0] += selection_note
    caption[1:1] = [
        format_label(f"{row['experiment']}: one point pools steps {row['step_label']}.")
        for row in checkpoints
        if row["is_pooled"]
    ]
    colours = assign_series_colours([format_label(name) for name in names])
    # Evenly spaced checkpoints span a large ratio too, so the test is on the intervals between them.
    steps = sorted({row["x"] for row in rows})
    is_log_scale = len(steps) > 2 and steps[0] > 0 and _needs_log_scale([steps[1] - steps[0], steps[-1] - steps[-2]])
    return assemble_chart(
        experiment_charts.create_learning_curve_chart(colours, title=title, is_log_scale=is_log_scale),
        "Learning curve",
        _REPEAT_INTERVAL_NOTE,
        *_describe_points(rows),
        caption=caption,
        rows=rows,
        reference=reference,
    )


def metric_by_attribute(
    warehouse: Warehouse,
    attribute: str,
    *,
    metric: str = "regret",
    split: str = "all",
    condition: str = "full",
    colour_by: str | None = None,
    top: int = 40,
    experiments: Sequence[str] | None = None,
) -> Chart:
    """A metric at each experiment's reported step, against the mean of a numeric attribute over its repeats.

    `attribute` is a key of `runs.numeric_attributes`, such as `cost`. `colour_by` is a key of `runs.attributes`.
    """
    title, attribute, colour_by = get_metric_title(metric), attribute.lower(), colour_by and colour_by.lower()
    reported = [row for row in _read_models(warehouse, split, condition) if row["is_last_checkpoint"]]
    _validate_attributes(warehouse, attribute, colour_by)
    attribute_rows = warehouse.rows(
        """
        select means.experiment, avg(numeric_attributes[$attribute]) as x,
            coalesce(min(attributes[$colour_by::varchar]), if($colour_by is null, '', 'unknown')) as label
        from (
            select experiment, unnest(contestants) as contestant from experiment_metrics
            where is_last_checkpoint and split = $split and condition = $condition
        ) as means
        inner join runs using (contestant)
        group by all having x is not null
        """,
        {"attribute": attribute, "colour_by": colour_by, "split": split, "condition": condition},
    )
    attributes = {row["experiment"]: row for row in attribute_rows}
    candidates = [row | attributes[row["experiment"]] for row in reported if row["experiment"] in attributes]
    names, selection_note = _select_experiments(
        candidates, top, experiments, requirement=f"the attribute '{attribute}'"
    )
    selected = [row for row in candidates if row["experiment"] in names]
    caption, reference = _describe_events(warehouse, metric, split, selected)
    caption[0] += selection_note
    if experiments is None and (omitted_count := len(reported) - len(candidates)):
        caption[0] += f" Experiments without this attribute: {omitted_count:,}."
    caption[1:1] = [format_label(f"{row['experiment']}: {row['note']}") for row in selected if row["note"]]
    rows: list[Row] = [
        _create_point(row, metric, x=row["x"], label=row["label"]) | {"name": _format_step_name(row)}
        for row in selected
    ]
    extent = [row[key] for row in rows + reference for key in ("value", "low", "high") if row.get(key) is not None]
    positions = compute_name_positions([row["value"] for row in rows], min(extent), max(extent))
    chart = create_attribute_chart(
        assign_series_colours(sorted({row["label"] for row in rows})),
        x_title=format_label(attribute),
        y_title=title,
        is_log_scale=_needs_log_scale([row["x"] for row in rows]),
        show_names=len(rows) <= MAX_LABELLED_POINTS,
    )
    return assemble_chart(
        chart,
        f"{metric.capitalize()} by {format_label(attribute)}",
        "Each experiment is at its reported step.",
        _REPEAT_INTERVAL_NOTE,
        *_describe_points(rows),
        caption=caption,
        rows=[row | {"name_y": position} for row, position in zip(rows, positions, strict=True)],
        reference=reference,
    )


def tendencies(warehouse: Warehouse, *, split: str = "all", top: int = 6, models: Sequence[str] | None = None) -> Chart:
    """Each run's difference from the players, or from chance, in every trait of `tendencies`."""
    selection = select_contestants(warehouse, split, top, models)
    rows = selection.read_rows(
        f"select contestant, split, trait, n_events, is_separated, {alias_interval_columns('diff')} from tendencies"
    )
    traits = [title for trait, title in TRAIT_TITLES.items() if any(row["trait"] == trait for row in rows)]
    return assemble_chart(
        experiment_charts.create_tendency_chart(list(dict.fromkeys(row["label"] for row in rows)), traits),
        "How does it choose?",
        INTERVAL_NOTE,
        "Blue marks a Holm-adjusted p of at most 0.05. Each trait uses the answered events where it is defined.",
        caption=selection.caption,
        rows=[row | {"trait": TRAIT_TITLES[row["trait"]]} for row in rows],
    )


def _read_models(warehouse: Warehouse, split: str, condition: str) -> list[Row]:
    validate_split(warehouse, split)
    if condition not in (conditions := get_option_values(warehouse, "condition")):
        raise SportsdError(f"There is no condition '{condition}'. Use one of: {', '.join(conditions)}.")
    query = """
        select experiment, checkpoint_step, condition, is_last_checkpoint, n_repeats, n_partial_repeats,
            n_events, n_games, step_label, note, contestants,
            columns('^(regret|skill|accuracy)(_low|_high|_diff)?$')
        from experiment_metrics where kind = 'model' and split = ? and condition = ?
    """
    return warehouse.rows(query, [split, condition])


def _select_experiments(
    rows: Sequence[Row], top: int, experiments: Sequence[str] | None, *, requirement: str
) -> tuple[list[str], str]:
    """`experiments`, or else the `top` with the least regret at their reported step, and a note for the caption."""
    if top < 1:
        raise SportsdError(f"top must be at least 1, not {top}.")
    # An experiment can have checkpoints in a split that its reported step lacks.
    ordered = sorted(sort_rows(rows, "regret"), key=lambda row: not row["is_last_checkpoint"])
    names = list(dict.fromkeys(row["experiment"] for row in ordered))
    if experiments is None:
        return names[:top], f" The best {top} of {len(names):,} experiments." if len(names) > top else ""
    selected = [experiments] if isinstance(experiments, str) else list(experiments)
    for name in set(selected) - set(names):
        raise SportsdError(
            f"No experiment '{name}' has {requirement} here. These do: {', '.join(names[:10]) or 'none'}."
        )
    return selected, ""


def _select_curve_points(rows: Sequence[Row]) -> list[Row]:
    """A row with no step pools each repeat's last checkpoint. It replaces their rows, at the latest of their steps."""
    points: list[Row] = [row | {"is_pooled": False} for row in rows if row["checkpoint_step"] is not None]
    for pooled in (row for row in rows if row["checkpoint_step"] is None):
        if members := [point for point in points if set(point["contestants"]) <= set(pooled["contestants"])]:
            step = max(member["checkpoint_step"] for member in members)
            points = [point for point in points if point not in members]
            points.append(pooled | {"checkpoint_step": step, "is_pooled": True})
    return sorted(points, key=lambda point: point["checkpoint_step"])


def _validate_attributes(warehouse: Warehouse, attribute: str, colour_by: str | None) -> None:
    query = (
        "select contestant, attributes[$name] from runs where $name in attributes and $name not in numeric_attributes"
    )
    for contestant, value in warehouse.fetch(query, {"name": attribute})[1]:
        raise SportsdError(
            f"The attribute '{attribute}' of {contestant} is '{value}', not a number such as 1500 or 7B."
        )
    for name, column in ((attribute, "numeric_attributes"), (colour_by, "attributes")):
        keys = [
            key for (key,) in warehouse.fetch(f"select distinct unnest(map_keys({column})) from runs order by 1")[1]
        ]
        if name is not None and name not in keys:
            raise SportsdError(
                f"No run has '{name}' among its {column}: {', '.join(keys) or 'none'}. Add it as a column of runs.csv."
            )


def _create_point(row: Row, metric: str, *, x: float, label: str) -> Row:
    return {
        "label": format_label(label),
        "x": x,
        "value": row[metric],
        "low": row[f"{metric}_low"],
        "high": row[f"{metric}_high"],
        "n_repeats": row["n_repeats"],
        "is_partial": is_partial(row),
    }


def _describe_points(points: Sequence[Row]) -> list[str]:
    repeat_counts = ", ".join(map(str, sorted({point["n_repeats"] for point in points})))
    partial_count = sum(point["is_partial"] for point in points)
    partial_note = f"Points from partial runs, on their own events only: {partial_count}."
    return [f"Repeats per point: {repeat_counts}.", *([partial_note] if partial_count else [])]


def _format_step_name(row: Row) -> str:
    return format_label(row["experiment"] + (f" @ {row['step_label']}" if row["step_label"] else ""))


def _describe_events(warehouse: Warehouse, metric: str, split: str, rows: Sequence[Row]) -> tuple[list[str], list[Row]]:
    """The caption, and the players' line: on the events of `rows` if they all have the same, and else on all."""
    [players] = warehouse.rows("from metrics where kind = 'human' and stratum = 'all' and split = ?", [split])
    value, label = players[metric], "Players"
    if any(row["n_events"] < players["n_events"] for row in rows):
        values = [row[metric] - row[f"{metric}_diff"] for row in rows]
        value, label = (values[0], label) if max(values) - min(values) < 1e-12 else (value, "Players (all events)")
    return create_caption(warehouse, players, rows), create_reference_line(value, label, "human")


def _needs_log_scale(values: Sequence[float]) -> bool:
    return bool(values) and min(values) > 0 and max(values) >= MIN_LOG_SCALE_RATIO * min(values)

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
    create_reference_line,
    format_label,
    get_caption,
    get_metric_title,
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
    title, caption = get_metric_title(metric), get_caption(warehouse, split)
    checkpoints = [row for row in _read_models(warehouse, split, condition) if row["checkpoint_step"] is not None]
    names = _select_experiments(checkpoints, top, experiments, caption, requirement="a checkpoint_step")
    rows = [
        _create_point(row, metric, x=row["checkpoint_step"], label=row["experiment"])
        for row in sorted(checkpoints, key=lambda row: row["checkpoint_step"])
        if row["experiment"] in names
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
        reference=_create_player_line(warehouse, metric, split),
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
    """A metric at each experiment's last checkpoint, against the mean of a numeric attribute over its repeats.

    `attribute` is a key of `runs.numeric_attributes`, such as `cost`. `colour_by` is a key of `runs.attributes`.
    """
    title, caption = get_metric_title(metric), get_caption(warehouse, split)
    attribute, colour_by = attribute.lower(), colour_by and colour_by.lower()
    _validate_attributes(warehouse, attribute, colour_by)
    attribute_rows = warehouse.rows(
        """
        select experiment, checkpoint_step, avg(numeric_attributes[$attribute]) as x,
            coalesce(min(attributes[$colour_by::varchar]), if($colour_by is null, '', 'unknown')) as label
        from runs where condition = $condition group by all having x is not null
        """,
        {"attribute": attribute, "colour_by": colour_by, "condition": condition},
    )
    attributes = {(row["experiment"], row["checkpoint_step"]): row for row in attribute_rows}
    last_checkpoints = [row for row in _read_models(warehouse, split, condition) if row["is_last_checkpoint"]]
    candidates = [
        row | attributes[key]
        for row in last_checkpoints
        if (key := (row["experiment"], row["checkpoint_step"])) in attributes
    ]
    names = _select_experiments(candidates, top, experiments, caption, requirement=f"the attribute '{attribute}'")
    if experiments is None and (omitted_count := len(last_checkpoints) - len(candidates)):
        caption[0] += f" Experiments without this attribute: {omitted_count:,}."
    rows: list[Row] = [
        _create_point(row, metric, x=row["x"], label=row["label"]) | {"name": format_label(row["experiment"])}
        for row in candidates
        if row["experiment"] in names
    ]
    reference = _create_player_line(warehouse, metric, split)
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
        "Each experiment is at its last checkpoint.",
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
    if condition not in (conditions := get_option_values(warehouse, "condition")):
        raise SportsdError(f"There is no condition '{condition}'. Use one of: {', '.join(conditions)}.")
    query = """
        select experiment, checkpoint_step, condition, is_last_checkpoint, n_repeats, n_partial_repeats,
            columns('^(regret|skill|accuracy)(_low|_high)?$')
        from experiment_metrics where kind = 'model' and split = ? and condition = ?
    """
    return warehouse.rows(query, [split, condition])


def _select_experiments(
    rows: Sequence[Row], top: int, experiments: Sequence[str] | None, caption: list[str], *, requirement: str
) -> list[str]:
    """`experiments`, or else the `top` with the least regret at their last checkpoint, which `caption` then states."""
    if top < 1:
        raise SportsdError(f"top must be at least 1, not {top}.")
    names = [row["experiment"] for row in sort_rows(rows, "regret") if row["is_last_checkpoint"]]
    if experiments is None:
        if len(names) > top:
            caption[0] += f" The best {top} of {len(names):,} experiments."
        return names[:top]
    selected = [experiments] if isinstance(experiments, str) else list(experiments)
    for name in set(selected) - set(names):
        raise SportsdError(
            f"No experiment '{name}' has {requirement} here. These do: {', '.join(names[:10]) or 'none'}."
        )
    return selected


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


def _create_player_line(warehouse: Warehouse, metric: str, split: str) -> list[Row]:
    [players] = warehouse.rows("from metrics where kind = 'human' and stratum = 'all' and split = ?", [split])
    return create_reference_line(players[metric], "Players", "human")


def _needs_log_scale(values: Sequence[float]) -> bool:
    return bool(values) and min(values) > 0 and max(values) >= MIN_LOG_SCALE_RATIO * min(values)

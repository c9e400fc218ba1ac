"""The chart of a metric against an attribute, with its names in the margin, where they cannot overlap."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import altair as alt

from sportsd.plots.charts import ESTIMATE_TITLES, ROWS, create_tooltip
from sportsd.plots.experiment_charts import create_reference_layers, create_series_chart
from sportsd.plots.theme import LIGHT

CHART_HEIGHT = 300
NAME_LINE_HEIGHT = 17


def compute_name_positions(values: Sequence[float], minimum: float, maximum: float) -> list[float]:
    """Return a position near each value, a line of text apart, on an axis from `minimum` to `maximum`."""
    spacing = (maximum - minimum or 1e-3) * NAME_LINE_HEIGHT / CHART_HEIGHT
    order = sorted(range(len(values)), key=values.__getitem__)
    positions = list(values)
    for previous, index in pairwise(order):
        positions[index] = max(positions[index], positions[previous] + spacing)
    for offset, index in enumerate(reversed(order)):
        positions[index] = min(positions[index], maximum - offset * spacing)
    return positions


def create_attribute_chart(
    colours: Mapping[str, str], *, x_title: str, y_title: str, is_log_scale: bool, show_names: bool
) -> alt.LayerChart:
    """Rows of label (the series), name, name_y, x, value, low and high, against a dataset `reference`."""
    # Rounding the axis outwards would move the names closer together.
    y = alt.Y("value:Q", title=y_title, scale=alt.Scale(zero=False, nice=False, padding=8))
    rows = create_series_chart(colours, x_title=x_title, y_title=y_title, is_log_scale=is_log_scale).encode(y=y)
    name_y = alt.Y("name_y:Q", title=y_title)
    name_layers = [
        rows.mark_rule(strokeWidth=0.6, opacity=0.6, aria=False).encode(
            x2=alt.value(alt.ExprRef("width + 6")), y2="name_y:Q"
        ),
        alt.Chart(ROWS)
        .mark_text(x=alt.ExprRef("width + 10"), align="left", limit=260, color=LIGHT["text"])
        .encode(y=name_y, text="name:N"),
    ]
    layers = [
        *create_reference_layers(y_title),
        *(name_layers if show_names else []),
        rows.transform_filter("isValid(datum.low)")
        .mark_rule(strokeWidth=2, aria=False)
        .encode(y=alt.Y("low:Q", title=y_title), y2="high:Q"),
        rows.mark_circle(size=90, opacity=1).encode(
            tooltip=create_tooltip({"name": "Experiment", "x": x_title}, ESTIMATE_TITLES)
        ),
    ]
    return alt.LayerChart(layer=layers, height=CHART_HEIGHT)

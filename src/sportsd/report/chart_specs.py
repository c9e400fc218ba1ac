"""The shared chart definitions, as Vega-Lite specifications that the page binds to rows."""

from typing import Any

import altair as alt

from sportsd.plots import charts, experiment_charts, pitch_charts
from sportsd.plots.experiments import TRAIT_TITLES
from sportsd.plots.theme import LIGHT, METRIC_TITLES, SERIES_COLOURS, get_chart_config


def get_chart_specs() -> dict[str, Any]:
    definitions = {
        **{metric: charts.create_interval_chart(title) for metric, title in METRIC_TITLES.items()},
        "gaps": charts.create_interval_chart("Regret of A minus regret of B"),
        "ablations": charts.create_interval_chart(charts.ABLATION_TITLE),
        "parts": charts.create_regret_parts_chart(),
        "options": charts.create_option_value_chart(),
        "regretMap": pitch_charts.create_regret_map_chart(),
        "positions": pitch_charts.create_positions_chart(),
        "tendencies": experiment_charts.create_tendency_chart([], list(TRAIT_TITLES.values())),
        **{
            f"curve-{metric}-{scale}": _create_learning_curve_chart(title, is_log_scale=scale == "log")
            for metric, title in METRIC_TITLES.items()
            for scale in ("linear", "log")
        },
    }
    return {name: chart.to_dict(validate=False) | {"config": get_chart_config()} for name, chart in definitions.items()}


def _create_learning_curve_chart(title: str, *, is_log_scale: bool) -> alt.LayerChart:
    """The shared curve over a dataset `repeats` of x and value. The page replaces the names of the series."""
    colours = {str(index): colour for index, colour in enumerate(SERIES_COLOURS)}
    chart = experiment_charts.create_learning_curve_chart(colours, title=title, is_log_scale=is_log_scale)
    repeats = alt.Chart(alt.NamedData("repeats")).mark_point(color=LIGHT["muted"], size=26, opacity=1, aria=False)
    # The last layer holds the means, whose tooltips a repeat must not cover.
    *lower_layers, means = chart.layer
    chart.layer = [*lower_layers, repeats.encode(x="x:Q", y="value:Q"), means]
    return chart

"""Chart definitions for experiments, without data. They follow the conventions of `charts`."""

from collections.abc import Mapping

import altair as alt

from sportsd.plots.charts import ESTIMATE_TITLES, ROWS, create_tooltip
from sportsd.plots.theme import LIGHT

# A narrow range could hold none of these, so it keeps Vega's own ticks.
_WIDE_LOG_TICKS = [multiple * 10.0**exponent for exponent in range(-8, 16) for multiple in (1, 3)]
_LOG_TICKS = alt.ExprRef(f"domain('x')[1] / domain('x')[0] < 30 ? null : {_WIDE_LOG_TICKS}")
# Vega warns when a column holds no number at all.
_BOUNDS = {bound: f"isValid(datum.{bound}) ? datum.{bound} : datum.value" for bound in ("low", "high")}


def create_learning_curve_chart(colours: Mapping[str, str], *, title: str, is_log_scale: bool) -> alt.LayerChart:
    """Rows of label, x (the step), value, low and high, against a dataset `reference` of label and value."""
    rows = create_series_chart(colours, x_title="Checkpoint step", y_title=title, is_log_scale=is_log_scale)
    bands = rows.transform_calculate(**_BOUNDS).encode(y=alt.Y("low:Q", title=title), y2="high:Q")
    layers = [
        bands.mark_area(opacity=0.16, aria=False),
        bands.mark_rule(opacity=0.4, aria=False),
        *create_reference_layers(title),
        rows.mark_line(strokeWidth=2),
        rows.mark_circle(size=50, opacity=1).encode(
            tooltip=create_tooltip({"label": "Experiment", "x": "Step"}, ESTIMATE_TITLES)
        ),
    ]
    return alt.LayerChart(layer=layers, height=300)


def create_tendency_chart(labels: list[str], traits: list[str]) -> alt.FacetChart:
    """Rows of label, trait, value, low, high and is_separated, with one panel and one scale per trait."""
    colour = alt.when("datum.is_separated").then(alt.value(LIGHT["model"])).otherwise(alt.value(LIGHT["baseline"]))
    rows = alt.Chart().encode(y=alt.Y("label:N", title=None, scale=alt.Scale(domain=labels)), color=colour)
    x = alt.X("value:Q", title=None, scale=alt.Scale(padding=12, nice=False), axis=alt.Axis(tickCount=4, format="~f"))
    layers = [
        alt.Chart().mark_rule(color=LIGHT["muted"], strokeDash=[5, 3]).encode(x=alt.datum(0)),
        rows.transform_calculate(**_BOUNDS).mark_rule(strokeWidth=2.5, aria=False).encode(x="low:Q", x2="high:Q"),
        rows.mark_circle(size=70, opacity=1).encode(x=x),
    ]
    panel = alt.LayerChart(layer=layers, data=ROWS, width=250, height=alt.Step(22))
    facet = alt.Facet("trait:N", title=None, sort=traits, header=alt.Header(labelFontSize=12, labelLimit=270))
    chart: alt.FacetChart = panel.facet(facet, columns=2).resolve_scale(x="independent")
    return chart


def create_series_chart(colours: Mapping[str, str], *, x_title: str, y_title: str, is_log_scale: bool) -> alt.Chart:
    x_scale = (
        alt.Scale(type="log", nice=False, padding=24) if is_log_scale else alt.Scale(zero=False, nice=False, padding=24)
    )
    # The SI prefix for 1e9 is G, and model sizes are written with B.
    x_labels = "abs(datum.value) < 1000 ? format(datum.value, '~g') : replace(format(datum.value, '~s'), 'G', 'B')"
    colour_scale = alt.Scale(domain=list(colours), range=list(colours.values()))
    legend = alt.Legend(columns=3, symbolOpacity=1, symbolType="circle") if any(colours) else None
    return alt.Chart(ROWS).encode(
        x=alt.X("x:Q", title=x_title + " (log scale)" * is_log_scale, scale=x_scale).axis(
            labelExpr=x_labels, values=_LOG_TICKS if is_log_scale else alt.Undefined
        ),
        y=alt.Y("value:Q", title=y_title, scale=alt.Scale(zero=False)),
        color=alt.Color("label:N", scale=colour_scale, title=None, legend=legend),
    )


def create_reference_layers(title: str) -> list[alt.Chart]:
    reference = alt.Chart(alt.NamedData("reference")).encode(y=alt.Y("value:Q", title=title))
    return [
        reference.mark_rule(color=LIGHT["players"], strokeDash=[5, 3], strokeWidth=1.5),
        reference.mark_text(color=LIGHT["players"], x=2, dy=-9, align="left", fontWeight="bold").encode(text="label:N"),
    ]

"""Chart definitions, without data. The notebooks' plots and the report fill the same ones.

Each reads a dataset named `rows`, and draws it in the order given. Names from users' files only ever arrive
as values in those rows, never inside a Vega expression.
"""

from collections.abc import Mapping
from typing import Any

import altair as alt

from sportsd.plots.theme import KIND_COLOURS, LIGHT

ROWS = alt.NamedData("rows")
ABLATION_TITLE = "Regret minus the full clip's"
PARTS = {"wrong_teammate": "Wrong teammate", "wrong_shot": "Wrongly shot", "wrong_pass": "Wrongly passed"}
PART_COLOURS = dict(zip(PARTS.values(), (LIGHT["model"], LIGHT["amber"], LIGHT["rose"]), strict=True))
ESTIMATE_TITLES = {"value": "Estimate", "low": "95% interval from", "high": "95% interval to"}


def create_colour_scale(colours: Mapping[str, str]) -> alt.Scale:
    return alt.Scale(domain=list(colours), range=list(colours.values()))


def _create_label_axis() -> alt.Y:
    return alt.Y("label:N", sort=None, title=None)


def create_tooltip(text_titles: Mapping[str, str], number_titles: Mapping[str, str]) -> list[alt.Tooltip]:
    """Both arguments map a field to its title."""
    return [
        *(alt.Tooltip(f"{field}:N", title=title) for field, title in text_titles.items()),
        *(alt.Tooltip(f"{field}:Q", title=title, format=".4f") for field, title in number_titles.items()),
    ]


def create_interval_chart(title: str) -> alt.LayerChart:
    """Rows of label, kind, value, low and high, against a dataset `reference` of label, kind and value.

    A row without an interval is drawn as its point alone. A row's `note`, if any, stands on the right.
    """
    colour = alt.Color("kind:N", scale=create_colour_scale(KIND_COLOURS), legend=None)
    x = alt.X("value:Q", title=title, scale=alt.Scale(zero=False, nice=False, padding=20))
    reference = alt.Chart(alt.NamedData("reference")).encode(x=x, color=colour)
    rows = alt.Chart(ROWS).encode(y=_create_label_axis(), color=colour)
    # Vega warns when a column holds no number at all.
    bounds: dict[str, Any] = {
        bound: f"isValid(datum.{bound}) ? datum.{bound} : datum.value" for bound in ("low", "high")
    }
    shapes = alt.Scale(domain=list(KIND_COLOURS), range=["circle", "diamond", "square"])
    return alt.LayerChart(
        layer=[
            rows.mark_point(opacity=0, aria=False).encode(x=x),  # First, so that every row sets the order.
            reference.mark_rule(strokeDash=[5, 3], strokeWidth=1.5),
            reference.mark_text(y=0, dy=-8, fontWeight="bold").encode(text="label:N"),
            rows.transform_filter("datum.note")
            .mark_text(x=alt.ExprRef("width + 10"), align="left")
            .encode(text="note:N", color=alt.value(LIGHT["muted"])),
            rows.transform_calculate(**bounds)
            .mark_rule(strokeWidth=2.5, strokeCap="round", aria=False)
            .encode(x="low:Q", x2="high:Q"),
            rows.mark_point(filled=True, size=110, opacity=1, stroke=LIGHT["background"], strokeWidth=1).encode(
                x=x,
                shape=alt.Shape("kind:N", scale=shapes, legend=None),
                tooltip=create_tooltip({"label": "Name"}, ESTIMATE_TITLES),
            ),
        ],
        height=alt.Step(27),
    )


def create_regret_parts_chart() -> alt.Chart:
    """Rows of label, part and value, stacked to each label's mean regret."""
    chart: alt.Chart = (
        alt.Chart(ROWS, height=alt.Step(30))
        .mark_bar(height=18, stroke=LIGHT["background"], strokeWidth=1)
        .encode(
            x=alt.X("value:Q", title="Mean regret, by kind of mistake"),
            y=_create_label_axis(),
            color=alt.Color("part:N", scale=create_colour_scale(PART_COLOURS), title=None),
            tooltip=create_tooltip({"label": "Contestant", "part": "Mistake"}, {"value": "Mean regret"}),
        )
    )
    return chart


def create_option_value_chart() -> alt.LayerChart:
    """Rows of label, value, is_optimal and note. The note, of one or more lines, is drawn above the bar."""
    rows = alt.Chart(ROWS).encode(y=_create_label_axis().axis(labelFontWeight="bold", labelFontSize=13))
    colours = alt.Scale(domain=[True, False], range=[LIGHT["optimal"], LIGHT["baseline"]])
    note_height = r"7 * length(split(datum.note, '\n'))"
    return alt.LayerChart(
        layer=[
            rows.mark_bar(height=12, yOffset=alt.ExprRef(note_height), cornerRadiusEnd=3).encode(
                x=alt.X("value:Q", title="Expected value", stack=None),
                color=alt.Color("is_optimal:N", scale=colours, legend=None),
                tooltip=create_tooltip({"label": "Action"}, {"value": "Expected value"}),
            ),
            rows.mark_text(x=2, dy=alt.ExprRef(f"-2 - {note_height}"), align="left").encode(text="note:N"),
        ],
        height=alt.Step(40),
    )


def create_pairwise_chart() -> alt.LayerChart:
    """Rows of label, other, value (the label's regret minus the other's) and outcome."""
    colours = {
        "Row is better": LIGHT["sky"],
        "Not separated": LIGHT["border"],
        "Row is worse": LIGHT["amber"],
    }
    cells = alt.Chart(ROWS).encode(
        x=alt.X("other:N", sort=None, title=None).axis(orient="top", labelAngle=-40, labelAlign="left"),
        y=_create_label_axis(),
    )
    return alt.LayerChart(
        layer=[
            cells.mark_rect(stroke=LIGHT["background"], strokeWidth=2, invalid="show").encode(
                color=alt.Color("outcome:N", scale=create_colour_scale(colours), title=None),
                opacity=alt.when("isValid(datum.outcome)").then(alt.value(1)).otherwise(alt.value(0)),
            ),
            cells.transform_filter("isValid(datum.value)")
            .mark_text(fontSize=11)
            .encode(text=alt.Text("value:Q", format="+.4f")),
        ],
        width=alt.Step(56),
        height=alt.Step(30),
    )


def _create_series_chart(colours: Mapping[str, str]) -> alt.Chart:
    return alt.Chart(ROWS).encode(
        color=alt.Color(
            "label:N", scale=create_colour_scale(colours), title=None, legend=alt.Legend(columns=3, symbolOpacity=1)
        )
    )


def create_survival_chart(colours: Mapping[str, str]) -> alt.Chart:
    """Rows of label, kind, regret and share: the share of events that cost more than that."""
    dashes = alt.Scale(domain=list(KIND_COLOURS), range=[[1, 0], [6, 3], [2, 2]])
    chart: alt.Chart = (
        _create_series_chart(colours)
        .mark_line(interpolate="step-after", strokeWidth=2)
        .encode(
            x=alt.X("regret:Q", title="Regret of one decision (square-root scale)")
            .scale(type="sqrt", nice=False)
            .axis(values=[0, 0.005, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1], format="~g"),
            y=alt.Y("share:Q", title="Share of decisions that cost more").axis(format="%"),
            strokeDash=alt.StrokeDash("kind:N", scale=dashes, legend=None),
        )
        .properties(height=300)
    )
    return chart


def create_grouped_interval_chart(colours: Mapping[str, str], *, groups: str, title: str) -> alt.LayerChart:
    """Rows of label, group, value, low and high: the labels side by side within each group."""
    rows = _create_series_chart(colours).encode(
        x=alt.X("group:N", sort=None, title=groups).axis(labelAngle=0).scale(paddingInner=0.4),
        xOffset=alt.XOffset("label:N", scale=alt.Scale(domain=list(colours))),
    )
    return alt.LayerChart(
        layer=[
            rows.mark_circle(size=70, opacity=1).encode(y=alt.Y("value:Q", title=title)),
            rows.mark_rule(strokeWidth=2).encode(y="low:Q", y2="high:Q"),
        ],
        height=280,
    )

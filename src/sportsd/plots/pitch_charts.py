"""Chart definitions on a pitch, without data. They follow the conventions of `charts`, with x and y in metres."""

from typing import Any

import altair as alt

from sportsd.core.pitch import LENGTH, WIDTH, get_pitch_markings
from sportsd.plots.charts import ROWS, create_colour_scale, create_tooltip
from sportsd.plots.theme import LIGHT

LETTER_RADIUS = 10
_PITCH_MARGIN = 3
# Each role's colour and shape.
_ROLES = {
    "Ball": (LIGHT["players"], "diamond"),
    "Teammate": (LIGHT["model"], "circle"),
    "Own keeper": (LIGHT["model"], "triangle-up"),
    "Opponent": (LIGHT["baseline"], "square"),
    "Opponents\N{RIGHT SINGLE QUOTATION MARK} keeper": (LIGHT["text"], "triangle-up"),
}
# Each arrow's colour and dashes.
_ARROWS = {
    "Best option": (LIGHT["optimal"], [1, 0]),
    "Player\N{RIGHT SINGLE QUOTATION MARK}s choice": (LIGHT["players"], [6, 3]),
    "Selected run\N{RIGHT SINGLE QUOTATION MARK}s pick": (LIGHT["model"], [2, 3]),
}
_X = alt.X("x:Q", axis=None).scale(domain=[-_PITCH_MARGIN, LENGTH + _PITCH_MARGIN], nice=False, zero=False)
_Y = alt.Y("y:Q", axis=None).scale(domain=[-2 * _PITCH_MARGIN - 1, WIDTH + _PITCH_MARGIN], nice=False, zero=False)


def _create_pitch_chart(*layers: alt.Chart) -> alt.LayerChart:
    """Draw `layers` over the pitch markings, and the direction of attack at the bottom."""
    vertices = [
        {"line": line_index, "step": step, "x": x, "y": y}
        for line_index, line in enumerate(get_pitch_markings())
        for step, (x, y) in enumerate(line)
    ]
    markings = (
        alt.Chart(alt.InlineData(vertices))
        .mark_line(color=LIGHT["pitch_line"], strokeWidth=1.2, aria=False, clip=True)
        .encode(x=_X, y=_Y, detail="line:N", order="step:Q")
    )
    direction = alt.Chart(alt.InlineData([{}])).mark_text(
        text="Direction of attack \N{RIGHTWARDS ARROW}",
        x=alt.ExprRef("width / 2"),
        y=alt.ExprRef("height - 10"),
        color=LIGHT["muted"],
        fontWeight="bold",
    )
    return alt.LayerChart(layer=[markings, *layers, direction], view=alt.ViewBackground(fill=LIGHT["pitch_fill"]))


def create_regret_map_chart() -> alt.LayerChart:
    """Rows of x, y, label and regret. A dot's area is its regret."""
    area = alt.Scale(zero=True, rangeMin=4, rangeMax=alt.ExprRef("width * 0.7"))
    return _create_pitch_chart(
        alt.Chart(ROWS)
        .mark_circle(color=LIGHT["model"], opacity=0.5, clip=True, aria=False, cursor="pointer")
        .encode(
            x=_X,
            y=_Y,
            size=alt.Size("regret:Q", scale=area, title="Regret", legend=alt.Legend(tickCount=3)),
            tooltip=create_tooltip({"label": "Event"}, {"regret": "Regret"}),
        )
    )


def create_positions_chart() -> alt.LayerChart:
    """Rows of x, y and role, with the datasets `offside`, `arrows` and `letters` that the layers below describe."""
    colours, shapes = zip(*_ROLES.values(), strict=True)
    markers = (
        alt.Chart(ROWS)
        .mark_point(filled=True, opacity=1, size=95, stroke=LIGHT["background"], strokeWidth=1, clip=True)
        .encode(
            x=_X,
            y=_Y,
            color=alt.Color("role:N", scale=alt.Scale(domain=list(_ROLES), range=colours), title=None),
            shape=alt.Shape("role:N", scale=alt.Scale(domain=list(_ROLES), range=shapes), title=None),
            tooltip=[
                alt.Tooltip("role:N", title="Role"),
                *(alt.Tooltip(f"{axis}:Q", title=f"{axis} (m)", format=".1f") for axis in "xy"),
            ],
        )
    )
    leader_lines, *letters = _create_letter_layers()
    return _create_pitch_chart(*_create_offside_layers(), *_create_arrow_layers(), leader_lines, markers, *letters)


def _create_offside_layers() -> list[alt.Chart]:
    """The dataset `offside` has the line's x, and `align` for its label."""
    line = alt.Chart(alt.NamedData("offside")).encode(x=_X)
    return [
        line.mark_rule(color=LIGHT["amber"], strokeWidth=1.5, y=16, y2=alt.ExprRef("height - 20"), clip=True),
        line.mark_text(text="Offside line", color=LIGHT["muted"], fontSize=11, y=8, align=alt.ExprRef("datum.align")),
    ]


def _create_arrow_layers() -> list[alt.Chart]:
    """The dataset `arrows` has kind, the head's x, y and angle, and the tail's x2 and y2."""
    colours = create_colour_scale({kind: colour for kind, (colour, _) in _ARROWS.items()})
    dashes = alt.Scale(domain=list(_ARROWS), range=[dash for _, dash in _ARROWS.values()])
    legend = alt.Legend(symbolStrokeWidth=2.5, symbolSize=300)
    arrows = alt.Chart(alt.NamedData("arrows")).encode(x=_X, y=_Y)
    head_style: dict[str, Any] = {"shape": "triangle", "fill": alt.ExprRef("scale('stroke', datum.kind)")}
    return [
        arrows.mark_rule(strokeWidth=2.5).encode(
            x2="x2:Q",
            y2="y2:Q",
            stroke=alt.Stroke("kind:N", scale=colours, title=None, legend=legend),
            strokeDash=alt.StrokeDash("kind:N", scale=dashes, title=None),
        ),
        arrows.mark_point(**head_style, size=110, opacity=1, strokeWidth=0, aria=False).encode(
            angle=alt.Angle("angle:Q", scale=None)
        ),
    ]


def _create_letter_layers() -> list[alt.Chart]:
    """The dataset `letters` has action, role, is_best, is_chosen, is_offside, x and y, and the player's x2 and y2."""
    letters = alt.Chart(alt.NamedData("letters")).encode(x=_X, y=_Y)
    is_keeper = "datum.role == 'Own keeper'"
    return [
        letters.mark_rule(color=LIGHT["model"], aria=False).encode(x2="x2:Q", y2="y2:Q"),
        letters.transform_filter("datum.is_chosen").mark_point(
            stroke=LIGHT["players"], strokeWidth=2, size=(2 * LETTER_RADIUS + 7) ** 2, opacity=1, aria=False
        ),
        letters.mark_point(
            shape=alt.ExprRef(f"{is_keeper} ? 'triangle' : 'circle'"),
            size=alt.ExprRef(f"{(2 * LETTER_RADIUS) ** 2} * ({is_keeper} ? 1.9 : 1)"),
            fill=alt.ExprRef(f"datum.is_best ? '{LIGHT['optimal']}' : '{LIGHT['model']}'"),
            stroke=alt.ExprRef(f"datum.is_offside ? '{LIGHT['amber']}' : '{LIGHT['background']}'"),
            strokeWidth=alt.ExprRef("datum.is_offside ? 3 : 1"),
            opacity=1,
            aria=False,
        ),
        letters.mark_text(color=LIGHT["background"], fontWeight="bold", fontSize=13, dy=0.5).encode(text="action:N"),
    ]

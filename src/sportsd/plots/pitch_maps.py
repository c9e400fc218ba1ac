"""Pitch maps on mplsoccer, one pitch a contestant, all on one scale.

Positions are `events.pitch_x` and `pitch_y`: metres, with y upwards. mplsoccer takes seconds to import, so it
is loaded only when a map is drawn.
"""

import math
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sportsd.core.pitch import LENGTH, WIDTH
from sportsd.plots.layout import CAPTION_LINE_LENGTH
from sportsd.plots.selection import ContestantSelection, select_contestants
from sportsd.plots.theme import KIND_COLOURS, LIGHT
from sportsd.warehouse import Warehouse

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The mean of fewer events is too noisy to colour, and would set the scale for every other zone.
MIN_ZONE_EVENTS = 5
MAX_MARKER_AREA = 320


def pitch_zones(
    warehouse: Warehouse, *, split: str = "all", top: int = 3, models: Sequence[str] | None = None
) -> Figure:
    """Mean regret in each zone of `regret_by_context`, for the players and the best runs."""
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import LinearSegmentedColormap, Normalize
    from matplotlib.patches import Rectangle

    selection = select_contestants(warehouse, split, top, models, references=("players",))
    zones = selection.read_rows("from regret_by_context where dimension = 'zone' and x_min is not null")
    note = f"Under each mean is its number of events. Zones with under {MIN_ZONE_EVENTS} have no colour."
    figure, axes = _create_pitch_grid(selection, "Mean regret by zone", note, has_positions=bool(zones))
    max_regret = max((zone["regret"] for zone in zones if zone["n_events"] >= MIN_ZONE_EVENTS), default=0)
    scale = Normalize(0, max_regret or 1)
    colours = LinearSegmentedColormap.from_list("regret", [LIGHT["background"], LIGHT["sky"], LIGHT["model"]])
    for zone in zones:
        ax, is_coloured = axes[zone["contestant"]], zone["n_events"] >= MIN_ZONE_EVENTS
        x, y = zone["x_min"], zone["y_min"]
        length, width = zone["x_max"] - x, zone["y_max"] - y
        intensity = float(scale(zone["regret"])) if is_coloured else 0.0
        if is_coloured:
            ax.add_patch(Rectangle((x, y), length, width, facecolor=colours(intensity), edgecolor="white", zorder=1))
        text_colour = "white" if intensity > 0.65 else LIGHT["text" if is_coloured else "muted"]
        style = {"ha": "center", "color": text_colour, "zorder": 3}
        ax.text(x + length / 2, y + width / 2, f"{zone['regret']:.3f}", size=9.5, va="bottom", **style)
        ax.text(x + length / 2, y + width / 2 - 1, f"{zone['n_events']}", size=7, va="top", **style)
    if max_regret:
        bar = figure.colorbar(ScalarMappable(scale, colours), ax=list(axes.values()), shrink=0.6, aspect=30)
        bar.set_label("Mean regret", color=LIGHT["muted"])
        bar.ax.tick_params(colors=LIGHT["muted"], length=0)
        bar.ax.spines[:].set_visible(False)
    return figure


def pitch_mistakes(
    warehouse: Warehouse, *, split: str = "all", top: int = 3, models: Sequence[str] | None = None
) -> Figure:
    """One dot for each decision with regret, whose area is that regret."""
    selection = select_contestants(warehouse, split, top, models, references=("players",))
    decisions = selection.read_rows(
        """
        select contestant, unnest([split, 'all']) as split, uid, regret, pitch_x, pitch_y
        from scores join events using (split, uid)
        where is_headline and pitch_x is not null and pitch_y is not null
        """,
        order_by="uid, regret",
    )
    max_regret = max((decision["regret"] for decision in decisions), default=0)
    note = f"One dot a mistake, where the ball was. Area is regret; the largest is {max_regret:.3f}."
    figure, axes = _create_pitch_grid(selection, "Where value is lost", note, has_positions=bool(decisions))
    for row in selection.rows:
        mistakes = [
            decision for decision in decisions if decision["contestant"] == row["contestant"] and decision["regret"] > 0
        ]
        axes[row["contestant"]].scatter(
            [decision["pitch_x"] for decision in mistakes],
            [decision["pitch_y"] for decision in mistakes],
            s=[MAX_MARKER_AREA * decision["regret"] / max_regret for decision in mistakes],
            color=KIND_COLOURS[row["kind"]],
            alpha=0.45,
            linewidths=0,
            zorder=3,
        )
    return figure


def _create_pitch_grid(
    selection: ContestantSelection, title: str, note: str, *, has_positions: bool
) -> tuple[Figure, dict[str, Any]]:
    """A figure outside pyplot's registry, so that a notebook shows it once and a script leaks none."""
    from matplotlib.figure import Figure
    from mplsoccer import Pitch  # type: ignore[import-untyped]

    paragraphs = [note if has_positions else "The answer key gives no positions.", *selection.caption]
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, CAPTION_LINE_LENGTH)]
    column_count = min(2, len(selection.rows))
    row_count = math.ceil(len(selection.rows) / column_count)
    header_height = 0.5 + 0.2 * len(lines)
    height = header_height + 3.2 * row_count
    figure = Figure(figsize=(max(7, 4.9 * column_count), height), facecolor=LIGHT["background"])
    figure.set_layout_engine("constrained", rect=(0.01, 0.01, 0.98, 0.99 - header_height / height))
    # A name with two dollar signs would otherwise be read as mathematics.
    text: dict[str, Any] = {"va": "top", "parse_math": False}
    figure.text(0.015, 1 - 0.12 / height, title, size=13, weight="bold", color=LIGHT["text"], **text)
    figure.text(0.015, 1 - 0.42 / height, "\n".join(lines), size=9, color=LIGHT["muted"], linespacing=1.5, **text)

    pitch = Pitch(
        pitch_type="custom",
        pitch_length=LENGTH,
        pitch_width=WIDTH,
        pitch_color=LIGHT["pitch_fill"],
        line_color=LIGHT["pitch_line"],
        linewidth=0.8,
        line_zorder=2,
        goal_type="box",
    )
    axes = {}
    for index, row in enumerate(sorted(selection.rows, key=lambda row: row["kind"] != "human"), start=1):
        ax = axes[row["contestant"]] = figure.add_subplot(row_count, column_count, index)
        pitch.draw(ax=ax)
        name = textwrap.fill(selection.get_label(row["contestant"]), 45)
        ax.set_title(name, loc="left", size=10.5, color=LIGHT["text"], parse_math=False)
    return figure, axes

"""The title, caption, labels and colours that every plot shares."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

import altair as alt

from sportsd.core.errors import SportsdError
from sportsd.core.formatting import escape_control_characters
from sportsd.plots.theme import LIGHT, METRIC_TITLES, SERIES_COLOURS, get_chart_config
from sportsd.warehouse import Warehouse, get_release_info
from sportsd.warehouse.leaderboard import get_option_values

type Row = dict[str, Any]
type Chart = alt.Chart | alt.LayerChart | alt.FacetChart

CHART_WIDTH = 520
CAPTION_LINE_LENGTH = 105
INTERVAL_NOTE = "Bars are 95% intervals, clustered by game."
# Vega groups rows in plain objects, and fails on a label that is a property of Object.prototype.
_OBJECT_PROTOTYPE_PROPERTY = re.compile(
    r"constructor|to(Locale)?String|valueOf|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|__\w+__"
)


def assemble_chart(chart: Chart, title: str, *notes: str, caption: Sequence[str], **datasets: list[Row]) -> Chart:
    """Bind `datasets` to a chart definition, and add the theme, the title, the notes and the caption."""
    if not datasets["rows"]:
        message = alt.InlineData([{"text": "This warehouse has no runs to draw here."}])
        chart = alt.Chart(message, height=40).mark_text(color=LIGHT["muted"]).encode(text="text:N")
        notes = ()
    paragraphs = [" ".join(notes), *caption]
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, CAPTION_LINE_LENGTH)]
    assembled: Chart = chart.copy(deep=False)
    assembled.title = alt.TitleParams(title, subtitle=lines)
    assembled.datasets, assembled.config, assembled.padding = datasets, get_chart_config(), 16
    if not isinstance(assembled, alt.FacetChart) and assembled.width is alt.Undefined:
        assembled.width = CHART_WIDTH
    return assembled


def validate_split(warehouse: Warehouse, split: str) -> None:
    if split not in (splits := get_option_values(warehouse, "split")):
        raise SportsdError(f"There is no split '{split}'. Use one of: {', '.join(splits)}.")


def create_caption(warehouse: Warehouse, split_size: Row, run_sizes: Sequence[Row]) -> list[str]:
    """The events that the plotted runs cover, then the release's notice if it has one."""
    split, event_count = split_size["split"], split_size["n_events"]
    scope = "All splits" if split == "all" else f"Split {escape_control_characters(split)}"
    smaller_sizes = [size for size in run_sizes if size["n_events"] < event_count]
    events = format_count(event_count, "event")
    text = f"{events} in {format_count(split_size['n_games'], 'game')}."
    if smaller_sizes:
        event_range = _format_range([size["n_events"] for size in smaller_sizes])
        if len(smaller_sizes) < len(run_sizes):
            text += f" Some runs cover only {event_range} of them."
        else:
            game_range = _format_range([size["n_games"] for size in smaller_sizes])
            text = f"{event_range} of {events}, in {game_range} game{'' if game_range == '1' else 's'}."
    notice = get_release_info(warehouse).notice
    return [f"{scope}: {text}", *([notice] if notice else [])]


def get_metric_title(metric: str) -> str:
    if metric not in METRIC_TITLES:
        raise SportsdError(f"There is no metric '{metric}'. Use one of: {', '.join(METRIC_TITLES)}.")
    return METRIC_TITLES[metric]


def assign_series_colours(names: Sequence[str]) -> dict[str, str]:
    if len(names) > len(SERIES_COLOURS):
        raise SportsdError(
            f"This plot has one colour per series and takes at most {len(SERIES_COLOURS)}, not {len(names)}."
        )
    return dict(zip(names, SERIES_COLOURS, strict=False))


def create_reference_line(value: float, label: str, kind: str) -> list[Row]:
    return [{"value": value, "label": label, "kind": kind}]


def format_label(name: str) -> str:
    label = escape_control_characters(name)
    return f"{label} " if _OBJECT_PROTOTYPE_PROPERTY.fullmatch(label) else label


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _format_range(counts: Sequence[int]) -> str:
    return " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))

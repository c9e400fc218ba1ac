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

type Row = dict[str, Any]
type Chart = alt.Chart | alt.LayerChart | alt.FacetChart

CHART_WIDTH = 520
CAPTION_LINE_LENGTH = 105
INTERVAL_NOTE = "Bars are 95% intervals, clustered by game."
SPLIT_SIZE_QUERY = "from metrics where kind = 'human' and stratum = 'all'"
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


def get_caption(warehouse: Warehouse, split: str, size_query: str = SPLIT_SIZE_QUERY) -> list[str]:
    """The events and games that `size_query` gives for `split`, then the release's notice if it has one."""
    sizes = {row["split"]: row for row in warehouse.rows(size_query)}
    if split not in sizes:
        raise SportsdError(f"There is no split '{split}'. Use one of: {', '.join(sorted(sizes))}.")
    scope = "All splits" if split == "all" else f"Split {escape_control_characters(split)}"
    size = f"{format_count(sizes[split]['n_events'], 'event')} in {format_count(sizes[split]['n_games'], 'game')}"
    notice = get_release_info(warehouse).notice
    return [f"{scope}: {size}.", *([notice] if notice else [])]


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

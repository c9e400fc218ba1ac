"""The theme of every plot. The hues are Okabe and Ito's, which colour-blind readers can tell apart."""

from typing import Any

# Each light colour is unique, because the report replaces it with a CSS variable.
LIGHT = {
    "background": "#ffffff",
    "text": "#1b2430",
    "muted": "#5b6675",
    "border": "#e2e6eb",
    "pitch_fill": "#f1f6f2",
    "pitch_line": "#a9bcae",
    "model": "#0072b2",
    "players": "#d55e00",
    "baseline": "#8a94a1",
    "optimal": "#009e73",
    "sky": "#56b4e9",
    "amber": "#e69f00",
    "rose": "#cc79a7",
}
DARK = {
    "background": "#171d25",
    "text": "#e8ecf1",
    "muted": "#a0abb9",
    "border": "#2c3541",
    "pitch_fill": "#19261f",
    "pitch_line": "#486153",
    "model": "#56b4e9",
    "players": "#ff9147",
    "baseline": "#7d8896",
    "optimal": "#2fc79b",
    "sky": "#b5def5",
    "amber": "#f0b531",
    "rose": "#dc93bb",
}
KIND_COLOURS = {"model": LIGHT["model"], "human": LIGHT["players"], "baseline": LIGHT["baseline"]}
SERIES_COLOURS = [LIGHT[name] for name in ("model", "optimal", "rose", "amber", "sky", "text")]
FONT = "Helvetica Neue, Arial, Liberation Sans, sans-serif"

METRIC_TITLES = {
    "regret": "Mean regret (lower is better)",
    "skill": "Skill (0 is random, 1 is optimal)",
    "accuracy": "Accuracy (share of optimal picks)",
}


def get_chart_config() -> dict[str, Any]:
    """The Vega-Lite configuration of every chart."""
    labels = {"labelColor": LIGHT["muted"], "labelFontSize": 12}
    titles = {"titleColor": LIGHT["muted"], "titleFontSize": 12, "titleFontWeight": "normal"}
    return {
        "background": LIGHT["background"],
        "font": FONT,
        "view": {"stroke": None},
        "axis": {**labels, **titles, "domain": False, "ticks": False, "gridColor": LIGHT["border"]}
        | {"labelPadding": 8, "titlePadding": 10},
        "axisQuantitative": {"tickCount": 5, "labelFlush": False, "labelSeparation": 6},
        "axisDiscrete": {"labelColor": LIGHT["text"], "labelLimit": 420},
        "legend": {**labels, **titles, "orient": "bottom", "labelLimit": 420, "columnPadding": 14},
        "header": {**labels, "labelColor": LIGHT["text"], "labelFontWeight": "bold"},
        "text": {"color": LIGHT["text"], "fontSize": 12},
        "title": {"anchor": "start", "color": LIGHT["text"], "fontSize": 16, "offset": 16}
        | {"subtitleColor": LIGHT["muted"], "subtitleFontSize": 12, "subtitlePadding": 6}
        | {"subtitleLineHeight": 16},
    }

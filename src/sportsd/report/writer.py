"""Assembles the data, chart definitions, styles and scripts into one HTML file."""

import base64
import gzip
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sportsd.core.atomic_write import write_file_atomically
from sportsd.core.errors import SportsdError
from sportsd.core.formatting import FORMULA_START, LATEX_ESCAPES
from sportsd.core.paths import StrPath
from sportsd.core.pitch import LENGTH, WIDTH
from sportsd.plots import theme
from sportsd.plots.charts import PARTS
from sportsd.plots.experiments import TRAIT_TITLES
from sportsd.plots.pitch_charts import LETTER_RADIUS
from sportsd.report.chart_specs import get_chart_specs
from sportsd.report.grouped_tables import read_grouped_tables
from sportsd.report.media import get_media_links
from sportsd.report.pairs import read_pairs
from sportsd.report.replies import read_replies
from sportsd.report.selection import MAX_MAP_DOT_COUNT, select_runs
from sportsd.report.tables import FEATURE_COLUMNS, read_tables
from sportsd.report.vega_bundle import start_bundling_vega
from sportsd.warehouse import Warehouse, get_release_info
from sportsd.warehouse.leaderboard import KEY_READING_BASELINES

# The scripts share one module scope, and run in this order.
_SCRIPTS = [
    *("dom", "formatting", "data", "url", "definitions", "controls", "exports", "latex", "tables", "charts"),
    *("verdicts", "interval_plot", "pitch_layout", "views/leaderboard", "views/model", "views/compare"),
    *("views/tendencies", "views/experiments", "views/events", "views/event", "views/event_options", "views/replies"),
    *("navigation", "main"),
]
_STYLESHEETS = ["layout", "tables", "leaderboard", "events", "print"]


@dataclass(frozen=True)
class Report:
    """A page that has been written, and how many of the warehouse's runs have event detail in it."""

    path: Path
    n_runs: int
    n_detailed: int
    # The warehouse is from an earlier version, so the page lacks experiments and the ranks of partial runs.
    needs_build: bool = False


def write_report(
    warehouse: Warehouse,
    output: StrPath = "report.html",
    *,
    models: Sequence[str] = (),
    media: bool = True,
    replies: bool = True,
) -> Report:
    """Write the page atomically. `models` get event detail whatever their rank.

    Raises SportsdError for a name in `models` that the warehouse lacks, and for a warehouse that needs a build.
    """
    path = Path(os.path.normpath(Path(output).expanduser().absolute()))
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise SportsdError(f"{path} is not a name for a web page. Choose a file that ends in .html.")

    vega_bundle = start_bundling_vega()
    release = get_release_info(warehouse)
    selection = select_runs(warehouse, [models] if isinstance(models, str) else models)
    grouped_tables, needs_build = read_grouped_tables(warehouse)
    data = {
        "tables": read_tables(warehouse, selection) | grouped_tables,
        "needsBuild": needs_build,
        "pairs": read_pairs(warehouse, selection),
        "media": get_media_links(warehouse, release.directory, path, enabled=media),
        "replies": read_replies(warehouse, selection, enabled=replies),
        "detailed": selection.detailed,
        "withRatings": selection.with_ratings,
        "withTendencies": selection.with_tendencies,
        "notice": release.notice,
        "releaseKind": "sample" if release.is_sample else "generated" if release.is_generated else "benchmark",
        "valueDefinition": release.value_definition,
        "keyReaders": KEY_READING_BASELINES,
        "featureColumns": ["action", *FEATURE_COLUMNS],
        "pitch": {"length": LENGTH, "width": WIDTH, "letterRadius": LETTER_RADIUS},
        "headlineProbe": release.settings["probe"],
        "maxCompared": release.settings["max_compared"],
        "charts": get_chart_specs(),
        "colours": theme.LIGHT,
        "regretParts": PARTS,
        "traitTitles": TRAIT_TITLES,
        "maxMapDots": MAX_MAP_DOT_COUNT,
        "maxSeries": len(theme.SERIES_COLOURS),
        "formulaStart": FORMULA_START,
        "latexEscapes": LATEX_ESCAPES,
    }
    [(warn_only_tests,)] = warehouse.fetch("select warn_only from release")[1]
    if get_release_info(warehouse) != release:
        raise SportsdError("The warehouse was rebuilt while the report was reading it. Run it again.")

    report = Report(path, len(selection.runs), len(selection.detailed), needs_build)
    templates = Environment(loader=PackageLoader("sportsd.report", "page"), autoescape=True, undefined=StrictUndefined)
    page = templates.get_template("page.html").render(
        release=release,
        warn_only_tests=warn_only_tests,
        report=report,
        theme=theme,
        media_status=data["media"]["status"],
        data=_encode_data(data),
        styles=_concatenate_assets("styles/{}.css", _STYLESHEETS),
        scripts=_concatenate_assets("scripts/{}.js", _SCRIPTS),
        vega=vega_bundle.result().decode(),
    )
    with write_file_atomically(path) as temporary_path:
        temporary_path.write_text(page, encoding="utf-8")
    return report


def _encode_data(data: dict[str, Any]) -> str:
    """Gzip keeps the page small, and base64 leaves no way for a name to end the script element."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=4, mtime=0)).decode()


def _concatenate_assets(path_pattern: str, names: Sequence[str]) -> str:
    directory = files("sportsd.report") / "page"
    return "\n".join((directory / path_pattern.format(name)).read_text(encoding="utf-8") for name in names)

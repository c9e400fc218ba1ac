"""Write a plot to a file."""

from pathlib import Path
from typing import TYPE_CHECKING

import altair as alt

from sportsd.core.errors import SportsdError
from sportsd.core.paths import StrPath

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (".pdf", ".svg", ".png")
PNG_DOTS_PER_INCH = 200


def save(figure: alt.TopLevelMixin | Figure, path: StrPath) -> Path:
    """Write a figure as PDF, SVG or PNG, by the suffix of `path`. It needs no browser and no network."""
    file = Path(path).expanduser()
    if file.suffix not in FORMATS:
        raise SportsdError(f"Cannot save a figure as '{file.name}'. The suffix must be one of: {', '.join(FORMATS)}.")
    file.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(figure, alt.TopLevelMixin):
        figure.save(file, ppi=PNG_DOTS_PER_INCH)
    else:
        figure.savefig(file, dpi=PNG_DOTS_PER_INCH)
    return file

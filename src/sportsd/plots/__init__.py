"""Plots for notebooks and papers. Each takes a warehouse, reads marts and computes no metric.

`pitch_zones` and `pitch_mistakes` return Matplotlib figures, the rest Altair charts. `save` writes either.
"""

from sportsd.core.extras import require_extra

require_extra("plot")

from sportsd.plots.experiments import learning_curve, metric_by_attribute, tendencies  # noqa: E402
from sportsd.plots.explanations import (  # noqa: E402
    ablations,
    imitation,
    letter_bias,
    probe_quality,
    regret_by_context,
    regret_parts,
)
from sportsd.plots.factor_effects import effects  # noqa: E402
from sportsd.plots.pitch_maps import pitch_mistakes, pitch_zones  # noqa: E402
from sportsd.plots.rankings import leaderboard, pairwise, regret_distribution, versus_players  # noqa: E402
from sportsd.plots.saving import save  # noqa: E402

__all__ = [
    "ablations",
    "effects",
    "imitation",
    "leaderboard",
    "learning_curve",
    "letter_bias",
    "metric_by_attribute",
    "pairwise",
    "pitch_mistakes",
    "pitch_zones",
    "probe_quality",
    "regret_by_context",
    "regret_distribution",
    "regret_parts",
    "save",
    "tendencies",
    "versus_players",
]

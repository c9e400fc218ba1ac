"""Regret, skill and accuracy on the SportsD benchmark. SQL computes them; this package fetches them."""

from sportsd.core.errors import SportsdError
from sportsd.core.version import __version__
from sportsd.pipeline.builder import build
from sportsd.warehouse import Score, Warehouse, connect

__all__ = ["Score", "SportsdError", "Warehouse", "__version__", "build", "connect"]

"""Generate a release in the dataset card's layout from StatsBomb's event and 360 data."""

from sportsd.generation.release import generate_release
from sportsd.generation.summary import GenerationSummary

__all__ = ["GenerationSummary", "generate_release"]

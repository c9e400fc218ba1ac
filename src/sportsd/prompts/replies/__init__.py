"""The reply parser. It never guesses, never completes a truncated reply, and takes linear time."""

from sportsd.prompts.replies.choices import parse_choice
from sportsd.prompts.replies.ratings import PROBES, parse_ratings

__all__ = ["PROBES", "parse_choice", "parse_ratings"]

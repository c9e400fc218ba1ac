"""The reply parser. It never guesses, never completes a truncated reply, and takes linear time."""

from sportsd.prompts.replies.choices import parse_choice
from sportsd.prompts.replies.ratings import parse_ratings
from sportsd.prompts.replies.reasoning import split_reasoning
from sportsd.prompts.replies.reply import parse_reply

__all__ = ["parse_choice", "parse_ratings", "parse_reply", "split_reasoning"]

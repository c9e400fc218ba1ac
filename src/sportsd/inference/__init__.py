"""Runs a model on a release through Inspect AI. Inspect is imported on the first call, not with this package."""

from sportsd.inference.cost import Price, Usage
from sportsd.inference.log_conversion import convert_log
from sportsd.inference.results import RunResult, RunSummary
from sportsd.inference.runner import run_model

__all__ = ["Price", "RunResult", "RunSummary", "Usage", "convert_log", "run_model"]

"""The report: the leaderboard, comparisons, experiments, runs and events in one offline page."""

from sportsd.report.writer import Report, write_report

__all__ = ["Report", "write_report"]

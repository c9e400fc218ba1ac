"""Validates the `plausibility` mart with Great Expectations."""

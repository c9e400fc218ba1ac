"""Runs dbt and publishes its result atomically."""

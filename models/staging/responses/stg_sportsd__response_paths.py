"""Grain: one row per file under a responses directory, with its role and hash."""

from sportsd.pipeline.staging import stage_response_paths


def model(dbt, session):
    return stage_response_paths(session, dbt.ref("stg_sportsd__settings"))

"""Grain: one row per file of the answer key, with its hash and its cells."""

from sportsd.pipeline.staging import stage_key_files


def model(dbt, session):
    return stage_key_files(session, dbt.ref("stg_sportsd__settings"))

"""Grain: one row per file under data/<split>/<uid>/."""

from sportsd.pipeline.staging import stage_media


def model(dbt, session):
    return stage_media(session, dbt.ref("stg_sportsd__settings"))

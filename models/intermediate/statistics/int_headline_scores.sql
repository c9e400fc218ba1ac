-- Grain: one row per contestant, event, and probe that is its headline in some split or in `all`.
{{ config(materialized='view') }}

with headlines as ({{ select_headlines(ref('int_runs')) }})

select
    headlines.* exclude (n_bytes),
    scores.* exclude (run_id, probe),
    list_contains(headlines.headline_splits, scores.split) as is_split_headline
from {{ ref('int_scores') }} as scores
inner join headlines on scores.run_id = headlines.run_id and scores.probe = headlines.probe

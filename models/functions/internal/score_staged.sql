-- Grain: that of score_matched(). `relation` is like stg_sportsd__responses, and its splits may be NULL.
{{ config(meta={'parameters': 'relation, file_relation, only_probe'}) }}

with rows_with_splits as (
    select * from {{ ref('assign_splits').render() }}(relation)
),

matched_rows as materialized (
    select * from {{ ref('match_responses').render() }}('rows_with_splits')
),

resolved_ratings as materialized (
    select * from {{ ref('resolve_ratings').render() }}('matched_rows')
)

select * from {{ ref('score_matched').render() }}('matched_rows', 'resolved_ratings', file_relation, only_probe)

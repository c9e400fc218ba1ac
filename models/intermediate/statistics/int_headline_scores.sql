-- Grain: one row per contestant, event, and probe that is its headline in some split or in `all`.
{{ config(materialized='view') }}

with headlines as ({{ select_headlines(ref('int_runs')) }}),

-- The other probes are dropped before any join to the events, which is why this does not read int_scores.
headline_answers as (
    select
        headlines.* exclude (n_bytes),
        answers.split,
        answers.event_id,
        answers.status,
        answers.picks,
        list_contains(headlines.headline_splits, answers.split) as is_split_headline
    from {{ ref('int_answers') }} as answers
    inner join headlines on answers.run_id = headlines.run_id and answers.probe = headlines.probe
    where answers.event_id is not null
)

{{ score_answers('headline_answers') }}

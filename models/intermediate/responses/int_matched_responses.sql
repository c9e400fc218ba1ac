-- Grain: one row per run, probe and event that its file states.
-- A regular row rates options of its event by their exact labels, once each, with finite numbers that are not ranks.
{{ config(materialized='view') }}

with with_option_ratings as (
    select
        responses.*,
        events.event_id,
        events.actions,
        {{ align_ratings() }} as by_option,
        list_max(numbers) as top_number
    from {{ ref('stg_sportsd__responses') }} as responses
    inner join (select split, uid, event_id, actions from {{ ref('int_events') }}) as events using (split, uid)
    where responses.probe is not null and responses.error_message is null
)

select
    *,
    -- Zeros and ones alone are a pick, not a ranking.
    shape = 'object' and top_number between 1.5 and len(numbers) and top_number % 0.5 = 0 as could_be_ranks,
    coalesce(list_count(by_option) = len(labels) and isfinite(list_sum(numbers)) and not could_be_ranks, false)
        as is_regular
from with_option_ratings

-- Grain: that of stg_sportsd__responses, with the event of each row, if it has one.
-- A regular row rates options of its event by their exact labels, once each, with finite numbers that are not ranks.
{{ config(materialized='view') }}

with with_events as (
    select
        responses.*,
        events.event_id,
        len(labels) as n_labels,
        list_transform(actions, lambda action: list_position(labels, action)) as rating_indices,
        list_max(numbers) as top_number
    from {{ ref('stg_sportsd__responses') }} as responses
    left join (select split, uid, event_id, actions from {{ ref('int_events') }}) as events using (split, uid)
)

select
    * exclude (top_number),
    case when event_id is not null and probe is not null and error_message is null then coalesce(
        list_count(rating_indices) = n_labels and list_count(numbers) = n_labels
        -- Zeros and ones alone are a pick, not a ranking.
        and not (shape = 'object' and top_number between 1.5 and n_labels and top_number % 0.5 = 0)
        and isfinite(list_sum(numbers)), false
    ) end as is_regular
from with_events

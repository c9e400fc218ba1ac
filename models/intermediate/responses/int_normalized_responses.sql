-- Grain: one row per irregular response, with its usable ratings in the form of a regular one.
{{ config(materialized='view') }}

with responses as (
    select
        run_id,
        split,
        probe,
        event_id,
        shape,
        list_sort(list({'index': rating_index, 'action': action, 'number': number}) filter (where is_usable))
            as ratings,
        bool_or(action is not null and not coalesce(isfinite(number), false)) as has_non_number
    from {{ ref('int_resolved_ratings') }}
    group by all
)

select
    responses.* exclude (ratings),
    list_transform(ratings, lambda rating: rating.action) as labels,
    list_transform(ratings, lambda rating: rating.number) as numbers,
    list_transform(actions, lambda action: list_position(labels, action)) as rating_indices
from responses
inner join (select event_id, actions from {{ ref('int_events') }}) as events using (event_id)

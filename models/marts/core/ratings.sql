-- Grain: one row per response file, probe, event and offered action that it rates.
with unnested as (
    select
        runs.model,
        runs.condition,
        runs.contestant,
        ratings.probe,
        ratings.split,
        events.uid,
        case when ratings.shape <> 'order' then if(ratings.is_reversed, -1, 1) end as direction,
        unnest(events.actions) as action,
        unnest(ratings.by_option) as signed_rating,
        unnest(list_transform(
            ratings.by_option, lambda own: 1 + len(list_filter(ratings.by_option, lambda other: other > own))
        )) as rank
    from {{ ref('int_answers') }} as ratings
    inner join {{ ref('int_runs') }} as runs on ratings.run_id = runs.run_id
    inner join {{ ref('int_events') }} as events on ratings.event_id = events.event_id
    where ratings.by_option is not null
)

select model, condition, contestant, probe, split, uid, action, signed_rating * direction as rating, rank
from unnested
where signed_rating is not null

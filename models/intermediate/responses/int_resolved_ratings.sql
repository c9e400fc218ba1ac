-- Grain: one row per rating of an irregular response, with the option that its label names, or its problem.
{{ config(materialized='incremental_by_run') }}

with ratings as (
    select * from {{ ref('int_parsed_ratings') }} where {{ in_batch() }}
),

label_meanings as (
    select
        label,
        {{ normalize_label('label') }} as normal_label,
        {{ apply_aliases('normal_label') }} as meaning,
        meaning = 'SHOOT' or meaning in (select unnest(labels) from {{ ref('int_key_events') }}) as is_key_label
    from (select distinct label from ratings)
),

with_positions as (
    select
        ratings.*,
        label_meanings.* exclude (label),
        coalesce(list_position(events.actions, label), {{ find_option('normal_label') }}, {{ find_option('meaning') }})
            as position,
        events.actions[position] as action
    from ratings
    inner join {{ ref('int_events') }} as events using (event_id)
    left join label_meanings using (label)
)

select
    * exclude (meaning, is_key_label, position),
    case
        when rating_index is null then 'unreadable'
        when position is null and meaning is null then 'ignored_label'
        when position is null then if(is_key_label, 'not_offered', 'unknown_label')
        when shape <> 'order' and count(*) over mentions > 1 then 'rated_twice'
        when not coalesce(isfinite(number), false) then 'not_a_number'
    end as problem,
    -- In a list of actions the first mention counts.
    problem is null and rating_index = min(rating_index) over mentions as is_usable
from with_positions
window mentions as (partition by run_id, probe, event_id, position)

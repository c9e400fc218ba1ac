-- Grain: one row per option that the release's optional option-features file describes.
{{ config(materialized='table') }}

select
    events.split,
    events.uid,
    events.actions[{{ find_option('features.label') }}] as action,
    features.success_probability,
    features.success_value,
    features.failure_value,
    features.target_x,
    features.target_y,
    features.offside_line,
    features.target_x - features.offside_line as offside_margin
from {{ ref('stg_sportsd__annotations') }} as features
inner join {{ ref('int_events') }} as events on features.split = events.split and features.uid = events.uid
where features.file_role = 'option_features' and action is not null

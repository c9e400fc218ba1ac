-- These rows of an option-features or positions file name no option of the key, and were ignored.
{{ config(severity='warn') }}

select
    annotations.file,
    annotations.uid,
    concat('line ', annotations.line, ' names "', annotations.label, '"') as detail
from {{ ref('stg_sportsd__annotations') }} as annotations
left join {{ ref('int_key_events') }} as events on annotations.split = events.split and annotations.uid = events.uid
where
    events.uid is null
    or (annotations.file_role = 'option_features' and {{ find_option('annotations.label') }} is null)

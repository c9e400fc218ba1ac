-- The manifest was expected to list every event.
{{ config(severity='warn') }}

with manifests as (
    select file, arg_min(error_message, line) as error_message
    from {{ ref('stg_sportsd__key_records') }}
    where role = 'manifest'
    group by file
)

select manifests.file, media.uid, concat('is not listed', '. The file ' || manifests.error_message) as detail
from {{ ref('int_event_media') }} as media
cross join manifests
where not media.is_listed

-- The manifest was expected to list every event.
{{ config(severity='warn') }}

with manifests as (
    select file, error_message from {{ ref('stg_sportsd__key_files') }} where role = 'manifest'
)

select manifests.file, media.uid, concat('is not listed', '. The file ' || manifests.error_message) as detail
from {{ ref('int_event_media') }} as media
cross join manifests
where not media.is_listed

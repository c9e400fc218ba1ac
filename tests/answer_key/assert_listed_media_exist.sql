-- The release has a data directory, and it lacks files that the manifest lists.
{{ config(severity='warn') }}

select
    'manifest.csv' as file,
    uid,
    concat_ws(
        ', ',
        case when found_map is null then 'no ' || listed_map end,
        case when found_clip is null then 'no ' || listed_clip end,
        case when len(frame_paths) < listed_frames then len(frame_paths) || ' of ' || listed_frames || ' frames' end
    ) as detail
from {{ ref('int_event_media') }}
where detail <> '' and (select not bool_or(is_lfs_pointer) from {{ ref('stg_sportsd__media') }})

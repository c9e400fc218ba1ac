-- Grain: one row per event, with the media that the manifest lists, or else that the card's layout implies.
with media as (
    select * from {{ ref('stg_sportsd__media') }} where not is_lfs_pointer
),

listed as (
    select
        events.split,
        events.uid,
        min(manifest.map_path) as listed_map,
        min(manifest.clip_path) as listed_clip,
        min(manifest.n_frames) as listed_frames,
        count(manifest.uid) > 0 as is_listed
    from {{ ref('int_key_events') }} as events
    left join {{ ref('stg_sportsd__manifest') }} as manifest
        on events.uid = manifest.uid and coalesce(lower(manifest.split) = lower(events.split), true)
    group by all
),

found as (
    select
        split,
        uid,
        min(path) filter (where ends_with(path, '/anon_map.png')) as found_map,
        min(path) filter (where ends_with(path, '/clip.mp4')) as found_clip,
        -- By length first, so that frame 10 follows frame 9.
        list(path order by length(path), path) filter (where is_frame) as frame_paths
    from media
    group by all
)

select
    listed.*,
    coalesce(maps.path, found.found_map) as found_map,
    coalesce(clips.path, found.found_clip) as found_clip,
    coalesce(found.frame_paths, []) as frame_paths
from listed
left join found on listed.split = found.split and listed.uid = found.uid
left join media as maps on listed.listed_map = maps.normal_path
left join media as clips on listed.listed_clip = clips.normal_path

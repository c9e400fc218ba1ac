-- Grain: one row per event.
{{ config(materialized='table') }}
{% set last_columns = 'sd, stability, game_name, team_name, player_name' %}

select
    events.* exclude ({{ last_columns }}),
    coalesce(media.found_map, media.listed_map) as map_path,
    media.found_map is not null as has_map,
    coalesce(media.found_clip, media.listed_clip) as clip_path,
    media.found_clip is not null as has_clip,
    media.frame_paths,
    coalesce(media.listed_frames, nullif(len(media.frame_paths), 0)) as n_frames,
    {{ last_columns }},
    hashes.stimulus_hash
from {{ ref('int_selected_events') }} as events
inner join {{ ref('int_event_media') }} as media using (split, uid)
inner join {{ ref('int_stimulus_hashes') }} as hashes using (split, uid)

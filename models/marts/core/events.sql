-- Grain: one row per event.
select
    events.split,
    events.uid,
    events.game,
    events.stratum,
    try_cast(floor(ground_truth.minute) as integer) as minute,
    len(events.actions) as n_options,
    events.shot_position is not null as has_shot,
    events.v_optimal,
    events.v_chance,
    list_sort(events.regret_list)[2] as margin,
    events.actions[events.player_position] as human_action,
    ground_truth.realized_v_optimal,
    ground_truth.realized_v_human,
    ground_truth.realized_delta,
    ground_truth.actor_x,
    ground_truth.actor_y,
    positions.pitch_x,
    positions.pitch_y,
    ground_truth.attack_dir,
    ground_truth.mirrored,
    ground_truth.event_uuid,
    coalesce(media.found_map, media.listed_map) as map_path,
    media.found_map is not null as has_map,
    coalesce(media.found_clip, media.listed_clip) as clip_path,
    media.found_clip is not null as has_clip,
    media.frame_paths,
    coalesce(media.listed_frames, nullif(len(media.frame_paths), 0)) as n_frames,
    ground_truth.sd
from {{ ref('int_events') }} as events
inner join {{ ref('stg_sportsd__ground_truth') }} as ground_truth
    on events.split = ground_truth.split and events.uid = ground_truth.uid
inner join {{ ref('int_ball_positions') }} as positions on events.split = positions.split and events.uid = positions.uid
inner join {{ ref('int_event_media') }} as media on events.split = media.split and events.uid = media.uid

-- Grain: one row per event that the settings `where` and `subset` select, and so that any mart has.
with stabilities as (
    select split, fields['uid'] as uid, min({{ parse_number("fields['stability']") }}) as stability
    from {{ ref('stg_sportsd__key_records') }}
    where role = 'stability'
    group by all
),

events as (
    select
        split,
        uid,
        key_events.game,
        key_events.stratum,
        try_cast(floor(ground_truth.minute) as integer) as minute,
        len(key_events.actions) as n_options,
        key_events.shot_position is not null as has_shot,
        key_events.v_optimal,
        key_events.v_chance,
        key_events.margin,
        key_events.actions[key_events.player_position] as human_action,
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
        ground_truth.sd,
        stabilities.stability,
        ground_truth.game_name,
        ground_truth.team_name,
        ground_truth.player_name
    from {{ ref('int_key_events') }} as key_events
    inner join {{ ref('stg_sportsd__ground_truth') }} as ground_truth using (split, uid)
    inner join {{ ref('int_ball_positions') }} as positions using (split, uid)
    left join stabilities using (split, uid)
)

select *
from events
{% if get_settings().subset %}
    semi join {{ ref('stg_sportsd__key_records') }}
        on role = 'subset' and events.uid = fields['uid'] and coalesce(events.split = fields['split'], true)
{% endif %}
{% if get_settings().where %}
    where (
        {{ get_settings().where }}
    )
{% endif %}

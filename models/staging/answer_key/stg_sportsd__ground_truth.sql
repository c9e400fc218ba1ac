-- Grain: one row per record of the ground-truth files, which is an event.
{% set numbers = {
    'minute': 'minute', 'v_optimal': 'realized_v_optimal', 'v_human': 'realized_v_human', 'delta': 'realized_delta',
    'sd': 'sd', 'margin': 'stated_margin', 'n_pass_options': 'n_pass_options',
    'actor_x': 'actor_x', 'actor_y': 'actor_y', 'pitch_x': 'stated_pitch_x', 'pitch_y': 'stated_pitch_y',
} %}

select
    file,
    line,
    split,
    fields['uid'] as uid,
    fields['game'] as game,
    lower(fields['stratum']) as stratum,
    fields['stem'] as stem,
    {% for column in ['event_uuid', 'game_name', 'team_name', 'player_name'] %}
        fields['{{ column }}'] as {{ column }},
    {% endfor %}
    {% for who, type in [('astar', "fields['astar_type']"), ('human', "fields['human_took']")] %}
        case
            when {{ parse_action_type(type) }} = 'shot' then 'SHOOT'
            else {{ normalize_label("coalesce(fields['" ~ who ~ "_letter'], " ~ type ~ ')') }}
        end as {{ who }}_label,
    {% endfor %}
    {% for field, column in numbers.items() %}
        {{ parse_number("fields['" ~ field ~ "']") }} as {{ column }},
    {% endfor %}
    map_contains(fields, 'pitch_x') as is_position_stated,
    fields['attack_dir'] as attack_dir,
    {{ parse_boolean("fields['mirrored']") }} as mirrored
from {{ ref('stg_sportsd__key_records') }}
where role = 'ground_truth'

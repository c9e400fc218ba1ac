-- Grain: one row per event, with its options' scores as lists, so that an answer is a list of positions.
with option_scores as (
    select
        split,
        uid,
        {% for measure in ['ev'] + list_measures() %}
            list(options.{{ measure }} order by list_position(key_events.actions, options.action))
                as {{ measure }}_list,
        {% endfor %}
    from {{ ref('options') }} as options
    inner join {{ ref('int_key_events') }} as key_events using (split, uid)
    group by split, uid
)

select
    (row_number() over (order by split, uid))::integer as event_id,
    (dense_rank() over (order by split, game))::integer as game_id,
    * exclude (margin),
    list_max(regret_list) = 0 as has_no_choice,
    case when player_position is not null then [player_position] end as player_picks,
    {% for measure in list_measures() %}
        {{ average_option_scores(measure, 'player_picks') }} as player_{{ measure }},
    {% endfor %}
from {{ ref('int_key_events') }}
inner join option_scores using (split, uid)

-- Grain: one row per event, with its options as lists in one order, so that an answer is a list of positions.
with listed as (
    select
        split,
        uid,
        game,
        stratum,
        list_sort(list({
            'is_shot': action_type = 'shot',
            'label': {{ normalize_label('action') }},
            'action': action,
            'ev': ev,
            'regret': regret,
            'skill': skill,
            'accuracy': accuracy
        })) as offered,
        any_value(v_optimal) as v_optimal,
        any_value(v_chance) as v_chance
    from {{ ref('options') }}
    group by all
),

unpacked as (
    select
        listed.* exclude (offered),
        ground_truth.human_label,
        list_transform(offered, lambda option: option.action) as actions,
        list_transform(offered, lambda option: option.label) as labels,
        list_transform(offered, lambda option: option.is_shot) as is_shot_list,
        list_position(is_shot_list, true) as shot_position,
        {% for measure in ['ev'] + list_measures() %}
            list_transform(offered, lambda option: option.{{ measure }}) as {{ measure }}_list,
        {% endfor %}
    from listed
    inner join {{ ref('stg_sportsd__ground_truth') }} as ground_truth
        on listed.split = ground_truth.split and listed.uid = ground_truth.uid
),

chosen as (
    select
        *,
        coalesce(
            {{ find_option('human_label') }}, {{ find_option(apply_aliases('human_label')) }}
        ) as player_position,
        case when player_position is not null then [player_position] end as player_picks
    from unpacked
)

select
    (row_number() over (order by split, uid))::integer as event_id,
    (dense_rank() over (order by split, game))::integer as game_id,
    *,
    {% for measure in list_measures() %}
        {{ average_option_scores(measure, 'player_picks') }} as player_{{ measure }},
    {% endfor %}
from chosen

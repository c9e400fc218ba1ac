-- Grain: one row per event that is in both files of the answer key, whether or not the build's subset has it.
with grouped_options as (
    select
        split,
        uid,
        min(game) as game,
        coalesce(min(nullif(stratum, 'all')), 'unknown') as stratum,
        -- Sorted, so that the order of the rows cannot change the last digit of their mean.
        list_sort(list(ev)) as sorted_evs,
        list_sort(list({'is_shot': action_type = 'shot', 'label': label, 'action': action})) as offered
    from {{ ref('stg_sportsd__options') }}
    group by split, uid
),

with_option_lists as (
    select
        grouped_options.*,
        ground_truth.human_label,
        list_transform(offered, lambda option: option.action) as actions,
        list_transform(offered, lambda option: option.label) as labels,
        list_transform(offered, lambda option: option.is_shot) as is_shot_list,
        list_position(is_shot_list, true) as shot_position
    from grouped_options
    inner join {{ ref('stg_sportsd__ground_truth') }} as ground_truth using (split, uid)
)

select
    with_option_lists.* exclude (sorted_evs, offered),
    sorted_evs[-1] as v_optimal,
    list_avg(sorted_evs) as v_chance,
    sorted_evs[-1] - sorted_evs[-2] as margin,
    coalesce({{ find_option('human_label') }}, {{ find_option(apply_aliases('human_label')) }}) as player_position
from with_option_lists

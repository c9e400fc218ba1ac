-- Grain: one row per event of the whole answer key, with a hash of its letters and of whom they name.
with layouts as (
    select split, uid, to_json(list_sort(list((label, round(x), round(y))))) as layout
    from {{ ref('stg_sportsd__annotations') }}
    where file_role = 'positions' and label is not null
    group by split, uid
)

select
    split,
    uid,
    -- Without positions, the player's letter is the only sign that the same letters name other teammates.
    left(md5(to_json([
        list_sort(list_transform(actions, lambda action, i: if(is_shot_list[i], 'SHOOT', upper(action)))),
        [actions[player_position]]
    ])), 8) || coalesce(left(md5(layouts.layout), 8), '') as stimulus_hash
from {{ ref('int_key_events') }}
left join layouts using (split, uid)

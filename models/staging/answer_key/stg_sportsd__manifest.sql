-- Grain: one row per record of the manifest. The card does not fix its headers, so they are found by keyword.
{% set keywords = {'map_path': 'map', 'clip_path': 'clip|video', 'n_frames': '(n|num)_?frames|frame_?count|^frames$'} %}

with records as (
    select
        file,
        fields['uid'] as uid,
        fields['split'] as split,
        {% for column, keyword in keywords.items() %}
            list_filter(map_entries(fields), lambda field: regexp_matches(field.key, '{{ keyword }}'))[1].value
                as {{ column }},
        {% endfor %}
    from {{ ref('stg_sportsd__key_records') }}
    where role = 'manifest'
)

select
    file,
    uid,
    split,
    replace(map_path, '\', '/') as map_path,
    replace(clip_path, '\', '/') as clip_path,
    try_cast({{ parse_number('n_frames') }} as integer) as n_frames
from records

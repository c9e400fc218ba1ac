-- Grain: one row per record of the optional option-features and positions files.
{% set numbers = [
    'success_probability', 'success_value', 'failure_value', 'target_x', 'target_y', 'offside_line', 'x', 'y'
] %}

select
    file,
    records.role as file_role,
    line,
    split,
    fields['uid'] as uid,
    lower(fields['role']) as role,
    {{ normalize_label("fields['action']") }} as label,
    {{ parse_boolean("fields['is_keeper']") }} as is_keeper,
    {% for column in numbers %}
        {{ parse_number("fields['" ~ column ~ "']") }} as {{ column }},
    {% endfor %}
    list_filter(
        {{ numbers }},
        lambda name, i: fields[name] is not null and not coalesce(isfinite([{{ numbers | join(', ') }}][i]), false)
    )[1] as invalid_column
from {{ ref('stg_sportsd__key_records') }} as records
where records.role in ('option_features', 'positions') and line > 0
